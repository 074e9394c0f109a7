/**
 * Queries the currently listed ids, which feed connectors use to detect records that the source has deleted.
 */
import { z } from "zod";
import { defineQuery } from "#lib/clickhouse/query.ts";
import type { Collection, Write } from "#lib/storage/collection.ts";
import { findEntityKeys, getEntityIds, getMaxEntityKey } from "#lib/storage/entities.ts";
import { chunkEntityKeys, rangeScope } from "#lib/storage/scope.ts";

const selectListedEntities = defineQuery("ingest/listed-entities", {
  params: rangeScope,
  row: z.object({ entity: z.int(), first_listed_at: z.int(), is_listed: z.boolean() }),
});

const PAGE_SIZE = 10_000;

/** Returns a row for each of `entities` that any version lists. */
export async function listEverListed({ db, scope }: Pick<Write, "db" | "scope">, entities: Iterable<number>) {
  const pages = [];
  for (const range of chunkEntityKeys(entities))
    pages.push(await db.select(selectListedEntities, { ...scope, ...range }));
  return pages.flat();
}

async function listEverListedIds(collection: Collection, ids: readonly string[]) {
  const reader = { db: collection.db, scope: collection.getScope(await collection.getState()) };
  const entityKeys = await findEntityKeys(reader.db, reader.scope, new Set(ids));
  const idsByKey = new Map(entityKeys.entries().map(([id, entity]) => [entity, id]));
  const rows = await listEverListed(reader, idsByKey.keys());
  return rows.map((row) => ({ ...row, id: idsByKey.get(row.entity) as string }));
}

export async function filterListedIds(collection: Collection, ids: readonly string[]): Promise<Set<string>> {
  return new Set((await listEverListedIds(collection, ids)).flatMap((row) => (row.is_listed ? row.id : [])));
}

/** Returns the time at which each of `ids` was first listed. Ids that were never listed are omitted. */
export async function getFirstListedTimes(collection: Collection, ids: readonly string[]) {
  return new Map((await listEverListedIds(collection, ids)).map((row) => [row.id, row.first_listed_at]));
}

/** Yields pages of listed ids. Pass a page's `lastKey` to resume after it. */
export async function* iterateListedIds(
  collection: Collection,
  afterKey = 0,
): AsyncGenerator<{ ids: string[]; lastKey: number }> {
  const { db, id } = collection;
  const end = await getMaxEntityKey(db, id);
  for (let first = afterKey + 1; first <= end; first += PAGE_SIZE) {
    const scope = collection.getScope(await collection.getState());
    const range = { first, last: Math.min(end, first + PAGE_SIZE - 1), entities: [] };
    const [rows, ids] = await Promise.all([
      db.select(selectListedEntities, { ...scope, ...range }),
      getEntityIds(db, scope, range),
    ]);
    yield { ids: rows.flatMap((row) => (row.is_listed && ids.get(row.entity)) || []), lastKey: range.last };
  }
}
