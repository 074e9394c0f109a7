/** Resolves a viewer's row scopes to the entities that they may read. */
import { z } from "zod";
import type { RowScope } from "#lib/auth/grants.ts";
import { type Catalog, type Field, mapMergedEntities, normalizeName } from "#lib/catalog/catalog.ts";
import { ROLE_COLUMNS } from "#lib/catalog/field-roles.ts";
import { findRenamedId } from "#lib/catalog/role-successions.ts";
import { defineQuery, uncheckedArray } from "#lib/clickhouse/query.ts";
import { listSubordinates } from "./list-subordinates.ts";
import { addSpellings, type SpellingSource } from "./spellings.ts";

/** The part of an unrestricted query context that this module reads. */
interface ScopeSource extends SpellingSource {
  fields: readonly Field[];
  effectiveUntil: number;
}

const matchesQuery = defineQuery("queries/list-scope-matches", {
  params: z.object({
    scopeFields: z.array(z.int()),
    scopeValues: z.array(z.string()),
    succeededFields: z.array(z.int()),
  }),
  row: z.object({ entities: uncheckedArray<number>() }),
});
const historyQuery = defineQuery("queries/list-entities-with-history", {
  params: z.object({ entities: uncheckedArray<number>() }),
  row: z.object({ keys: uncheckedArray<number>() }),
});

/** Returns the one of `fields` that has `name`, or into which the field with that name was merged. */
export function findScopeField(fields: readonly Field[], catalog: Catalog, name: string): Field | undefined {
  const hasName = (other: Field): boolean => normalizeName(other.name) === normalizeName(name);
  const mergedInto = catalog.fields.find(hasName)?.mergedInto;
  return fields.find(hasName) ?? fields.find(({ id }) => id === mergedInto);
}

/** Values of one field are alternatives, and all fields must match. A missing field matches nobody. */
async function listFieldMatches(
  source: ScopeSource,
  catalog: Catalog,
  conditions: { field: string; value: string }[],
): Promise<number[]> {
  const [scopeFields, scopeValues]: [number[], string[]] = [[], []];
  const { roles } = source;
  const roleIds = ROLE_COLUMNS.map((role) => roles[role]).map(
    (field) => (field && findRenamedId(roles, field.id)) ?? -1,
  );
  for (const { field: name, value } of conditions) {
    const field = findScopeField(source.fields, catalog, name);
    if (!field) return [];
    const labelledValues = Object.entries(field.valueLabels ?? {}).flatMap(([stored, label]) =>
      label === value ? stored : [],
    );
    for (const alternative of await addSpellings(source, field, [value, ...labelledValues])) {
      scopeFields.push(roleIds.find((id) => id === findRenamedId(roles, field.id)) ?? field.id);
      scopeValues.push(alternative);
    }
  }
  const succeededFields = roleIds.some((id) => scopeFields.includes(id)) ? roleIds : [];
  return (
    (await source.select(matchesQuery, { scopeFields, scopeValues, succeededFields }))[0]?.entities ?? []
  );
}

/**
 * Returns the `scopeMask` of sql/fragments/in-scope.sql. A mask plans in constant time, unlike a list of keys.
 * `listManagerKeys` returns the keys that may hold a manager's history, in order: their id may be merged or a variant.
 */
export async function buildScopeMask(
  source: ScopeSource,
  catalog: Catalog,
  scopes: readonly RowScope[],
  listManagerKeys: (scope: Extract<RowScope, { manager: unknown }>) => Promise<number[]>,
): Promise<string> {
  const conditions = scopes.filter((scope) => "field" in scope);
  const lines = scopes.filter((scope) => "manager" in scope);
  const matches: number[][] = [];
  if (conditions.length > 0) matches.push(await listFieldMatches(source, catalog, conditions));
  if (lines.length > 0) {
    const candidates = await Promise.all(lines.map(listManagerKeys));
    const [row] = await source.select(historyQuery, { entities: candidates.flat() });
    const managers = candidates.flatMap((keys) => keys.find((key) => row?.keys.includes(key)) ?? []);
    matches.push(await listSubordinates(source, managers));
  }
  const matchedKeys = matches.map((match) => new Set(match)).reduce((a, b) => a.intersection(b));
  // Signed reviews, and history as it was known before a merge, have a person's former key.
  const keys = [
    ...matchedKeys,
    ...[...mapMergedEntities(catalog)].flatMap(([key, target]) => (matchedKeys.has(target) ? key : [])),
  ];
  const wordCount = Math.floor(keys.reduce((a, b) => Math.max(a, b), 0) / 64) + 1;
  const mask = Buffer.alloc(8 * wordCount);
  for (const key of keys) mask[key >> 3] = (mask[key >> 3] as number) | (1 << (key & 7));
  return mask.toString("base64");
}
