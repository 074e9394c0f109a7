/** Decides which rows of a snapshot the row hash cache may skip, and what the cache holds afterwards. */

import { MAX_TIME } from "#lib/clickhouse/query.ts";
import type { Write } from "#lib/storage/collection.ts";
import { DAY_MS } from "#lib/time.ts";
import { RowHashCache } from "./row-hash-cache.ts";
import { listEntitiesBetween } from "./snapshot-entities.ts";

export interface CachedRows {
  /** The time of the snapshot that `rowHashes` describes. */
  at: number;
  rowHashes: RowHashCache;
  /** Returns the entity whose state immediately before the new snapshot equals the row with `hash`. */
  findEntity(hash: bigint): number | undefined;
}

/**
 * Returns the cached rows if they apply to a snapshot at `at`. They apply in full if they are from that time or the
 * snapshot before it. If they are from a later one, they apply to the entities that have not changed since `at`.
 */
export async function readCachedRows(
  write: Write,
  cacheFile: string | undefined,
  at: number,
  salt: bigint,
): Promise<CachedRows | undefined> {
  const { state } = write;
  const { cacheKey, rowHashes } = (cacheFile && (await RowHashCache.readFile(cacheFile))) || {};
  if (!cacheKey || !rowHashes || cacheKey.commit !== state.edited || cacheKey.salt !== salt) return undefined;
  // West of UTC, a date may be stored up to a day later.
  const hasLaterRows = state.datedFiles.some(
    ({ until, timeZone = "UTC" }) => until + (timeZone === "UTC" ? 0 : DAY_MS) > cacheKey.at,
  );
  if (state.catalog.hasFeed || hasLaterRows) return undefined;
  if (cacheKey.at <= at) {
    const isAdjacent = cacheKey.at === state.snapshots.findLast((snapshot) => snapshot.at <= at)?.at;
    return isAdjacent
      ? { at: cacheKey.at, rowHashes, findEntity: (hash) => rowHashes.findEntity(hash) }
      : undefined;
  }
  const changedEntities = new Set(await listEntitiesBetween(write, at, MAX_TIME));
  return {
    at: cacheKey.at,
    rowHashes,
    findEntity(hash) {
      const entity = rowHashes.findEntity(hash);
      return entity === undefined || changedEntities.has(entity) ? undefined : entity;
    },
  };
}
