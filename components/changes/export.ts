import {
  createChangeColumns,
  createRoleColumns,
  DIFFERENCE_COLUMN,
  ENTITY_COLUMNS,
  FIELD_COLUMNS,
  RECORDED_AT_COLUMN,
  TIME_COLUMNS,
} from "#lib/exports/columns.ts";
import type { Exporter } from "#lib/exports/exporter.ts";
import { streamRecentRows } from "#lib/exports/recent-rows.ts";
import { createRowStream } from "#lib/exports/row-stream.ts";
import { countChangesByDay } from "#lib/queries/changes/count-changes.ts";
import { type Change, listChanges } from "#lib/queries/changes/list-changes.ts";
import { sumInRange } from "#lib/queries/periods.ts";
import { dropHiddenFilters } from "./filters.ts";
import { isOldestFirst, loadFeedParams } from "./params.ts";

export const exportChanges: Exporter = (context, query, { since }) => {
  const params = dropHiddenFilters(context, loadFeedParams(query));
  const order = isOldestFirst(params) ? "oldest" : "newest";
  const rows = createRowStream<Change>(
    [
      ...ENTITY_COLUMNS,
      ...FIELD_COLUMNS,
      { header: "kind", getValue: ({ kind }) => kind },
      ...createChangeColumns(),
      ...TIME_COLUMNS,
      RECORDED_AT_COLUMN,
      { header: "changed_by", getValue: ({ changedBy }) => changedBy },
      { header: "backdated", getValue: ({ backdated }) => (backdated ? "yes" : "") },
      DIFFERENCE_COLUMN,
      ...createRoleColumns(context, ["department", "location"]),
    ],
    () => streamRecentRows(params, since, (filter) => listChanges(context, { ...filter, order }).stream()),
  );
  const count = async (): Promise<number> => sumInRange(await countChangesByDay(context, params), "changes");
  const keyColumns = ["entity_id", "field_name", "kind", "changed_at", "recorded_at"];
  return { ...rows, count, keyColumns, dates: [params.from, params.to] };
};
