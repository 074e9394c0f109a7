import { z } from "zod";
import { defineQuery, uncheckedArray } from "#lib/clickhouse/query.ts";
import type { Write } from "#lib/storage/collection.ts";
import { ALL_ENTITIES, commitScope, rangeScope } from "#lib/storage/scope.ts";
import { splitRange } from "#lib/storage/split-range.ts";

const selectSnapshotEntities = defineQuery("ingest/snapshot-entities", {
  params: rangeScope.extend({ at: z.int() }),
  row: z.object({ before: uncheckedArray<number>(), stored: uncheckedArray<number>() }),
});

const selectEntitiesBetween = defineQuery("ingest/entities-between", {
  params: commitScope.extend({ from: z.int(), until: z.int() }),
  row: z.object({ entities: uncheckedArray<number>() }),
});

/** The statement reads no cells, so its memory depends only on the number of versions. */
const MAX_RANGE_CELLS = 3_000_000;

export interface SnapshotEntities {
  /** The entities that were listed immediately before the snapshot's time. */
  before: Uint32Array;
  /** The entities that already have a version in the snapshot at that time. */
  stored: Uint32Array;
}

export async function getSnapshotEntities(
  { db, scope, state }: Write,
  at: number,
): Promise<SnapshotEntities> {
  const pages = [];
  for (const range of state.head === 0
    ? []
    : await splitRange(db, scope.collection, ALL_ENTITIES, MAX_RANGE_CELLS))
    pages.push(...(await db.select(selectSnapshotEntities, { ...scope, ...range, at })));
  return {
    before: Uint32Array.from(pages.flatMap(({ before }) => before)),
    stored: Uint32Array.from(pages.flatMap(({ stored }) => stored)),
  };
}

/** Returns the entities that have ever had a version at or between two times, which may be in either order. */
export async function listEntitiesBetween({ db, scope }: Write, a: number, b: number): Promise<number[]> {
  const [row] = await db.select(selectEntitiesBetween, {
    ...scope,
    from: Math.min(a, b),
    until: Math.max(a, b),
  });
  return row?.entities ?? [];
}
