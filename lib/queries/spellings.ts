/**
 * Each entity keeps the spelling in which it got a value, so one value can have several, such as `Yes` and `true`.
 * Groups and filters treat them as one.
 */
import { z } from "zod";
import type { Field } from "#lib/catalog/catalog.ts";
import { getComparisonType, toCanonicalForm } from "#lib/catalog/equivalence.ts";
import type { FieldRoles } from "#lib/catalog/field-roles.ts";
import { getSuccessorId, listRoleColumns } from "#lib/catalog/role-successions.ts";
import { defineQuery, type Query } from "#lib/clickhouse/query.ts";

/** The part of a query context that this module reads. */
export interface SpellingSource {
  roles: FieldRoles;
  mayHaveSpellings(field: Field): boolean;
  select<Params, Row>(query: Query<Params, Row>, params: Params): Promise<Row[]>;
}

/** The spellings of each canonical form, the most frequent first. */
type Spellings = Map<string, string[]>;

/** Rarer values of a field match only in their own spelling. */
const MAX_VALUE_COUNT = 5000;

const query = defineQuery("queries/list-spellings", {
  params: z.object({ fields: z.array(z.int()), limit: z.int() }),
  row: z.object({ value: z.string() }),
});
const spellingsBySource = new WeakMap<SpellingSource, Map<Field, Promise<Spellings>>>();

async function getSpellings(source: SpellingSource, field: Field): Promise<Spellings> {
  // A role's groups and filters read the values of all its columns.
  const fields = listRoleColumns(source.roles, getSuccessorId(source.roles, field.id));
  return spellingsBySource.getOrInsert(source, new Map()).getOrInsertComputed(field, async () => {
    const type = getComparisonType(field);
    const rows = await source.select(query, { fields, limit: MAX_VALUE_COUNT });
    return Map.groupBy(
      rows.map(({ value }) => value),
      (value) => toCanonicalForm(type, value),
    );
  });
}

/** Returns `values` and their other spellings in `field`, for a filter. */
export async function addSpellings(
  source: SpellingSource,
  field: Field | undefined,
  values: readonly string[],
): Promise<string[]> {
  if (!field || values.length === 0) return [...values];
  // A filter can spell a number or a date differently from all stored values.
  const type = getComparisonType(field);
  if ((type === "text" || type === "code") && !source.mayHaveSpellings(field)) return [...values];
  const spellings = await getSpellings(source, field);
  const otherValues = values.flatMap((value) => spellings.get(toCanonicalForm(type, value)) ?? []);
  return [...new Set([...values, ...otherValues])];
}

/** Maps each spelling in `field` to the most frequent one of its value, for grouping. Those two differ in each entry. */
export async function getSpellingMapping(
  source: SpellingSource,
  field?: Field,
): Promise<Map<string, string>> {
  const groups =
    field && source.mayHaveSpellings(field) ? [...(await getSpellings(source, field)).values()] : [];
  return new Map(groups.flatMap(([first = "", ...others]) => others.map((other) => [other, first])));
}

/** A statement replaces each value in `mappedFrom` by the one at the same index in `mappedTo`. */
export const mappingParams = z.object({ mappedFrom: z.array(z.string()), mappedTo: z.array(z.string()) });

export function buildMappingParams(mapping: ReadonlyMap<string, string>): z.infer<typeof mappingParams> {
  return { mappedFrom: [...mapping.keys()], mappedTo: [...mapping.values()] };
}
