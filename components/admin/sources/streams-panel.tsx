import type { ReactNode } from "react";
import { requireAdminSession } from "#app/_server/session.ts";
import { startFullSync } from "#app/(app)/admin/sources/[source]/actions.ts";
import { DataTable, type TableColumn } from "#components/data-table/data-table.tsx";
import { ActionButton } from "#components/ui/action-button.tsx";
import { Badge } from "#components/ui/badge.tsx";
import { capitalize, formatCount, formatTime, formatTimeSpan } from "#components/ui/format.ts";
import { Panel } from "#components/ui/panel.tsx";
import { type FeedLag, listFeedLags } from "#lib/sources/stream-status.ts";

/**
 * Polls run every 15 seconds and the delayed stream advances every 5 minutes. A stream with a larger lag than
 * this is late.
 */
const MAX_LAG_MS = 900_000;

const COLUMNS: TableColumn[] = [
  { id: "object", header: "Object", className: "font-medium" },
  { id: "backfill", header: "Backfill" },
  { id: "realtimeLag", header: "Realtime lag" },
  { id: "delayedLag", header: "Delayed lag" },
  { id: "lastSweep", header: "Last sweep" },
  { id: "status", header: "Status" },
];

export async function StreamsPanel({ source }: { source: string }): Promise<ReactNode> {
  const { app, viewer } = await requireAdminSession();
  const lags = await listFeedLags(app, viewer, source);
  const rows = lags.map((lag) => ({
    id: lag.collection,
    cells: {
      object: capitalize(lag.noun.many),
      backfill: <Backfill {...lag} />,
      realtimeLag: formatLag(lag.realtimeLagMs),
      delayedLag: formatLag(lag.delayedLagMs),
      lastSweep: lag.sweptAt === undefined ? "Not yet" : formatTime(lag.sweptAt),
      status: <Status {...lag} />,
    },
  }));
  return (
    <Panel
      flush
      title="Streams"
      description="Realtime polls while Fieldtrail runs. Delayed stays behind on purpose, and misses nothing. A daily sweep finds changed links and calculated properties."
      actions={<ActionButton action={startFullSync.bind(null, source)}>Sweep now</ActionButton>}
    >
      <DataTable frameless className="tabular-nums" label="Streams" columns={COLUMNS} rows={rows} />
    </Panel>
  );
}

function formatLag(ms: number | undefined): string {
  if (ms === undefined) return "Not yet";
  const [seconds, minutes] = [Math.floor(ms / 1000), Math.floor(ms / 60_000)];
  if (minutes < 2) return `${seconds} s`;
  return minutes < 180 ? `${minutes} min` : formatTimeSpan(0, ms);
}

function Backfill({ noun, backfill }: FeedLag): ReactNode {
  if (!backfill) return "Complete";
  const { done, total } = backfill;
  if (done === 0) return "Not yet";
  return (
    <span className="flex items-center gap-2">
      <progress
        aria-label={`Backfill of ${noun.many}`}
        value={total && done / total}
        className="h-2 w-28 accent-accent"
      />
      {formatCount(done)}
      {total ? ` of about ${formatCount(total)}` : ""}
    </span>
  );
}

function Status({ retry, failure, backfill, realtimeLagMs, delayedLagMs = 0, delayMs }: FeedLag): ReactNode {
  if (retry) {
    return (
      <p className="min-w-64 max-w-md whitespace-normal">
        <Badge tone="warn">Retrying</Badge> {retry}
      </p>
    );
  }
  if (failure) {
    return (
      <p className="min-w-64 max-w-md whitespace-normal">
        <Badge tone="bad">Failing</Badge> {failure.message}{" "}
        <span className="text-muted">Next try: {formatTime(failure.retryAt)}.</span>
      </p>
    );
  }
  if (realtimeLagMs === undefined) return <Badge>Waiting</Badge>;
  if (backfill) return <Badge tone="accent">Backfilling</Badge>;
  const isLate = Math.max(realtimeLagMs, delayedLagMs - delayMs) > MAX_LAG_MS;
  return isLate ? <Badge tone="warn">Behind</Badge> : <Badge tone="good">Up to date</Badge>;
}
