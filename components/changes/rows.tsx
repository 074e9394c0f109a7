/** Converts feed items to data table columns and rows. */

import { type Cell, createCell, renderCell } from "#components/data-table/cell.tsx";
import { ChangeCell, KindCell } from "#components/data-table/cell-components.tsx";
import { buildEntityCell, buildFieldCell, formatChange } from "#components/data-table/cells.tsx";
import { buildTimeColumn, buildValueColumn } from "#components/data-table/columns.tsx";
import type { TableColumn, TableRow } from "#components/data-table/data-table.tsx";
import { capitalize, formatChangeTime, formatCount, formatDate } from "#components/ui/format.ts";
import { Link } from "#components/ui/link.tsx";
import { formatDisplayValue, formatLineValue, truncateText } from "#components/ui/value.tsx";
import type { BulkEdit } from "#lib/queries/changes/list-bulk-edits.ts";
import type { Change } from "#lib/queries/changes/list-changes.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import { toLocalTime } from "#lib/time.ts";
import { BulkEditCell, FeedChangeCell, SampleCell } from "./cells.tsx";
import { getFacetLabel } from "./facet-labels.ts";
import { buildFilteredFeedPath } from "./filters.ts";
import { buildFeedPath, type FeedParams } from "./params.ts";

/** Returns the role shown in the context column: location if only that is filtered, otherwise department. */
function getContextRole(context: QueryContext, params: FeedParams): "department" | "location" | undefined {
  const { department, location } = context.roles;
  if (location && params.location.length > 0 && params.department.length === 0) return "location";
  return department ? "department" : location && "location";
}

function hasRecordedColumn({ timing, recordedFrom, recordedTo, run }: FeedParams): boolean {
  return timing !== "effective" || Boolean(recordedFrom || recordedTo) || run.length > 0;
}

export function buildFeedColumns(context: QueryContext, params: FeedParams): TableColumn[] {
  const contextRole = getContextRole(context, params);
  const showsRecorded = hasRecordedColumn(params);
  return [
    { id: "name", header: capitalize(context.collection.noun.one), className: "max-w-52" },
    { id: "field", header: "Field", className: "max-w-44" },
    { id: "kind", header: "Kind" },
    { id: "change", header: "Change", className: "min-w-52 whitespace-normal! max-sm:w-full" },
    showsRecorded
      ? buildTimeColumn("recorded", "Recorded")
      : contextRole && buildValueColumn("context", `${getFacetLabel(context, contextRole)} then`),
    {
      id: "when",
      header: "When",
      stackedLabel: showsRecorded ? "Effective" : undefined,
      sort: "desc",
      className: "whitespace-normal! text-muted tabular-nums sm:min-w-36 xl:min-w-66",
    } as const,
  ].filter((column) => column !== undefined);
}

function buildSharedCells(
  context: QueryContext,
  params: FeedParams,
  { field, time, recordedAt }: Change | BulkEdit,
): TableRow["cells"] {
  return {
    field: buildFieldCell(context.collection.name, field),
    when: formatChangeTime(time),
    recorded: hasRecordedColumn(params) && formatDate(toLocalTime(recordedAt, time.timeZone)),
  };
}

function buildChangeRow(
  context: QueryContext,
  params: FeedParams,
  change: Change,
  isNested = false,
): TableRow {
  const { entity, field } = change;
  const contextRole = !hasRecordedColumn(params) && getContextRole(context, params);
  const name = buildEntityCell(context, entity);
  const cells = {
    ...buildSharedCells(context, params, change),
    name: isNested ? <div className="pl-5">{renderCell(name)}</div> : name,
    kind: createCell(KindCell, { kind: change.kind }),
    change: createCell(FeedChangeCell, {
      ...formatChange(field, change.oldValue, change.newValue, change.hasNewUnit),
      isBackdated: change.backdated && params.timing !== "backdated",
      isScheduled: change.time.at > context.effectiveUntil && params.timing !== "scheduled",
      changedBy: formatLineValue(change.changedBy),
    }),
    context: contextRole && formatLineValue(change[contextRole], context.roles[contextRole]),
  };
  return { id: `${entity.key} ${field.id} ${change.time.utcAt} ${change.seq}`, cells };
}

function buildSampleCell({ field, oldValue, newValue, isUniform }: BulkEdit): Cell {
  if (isUniform.oldValue && isUniform.newValue)
    return createCell(ChangeCell, formatChange(field, oldValue, newValue));
  if (isUniform.newValue) return createCell(SampleCell, { to: formatLineValue(newValue, field) });
  const formatShortValue = (value: string): string => truncateText(formatDisplayValue(value, field), 28);
  return createCell(SampleCell, { from: formatShortValue(oldValue), to: formatShortValue(newValue) });
}

function buildBulkEditRows(context: QueryContext, params: FeedParams, edit: BulkEdit): TableRow[] {
  const { field, expandedChanges, changes } = edit;
  const cells = {
    ...buildSharedCells(context, params, edit),
    name: createCell(BulkEditCell, {
      href: buildFeedPath(context.collection.name, { ...params, open: expandedChanges ? null : edit.key }),
      changeCount: changes,
      isExpanded: Boolean(expandedChanges),
    }),
    kind: createCell(KindCell, { kind: edit.kinds.length === 1 ? edit.kinds[0] : undefined }),
    change: buildSampleCell(edit),
  };
  if (!expandedChanges) return [{ id: edit.key, cells }];
  const allChangesPath = buildFilteredFeedPath(context, params, {
    field: [field.name],
    from: edit.day,
    to: edit.day,
    unfold: true,
  });
  const allChangesLink = (
    <Link href={allChangesPath} className="link ml-5">
      See all {formatCount(changes)}
    </Link>
  );
  return [
    { id: edit.key, cells },
    ...expandedChanges.map((change) => buildChangeRow(context, params, change, true)),
    ...(expandedChanges.length < changes
      ? [{ id: `${edit.key} rest`, cells: { name: allChangesLink } }]
      : []),
  ];
}

export function buildFeedRows(
  context: QueryContext,
  params: FeedParams,
  lines: readonly (Change | BulkEdit)[],
): TableRow[] {
  return lines.flatMap((line) =>
    line.type === "bulk" ? buildBulkEditRows(context, params, line) : buildChangeRow(context, params, line),
  );
}
