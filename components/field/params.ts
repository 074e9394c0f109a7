import {
  createLoader,
  createSerializer,
  type inferParserType,
  parseAsString,
  parseAsStringLiteral,
} from "nuqs/server";
import { buildFieldPath } from "#components/ui/paths.ts";
import { parseAsDay, parseAsPage, parseAsText, parseSort, tableParams } from "#components/ui/url-params.ts";
import type { Field } from "#lib/catalog/catalog.ts";
import type { FieldValuesInput } from "#lib/queries/fields/list-field-values.ts";
import { RANGE_PRESETS } from "#lib/queries/periods.ts";

const fieldParams = {
  range: parseAsStringLiteral(RANGE_PRESETS).withDefault("all"),
  q: parseAsText,
  /** The page of the from → to list. */
  pairs: parseAsPage,
  /** The scope of a numeric field's statistics. */
  on: parseAsDay,
  by: parseAsString,
  group: parseAsString,
  unit: parseAsString,
  ...tableParams,
};
export type FieldParams = inferParserType<typeof fieldParams>;

export const loadFieldParams = createLoader(fieldParams);

const serialize = createSerializer(fieldParams);

export function buildFieldPagePath(collection: string, field: Field, params: Partial<FieldParams>): string {
  return serialize(buildFieldPath(collection, field.name), params);
}

export function buildValuesQuery(
  field: Field,
  days: readonly string[],
  { q, sort }: FieldParams,
): FieldValuesInput {
  return { field, days, text: q.trim().slice(0, 200), sort: parseSort(sort) };
}
