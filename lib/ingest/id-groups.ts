/**
 * An id group is a set of entities that may be one person: variants of one id (`00184`, `184`, `184.0`), joined
 * by any merges that an admin made. Every id has its own entity key, but the rows of one person are stored under
 * one of them, each with the id that it arrived with in the source id field. `regroup-entities.ts` decides which.
 */
import { z } from "zod";
import type { EntityMerge } from "#lib/catalog/catalog.ts";
import { chunkParameters, defineQuery } from "#lib/clickhouse/query.ts";
import type { Write } from "#lib/storage/collection.ts";
import { getEntityIds } from "#lib/storage/entities.ts";
import { chunkEntityKeys, commitScope } from "#lib/storage/scope.ts";

const selectIdVariants = defineQuery("ingest/id-variants", {
  params: commitScope.extend({ ids: z.array(z.string()) }),
  row: z.object({ members: z.array(z.tuple([z.int(), z.string()])) }),
});

const selectNumericVariantSets = defineQuery("ingest/numeric-variant-sets", {
  params: commitScope,
  row: z.object({ variant_set: z.int() }),
});

/** Each search reads the ids of all entities, so it takes many ids at once. */
const MAX_SEARCH_BYTES = 1_000_000;

export interface GroupMember {
  entity: number;
  id: string;
  /** The lowest entity key among the variants of `id`. */
  variantSet: number;
}

export type IdGroup = readonly GroupMember[];

type Reader = Pick<Write, "db" | "scope">;

/**
 * Returns the member whose id each of `rows` arrived with. They are stored under `member`, in order. A row that does
 * not list the entity has no `sourceId`, so it takes that of the previous row, in the variant that its own import has.
 */
export function listSources(
  rows: readonly { origin: number; sourceId?: string }[],
  group: IdGroup,
  member: GroupMember,
): GroupMember[] {
  const variants = new Map<string, GroupMember>();
  let previous = member;
  const sources = rows.map(({ origin, sourceId }) => {
    if (sourceId === undefined) return previous;
    previous = group.find(({ id }) => id === sourceId) ?? member;
    variants.set(`${origin} ${previous.variantSet}`, previous);
    return previous;
  });
  return rows.map(({ origin, sourceId }, index) => {
    const source = sources[index] as GroupMember;
    return sourceId === undefined ? variants.getOrInsert(`${origin} ${source.variantSet}`, source) : source;
  });
}

export async function getIdsByEntity(
  { db, scope }: Reader,
  entities: Iterable<number>,
): Promise<Map<number, string>> {
  const ids = new Map<number, string>();
  for (const range of chunkEntityKeys(new Set(entities)))
    for (const [entity, id] of await getEntityIds(db, scope, range)) ids.set(entity, id);
  return ids;
}

/** For rows that were stored without a search for variants, so that each variant is a person of its own. */
export async function listNumericVariantSets({ db, scope }: Reader): Promise<number[]> {
  return (await db.select(selectNumericVariantSets, scope)).map((row) => row.variant_set);
}

/** Returns the keys that may hold the history of `id`: its own, its merge targets in order, then the rest of its group. */
export async function listCandidateKeys(
  reader: Reader,
  id: string,
  merges: readonly EntityMerge[],
): Promise<number[]> {
  const members = [...(await findIdGroups(reader, [id], merges)).values()].find((group) =>
    group.some((member) => member.id === id),
  );
  const keys = new Set(members?.filter((member) => member.id === id).map(({ entity }) => entity));
  // A set's iterator also visits the entries that the loop adds.
  for (const key of keys) for (const [from, into] of merges) if (from === key) keys.add(into);
  return [...keys.union(new Set(members?.map(({ entity }) => entity)))];
}

/** Returns, by entity key, the groups that contain a variant of one of `ids`, and the groups of all `merges`. */
export async function findIdGroups(
  reader: Reader,
  ids: Iterable<string>,
  merges: readonly EntityMerge[],
): Promise<Map<number, IdGroup>> {
  const mergedIds = await getIdsByEntity(reader, merges.flat());
  const groups = new Map<number, IdGroup>();
  const addGroup = (group: IdGroup): void => {
    for (const { entity } of group) groups.set(entity, group);
  };
  for (const [entity, id] of mergedIds) addGroup([{ entity, id, variantSet: entity }]);
  for (const chunk of chunkParameters([...ids, ...mergedIds.values()], MAX_SEARCH_BYTES)) {
    for (const { members } of await reader.db.select(selectIdVariants, { ...reader.scope, ids: chunk })) {
      const variantSet = Math.min(...members.map(([entity]) => entity));
      addGroup(members.map(([entity, id]) => ({ entity, id, variantSet })));
    }
  }
  // An erased entity has no id, so its merges are ignored.
  for (const [from, into] of merges)
    addGroup([...new Set([...(groups.get(from) ?? []), ...(groups.get(into) ?? [])])]);
  return groups;
}
