import { buildMovementsFile } from "#components/movements/export.ts";
import {
  createChangeColumns,
  createCountColumn,
  DIFFERENCE_COLUMN,
  ENTITY_COLUMNS,
  FIELD_COLUMNS,
} from "#lib/exports/columns.ts";
import type { Exporter } from "#lib/exports/exporter.ts";
import { createRowStream } from "#lib/exports/row-stream.ts";
import {
  type ComparisonDates,
  getDaysBetween,
  resolveComparisonDates,
} from "#lib/queries/compare/comparison-dates.ts";
import {
  countDifferencesByField,
  type Difference,
  filterByField,
  listDifferences,
} from "#lib/queries/compare/list-differences.ts";
import { countMovementsByDay } from "#lib/queries/movements/count-movements-by-day.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import { loadCompareParams } from "./params.ts";

async function loadDates(context: QueryContext, query: URLSearchParams): Promise<ComparisonDates> {
  return resolveComparisonDates(context, loadCompareParams(query), await countMovementsByDay(context));
}

export const exportDifferences: Exporter = async (context, query) => {
  const dates = await loadDates(context, query);
  const counts = filterByField(
    context,
    await countDifferencesByField(context, dates),
    loadCompareParams(query).field,
  );
  const rows = createRowStream<Difference>(
    [
      ...ENTITY_COLUMNS,
      ...FIELD_COLUMNS,
      ...createChangeColumns(undefined, [`on ${dates.from}`, `on ${dates.to}`]),
      createCountColumn("changes", ({ changes }) => changes),
      DIFFERENCE_COLUMN,
    ],
    listDifferences(context, dates, counts).stream,
  );
  const count = async (): Promise<number> => counts.reduce((sum, { differences }) => sum + differences, 0);
  return { ...rows, count, keyColumns: ["entity_id", "field_name"], dates: [dates.from, dates.to] };
};

export const exportReconciliation: Exporter = async (context, query) => {
  const dates = await loadDates(context, query);
  return {
    ...buildMovementsFile(context, { ...getDaysBetween(dates), population: "employed" }),
    dates: [dates.from, dates.to],
  };
};
