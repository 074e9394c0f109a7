import { X } from "lucide-react";
import type { ReactNode } from "react";
import { deleteSubscription } from "#app/(app)/views/actions.ts";
import { ACTIONS_COLUMN } from "#components/data-table/columns.tsx";
import { DataTable, type TableColumn } from "#components/data-table/data-table.tsx";
import { ActionButton } from "#components/ui/action-button.tsx";
import { Badge } from "#components/ui/badge.tsx";
import { Empty } from "#components/ui/empty.tsx";
import { formatTime } from "#components/ui/format.ts";
import { Link } from "#components/ui/link.tsx";
import { Value } from "#components/ui/value.tsx";
import type { DestinationChoice, SubscriptionStatus } from "#lib/notifications/manage-subscriptions.ts";
import type { ListedView } from "#lib/views/manage-views.ts";
import { formatExportName } from "#lib/views/saved-view.ts";
import { FREQUENCY_LABELS, formatDestination } from "./labels.ts";
import { ViewActions } from "./view-actions.tsx";

interface Props {
  views: readonly ListedView[];
  subscriptions: readonly SubscriptionStatus[];
  destinations: readonly DestinationChoice[];
}

const COLUMNS: TableColumn[] = [
  { id: "name", header: "View" },
  { id: "page", header: "Shows" },
  { id: "owner", header: "Saved by" },
  { id: "alerts", header: "Your alerts", className: "whitespace-normal! max-sm:basis-full" },
  ACTIONS_COLUMN,
];

function formatStatus({ pauseReason, error, dueAt, sentAt, awaitsFirstLoad }: SubscriptionStatus): string {
  if (pauseReason) return `Paused. ${pauseReason}`;
  if (awaitsFirstLoad) return "Starts when the source's first load is complete";
  if (dueAt) return `${error ? `${error} Next attempt` : "Next message"} ${formatTime(dueAt)}`;
  return sentAt ? `Last sent ${formatTime(sentAt)}` : "No new rows yet";
}

function Subscription({
  status,
  destinations,
}: Pick<Props, "destinations"> & { status: SubscriptionStatus }): ReactNode {
  const destination = formatDestination(
    destinations.find(({ name }) => name === status.destination) ?? { name: status.destination },
  );
  return (
    <li className="flex max-w-md items-center justify-between gap-1">
      <div className="min-w-0">
        {destination} · {FREQUENCY_LABELS[status.frequency]}
        {status.includesRows && " · with rows"}
        <p className={`text-xs ${status.pauseReason || status.error ? "text-bad" : "text-muted"}`}>
          {formatStatus(status)}
        </p>
        {status.warning && <p className="text-warn text-xs">{status.warning}</p>}
      </div>
      <ActionButton
        tone="ghost"
        aria-label={`Unsubscribe ${destination}`}
        title="Unsubscribe"
        action={deleteSubscription.bind(null, status.id)}
      >
        <X />
      </ActionButton>
    </li>
  );
}

export function ViewTable({ views, subscriptions, destinations }: Props): ReactNode {
  const rows = views.map((view) => ({
    id: view.id,
    cells: {
      name: (
        <Link href={view.path} className="font-medium hover:underline">
          <Value line value={view.name} />
        </Link>
      ),
      page: <Value line value={`${formatExportName(view.exportName)} of ${view.collection}`} />,
      owner: view.isShared ? (
        <>
          <Badge tone="accent">Team</Badge> {view.ownerEmail}
        </>
      ) : (
        <Badge>Only you</Badge>
      ),
      alerts: (
        <ul className="grid gap-1">
          {subscriptions
            .filter(({ viewId }) => viewId === view.id)
            .map((status) => (
              <Subscription key={status.id} status={status} destinations={destinations} />
            ))}
        </ul>
      ),
      actions: <ViewActions view={view} destinations={destinations} />,
    },
  }));
  const columns = COLUMNS.filter(
    ({ id }) => id !== "alerts" || destinations.length + subscriptions.length > 0,
  );
  const empty = (
    <Empty title="No saved views yet">Filter any page, then choose the bookmark button beside Export.</Empty>
  );
  return (
    <>
      <DataTable embedded stacked label="Saved views" columns={columns} rows={rows} empty={empty} />
      {destinations.length === 0 && (
        <p className="text-muted">Alerts are off until email, Slack or a webhook is set up on the server.</p>
      )}
    </>
  );
}
