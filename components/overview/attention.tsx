import { CalendarClock, ClockAlert, Columns3, History } from "lucide-react";
import type { ReactNode } from "react";
import { buildFeedPath } from "#components/changes/params.ts";
import { formatFieldLabel } from "#components/ui/field-label.ts";
import { formatCount, formatDate, formatTimeSpan } from "#components/ui/format.ts";
import { LinkItem } from "#components/ui/link-item.tsx";
import { Panel } from "#components/ui/panel.tsx";
import { buildAdminCollectionPath, buildAdminSourcePath, buildFieldPath } from "#components/ui/paths.ts";
import { isAdmin } from "#lib/auth/viewer.ts";
import { listStaleRoleFields } from "#lib/queries/fields/list-stale-role-fields.ts";
import { DAY_MS } from "#lib/time.ts";
import { QualityItem } from "./quality-item.tsx";
import type { OverviewProps } from "./summary-figures.tsx";

/** Longer than the interval of a monthly export. */
const MAX_DATA_AGE_MS = 45 * DAY_MS;

export function AttentionPanel({ context, overview }: OverviewProps): ReactNode {
  const { name, source } = context.collection;
  const { dates, backdated, scheduled } = overview;
  // A snapshot can date a hire ahead, which extends `dates` beyond it.
  const lastDataAt = (!context.hasStatedTimes && context.snapshots.at(-1)?.at) || Date.parse(dates.to);
  return (
    <Panel flush title="Needs attention" description="What could make these numbers wrong, or change them">
      <ul className="peer divide-y">
        {context.now - lastDataAt > MAX_DATA_AGE_MS && (
          <LinkItem
            tone="warn"
            icon={ClockAlert}
            title={`No new data for ${formatTimeSpan(lastDataAt, context.now)}`}
            href={isAdmin(context.viewer) ? buildAdminSourcePath(source) : buildFeedPath(name)}
          >
            The latest is from {formatDate(lastDataAt)}, so later changes are missing.
          </LinkItem>
        )}
        {listStaleRoleFields(context).map((field) => (
          <LinkItem
            key={field.id}
            tone="warn"
            icon={Columns3}
            title={`The latest data has no ${formatFieldLabel(field)}`}
            href={
              isAdmin(context.viewer)
                ? buildAdminCollectionPath(name, "fields")
                : buildFieldPath(name, field.name)
            }
          >
            These numbers use its last known values. If the column was renamed, an admin can merge the two.
          </LinkItem>
        ))}
        {backdated > 0 && (
          <LinkItem
            tone="warn"
            icon={History}
            title={`Back-dated changes: ${formatCount(backdated)}`}
            href={buildFeedPath(name, { ...dates, timing: "backdated" })}
          >
            They were entered after they took effect, so earlier reports lack them.
          </LinkItem>
        )}
        {scheduled > 0 && (
          <LinkItem
            tone="warn"
            icon={CalendarClock}
            title={`Scheduled changes: ${formatCount(scheduled)}`}
            href={buildFeedPath(name, { timing: "scheduled" })}
          >
            They are not yet in effect, and not counted here.
          </LinkItem>
        )}
        <QualityItem collection={name} />
      </ul>
      <p className="px-3 py-8 text-center text-muted peer-has-[li]:hidden">Nothing needs attention.</p>
    </Panel>
  );
}
