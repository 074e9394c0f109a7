import { findField } from "#lib/catalog/catalog.ts";
import { createChangeColumns, createCountColumn, createValueColumn } from "#lib/exports/columns.ts";
import type { Exporter } from "#lib/exports/exporter.ts";
import { createRecordStream, createRowStream } from "#lib/exports/row-stream.ts";
import { getFieldRange } from "#lib/queries/fields/get-field-range.ts";
import { type FieldValueCounts, listFieldValues } from "#lib/queries/fields/list-field-values.ts";
import { listValueTransitions, type ValueTransition } from "#lib/queries/fields/list-value-transitions.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import { formatValueLabel } from "#lib/queries/value-labels.ts";
import { loadNumbers } from "./load-numbers.ts";
import { buildValuesQuery, loadFieldParams } from "./params.ts";

async function parseExportQuery(context: QueryContext, query: URLSearchParams) {
  const params = loadFieldParams(query);
  const field = findField(context.fields, query.get("field") ?? "");
  return { field, params, ...(await getFieldRange(context, field, params.range)) };
}

export const exportPairs: Exporter = async (context, query) => {
  const { field, filter } = await parseExportQuery(context, query);
  return createRowStream<ValueTransition>(
    [...createChangeColumns(field), createCountColumn("changes", ({ changes }) => changes)],
    listValueTransitions(context, field, filter).stream,
  );
};

export const exportValues: Exporter = async (context, query) => {
  const { field, days, params } = await parseExportQuery(context, query);
  return createRowStream<FieldValueCounts>(
    [
      createValueColumn(
        "value",
        () => field,
        ({ value }) => value,
      ),
      ...days.map((day, index) => createCountColumn<FieldValueCounts>(day, ({ counts }) => counts[index])),
    ],
    listFieldValues(context, buildValuesQuery(field, days, params)).stream,
  );
};

export const exportStatistics: Exporter = async (context, query) => {
  const { field, days, params } = await parseExportQuery(context, query);
  const { scope, day, totals, groups } = await loadNumbers(context, field, params, days.at(-1) as string);
  const records = (scope.group === undefined ? [...totals, ...groups] : groups).map(
    ({ group, unit, lowerQuartile, upperQuartile, isInteger: _isInteger, ...summary }) => ({
      ...summary,
      group: group === undefined ? "All" : formatValueLabel(group, scope.groupField),
      unit: unit.filter(Boolean).join(" "),
      lower_quartile: lowerQuartile,
      upper_quartile: upperQuartile,
    }),
  );
  const header = [
    "group",
    "unit",
    "count",
    "min",
    "lower_quartile",
    "median",
    "upper_quartile",
    "max",
    "mean",
  ];
  return { ...createRecordStream(header, records), dates: [day] };
};
