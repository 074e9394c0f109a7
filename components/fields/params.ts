import { createLoader, type inferParserType } from "nuqs/server";
import { parseAsText, parseSort, tableParams } from "#components/ui/url-params.ts";
import { FIELD_ORDERS, type FieldsQuery } from "#lib/queries/fields/list-field-summaries.ts";

const fieldsParams = { q: parseAsText, ...tableParams };
export type FieldsParams = inferParserType<typeof fieldsParams>;
export const loadFieldsParams = createLoader(fieldsParams);

export function buildFieldsQuery({ q, sort }: FieldsParams): FieldsQuery {
  const { id, desc } = parseSort(sort);
  const by = FIELD_ORDERS.find((order) => order === id);
  return { text: q, sort: by ? { by, desc } : { by: "changes", desc: true } };
}
