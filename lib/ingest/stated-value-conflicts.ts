import { z } from "zod";
import { defineQuery, MIN_TIME, uncheckedArray } from "#lib/clickhouse/query.ts";
import type { Write } from "#lib/storage/collection.ts";
import { materializeCells } from "#lib/storage/import-timeline.ts";
import { chunkEntityKeys, commitScope, rangeScope } from "#lib/storage/scope.ts";
import { splitRange } from "#lib/storage/split-range.ts";
import { applyVersion, SNAPSHOT_SEQ } from "#lib/storage/version.ts";
import type { VersionStore } from "#lib/storage/version-store.ts";

const timeRange = { after: z.int(), at: z.int(), timeZone: z.string() };
export const selectNewlyStatedEntities = defineQuery("ingest/newly-stated-entities", {
  params: commitScope.extend(timeRange),
  row: z.object({ stated: uncheckedArray<number>() }),
});
const selectConflicts = defineQuery("ingest/stated-value-conflicts", {
  params: rangeScope.extend(timeRange),
  row: z.object({ entity: z.int(), conflicting_fields: uncheckedArray<number>() }),
});

/**
 * A stated value overrides only observations made before it was recorded. If the first later snapshot still
 * disagrees, this stores that snapshot's cell, even though it equals the previous snapshot's.
 */
export async function storeStatedValueConflicts(
  write: Write,
  versions: VersionStore,
  at: number,
): Promise<void> {
  const { db, scope, timeZone } = write;
  const after = versions.timeline.findSnapshotBefore(at) ?? MIN_TIME;
  const [found] = await db.select(selectNewlyStatedEntities, { ...scope, after, at, timeZone });
  const conflicts = new Map<number, number[]>();
  for (const list of chunkEntityKeys(found?.stated ?? [])) {
    for (const range of await splitRange(db, scope.collection, list, 2_000_000)) {
      const rows = await db.select(selectConflicts, { ...scope, ...range, after, at, timeZone });
      for (const { entity, conflicting_fields } of rows) conflicts.set(entity, conflicting_fields);
    }
  }
  await versions.update(conflicts.keys(), at, (entity, history) => {
    const values = history.before.slice();
    for (const observation of versions.timeline.iterateObservations(history.versions, at)) {
      applyVersion(values, observation.version);
      if (observation.version.at !== at || observation.version.seq !== SNAPSHOT_SEQ) continue;
      const version = materializeCells(observation, conflicts.get(entity) ?? [], values);
      return version === observation.version ? [] : [version];
    }
    return [];
  });
}
