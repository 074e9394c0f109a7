/** Reads the aliases that stored entities have had. */
import { z } from "zod";
import type { Field } from "#lib/catalog/catalog.ts";
import type { RoleIds } from "#lib/catalog/field-roles.ts";
import { getSuccessorId } from "#lib/catalog/role-successions.ts";
import type { Database } from "#lib/clickhouse/database.ts";
import { defineStatement } from "#lib/clickhouse/query.ts";
import { readJsonLines } from "#lib/json-lines.ts";
import { normalizeAlias, splitWords, toIdAlias, toNamePartAlias } from "./aliases.ts";

const identityValues = defineStatement(
  "erasure/identity-values",
  z.object({ collection: z.int(), fields: z.array(z.int()), commit: z.int() }),
);
type IdentityRow = [id: string, values: [at: number, field: number, value: string][]];

/** Returns every alias that one entity has had. `values` is in time order. */
function listAliases([id, values]: IdentityRow, { roles, fields }: AliasSource): string[] {
  const aliases = [id];
  const parts = new Set<string>();
  const current = new Map<number, string>();
  for (const [index, [at, field, value]] of values.entries()) {
    current.set(getSuccessorId(roles, fields[field - 1]?.mergedInto ?? field), value);
    if (values[index + 1]?.[0] === at) continue;
    const nameParts = roles.name.map((part) => current.get(part) ?? "");
    aliases.push(nameParts.join(" "));
    for (const part of [...nameParts, ...splitWords(nameParts.join(" "))]) if (part) parts.add(part);
    for (const [otherField, other] of current) {
      // A single word is a preferred first name.
      if (other && !roles.name.includes(otherField))
        aliases.push(/[\s@\d]/.test(other) ? other : `${other} ${nameParts.at(-1)}`);
    }
  }
  return [toIdAlias(id), ...[...parts].map(toNamePartAlias), ...aliases.map(normalizeAlias).filter(Boolean)];
}

/** A collection, and the fields and roles from which its aliases are built. */
interface AliasSource {
  db: Database;
  collection: number;
  roles: RoleIds;
  fields: readonly Field[];
}

/** Yields the aliases of each entity, or only of those whose values `commit` stored. */
export async function* streamAliases(
  source: AliasSource,
  { commit = 0, includesId = () => true }: { commit?: number; includesId?(id: string): boolean },
): AsyncGenerator<{ id: string; aliases: string[] }[]> {
  const { db, collection, roles, fields } = source;
  const identityFields = fields
    .filter((field) => roles.searched.includes(getSuccessorId(roles, field.mergedInto ?? field.id)))
    .map(({ id }) => id);
  const lines = db.stream(
    identityValues,
    { collection, fields: identityFields, commit },
    "JSONCompactEachRow",
  );
  for await (const rows of readJsonLines<IdentityRow>(lines))
    yield rows
      .filter(([id]) => includesId(id))
      .map((row) => ({ id: row[0], aliases: listAliases(row, source) }));
}

/**
 * Returns the aliases of each of `ids`. An alias that another entity also has is returned in `sharedAliases` instead,
 * because a reference to it may mean the other entity.
 */
export async function findAliases(
  source: AliasSource,
  ids: readonly string[],
): Promise<{ aliasesById: Map<string, string[]>; sharedAliases: Set<string> }> {
  const aliasesById = new Map(ids.map((id) => [id, [toIdAlias(id), normalizeAlias(id)]]));
  for await (const entities of streamAliases(source, { includesId: (id) => aliasesById.has(id) }))
    for (const { id, aliases } of entities) aliasesById.get(id)?.push(...new Set(aliases));
  // The second pass keeps memory proportional to `ids` instead of to the collection.
  const candidates = new Set([...aliasesById.values()].flat());
  const sharedAliases = new Set<string>();
  for await (const entities of streamAliases(source, { includesId: (id) => !aliasesById.has(id) })) {
    for (const alias of entities.flatMap(({ aliases }) => aliases))
      if (candidates.has(alias)) sharedAliases.add(alias);
  }
  for (const [id, aliases] of aliasesById)
    aliasesById.set(id, [...new Set(aliases).difference(sharedAliases)]);
  return { aliasesById, sharedAliases };
}
