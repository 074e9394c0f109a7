import { getFieldLabel } from "#lib/catalog/catalog.ts";
import type { Exporter } from "#lib/exports/exporter.ts";
import { createRecordStream } from "#lib/exports/row-stream.ts";
import { listFieldSummaries } from "#lib/queries/fields/list-field-summaries.ts";
import { formatIsoDate } from "#lib/time.ts";
import { buildFieldsQuery, loadFieldsParams } from "./params.ts";

export const exportFields: Exporter = async (context, query) => {
  const fields = await listFieldSummaries(context, buildFieldsQuery(loadFieldsParams(query)));
  return createRecordStream(
    ["field_name", "field_label", "changes", "initial", "changed", "removed", "last_changed"],
    fields.map(({ field, last, ...counts }) => ({
      ...counts,
      field_name: field.name,
      field_label: getFieldLabel(field),
      last_changed: last === null ? "" : formatIsoDate(last),
    })),
  );
};
