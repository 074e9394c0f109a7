import type { ReactNode } from "react";
import { type Cell, createCell } from "#components/data-table/cell.tsx";
import { ChangeCell } from "#components/data-table/cell-components.tsx";
import { formatChange } from "#components/data-table/cells.tsx";
import { Pager } from "#components/data-table/pager.tsx";
import { Diff } from "#components/ui/diff.tsx";
import { Empty } from "#components/ui/empty.tsx";
import { formatFieldLabel } from "#components/ui/field-label.ts";
import { capitalize, formatChangeTime, formatDate, formatTimeSpan } from "#components/ui/format.ts";
import { ButtonLink } from "#components/ui/link.tsx";
import { formatLineValue, truncateText } from "#components/ui/value.tsx";
import type { TimelineChange } from "#lib/queries/timeline/get-entity-history.ts";
import { TIMELINE_PAGE_SIZE, type Timeline } from "#lib/queries/timeline/get-timeline.ts";
import { getValueDuration } from "#lib/queries/timeline/get-value-duration.ts";
import { formatIsoDate, toLocalTime } from "#lib/time.ts";
import type { EntityPageData } from "./entity-page.ts";
import { type Entry, type EntryGroup, EntryGroups } from "./entry-groups.tsx";
import { FieldValue } from "./field-value.tsx";
import { MergedInto } from "./heading.tsx";
import { NO_FILTERS } from "./params.ts";

const getChangeLabel = ({ field }: TimelineChange): string =>
  field ? truncateText(formatFieldLabel(field)) : "Listed";
const formatChangeDate = ({ time }: TimelineChange): string => capitalize(formatChangeTime(time));

function formatRecordedDate({ time, recordedAt }: TimelineChange): string {
  if (!time.stated) return "";
  const recordedDate = formatDate(toLocalTime(recordedAt, time.timeZone));
  return recordedDate === formatDate(time.at) ? "" : `recorded ${recordedDate}`;
}

function groupChanges({ timeline, query }: EntityPageData): Timeline["list"][] {
  const groups = Map.groupBy(timeline.list, (change) =>
    query.byField ? (change.isCollapsed ? "collapsed" : change.field) : formatChangeDate(change),
  );
  return [...groups.values()];
}

/** One page of changes, newest first, grouped by date or by field. */
export function ChangeList({ entityPage }: { entityPage: EntityPageData }): ReactNode {
  const { timeline, query, params, buildPath } = entityPage;
  const clearLink = (
    <ButtonLink scroll={false} href={buildPath(NO_FILTERS)}>
      Clear filters
    </ButtonLink>
  );
  return (
    <div className="rounded-lg border bg-surface">
      {timeline.list.length === 0 && <Empty title="No changes match" actions={clearLink} />}
      <EntryGroups
        groups={groupChanges(entityPage).map((changes) => buildGroup(entityPage, changes))}
        byField={query.byField}
        expandHref={buildPath({ initial: "shown", page: params.page })}
      />
      <Pager
        page={timeline.page}
        pageSize={TIMELINE_PAGE_SIZE}
        total={timeline.total}
        noun={{ one: "entry", many: "entries" }}
      />
    </div>
  );
}

function buildGroup(entityPage: EntityPageData, changes: Timeline["list"]): EntryGroup {
  const { byField } = entityPage.query;
  const [first] = changes as [Timeline["list"][number]];
  // If all changes of a date have the same recording date, it is shown once, in the heading.
  const recorded =
    !byField && new Set(changes.map(formatRecordedDate)).size === 1 ? formatRecordedDate(first) : "";
  const entries = changes
    .filter(({ isCollapsed }) => !isCollapsed)
    .map(
      (change): Entry => ({
        key: change.key,
        kind: change.kind,
        label: byField ? formatChangeDate(change) : change.field ? getChangeLabel(change) : "",
        change: buildChangeCell(entityPage, change),
        isMovement: !change.field,
        isScheduled: change.isScheduled,
        duration: change.isScheduled ? "" : formatValueDuration(entityPage, change),
        recorded: recorded ? "" : formatRecordedDate(change),
        changedBy: formatLineValue(change.changedBy),
      }),
    );
  const heading = byField
    ? { title: first.isCollapsed ? "Never changed" : getChangeLabel(first) }
    : { title: formatChangeDate(first), href: entityPage.buildPath({ on: formatIsoDate(first.time.at) }) };
  return { ...heading, recorded, entries, collapsedCount: changes.length - entries.length };
}

function buildChangeCell(
  entityPage: EntityPageData,
  { field, oldValue, newValue, hasNewUnit, mergedInto }: TimelineChange,
): Cell {
  if (!field)
    return mergedInto ? (
      <div>
        <MergedInto entityPage={entityPage} id={mergedInto} />
      </div>
    ) : null;
  const change = formatChange(field, oldValue, newValue, hasNewUnit);
  if (field !== entityPage.context.roles.manager) return createCell(ChangeCell, change);
  // `FieldValue` suspends until the managers have loaded, while the other entries render.
  return (
    <Diff
      from={oldValue}
      to={newValue}
      difference={change.difference}
      render={(value) => <FieldValue entityPage={entityPage} field={field} value={value} />}
    />
  );
}

function formatValueDuration({ context, history }: EntityPageData, change: TimelineChange): string {
  const duration = change.field && change.newValue ? getValueDuration(context, history, change) : undefined;
  if (!duration?.durationMs) return "";
  const span = formatTimeSpan(duration.start, duration.start + duration.durationMs);
  return duration.isOngoing ? `${span} so far` : `held ${duration.isExact ? "" : "about "}${span}`;
}
