/**
 * A merge may create a record with a new id and copy the merged records' history to it. If the collection has
 * that history under the old ids, the new record must start at the merge, or it would be counted twice.
 */
import type { ObjectSync } from "./object-sync.ts";
import type { RecordState } from "./record-states.ts";
import { compareIds } from "./records.ts";

/**
 * Moves the creation time and earlier stated values of such a record to the time of its merge. Call it just
 * before `recordStates` are committed, when every earlier read is either committed or among them.
 */
export async function startRecordsAtMerge(
  sync: ObjectSync,
  recordStates: ReadonlyMap<string, RecordState>,
): Promise<void> {
  const survivors = [...recordStates.values()].filter(({ merges }) => merges?.size);
  if (survivors.length === 0) return;
  const storedTimes = await sync.context.getFirstListedTimes(
    survivors.flatMap(({ id, merges = [] }) => [id, ...[...merges.values()].flat()]),
  );
  const getListedAt = (id: string) => storedTimes.get(id) ?? recordStates.get(id)?.createdAt;
  const isBackfilling = sync.getCursors().backfill.completed === undefined;
  for (const survivor of survivors) {
    const storedAt = storedTimes.get(survivor.id);
    const start =
      storedAt === undefined
        ? findCopyingMergeTime(survivor, getListedAt, isBackfilling)
        : getStoredMergeTime(survivor, storedAt);
    if (start === undefined) continue;
    survivor.createdAt = start;
    survivor.stated = survivor.stated.map((stated) =>
      stated.effectiveAt < start
        ? { column: stated.column, value: stated.value, effectiveAt: start }
        : stated,
    );
  }
}

/**
 * Chunks are read concurrently, so a record's last live read can follow the commit that merged it away, and
 * would list it again. Drops such reads, and adds the merged-away ids of `recordStates` to `mergedAwayIds`.
 */
export function dropStaleReads(recordStates: Map<string, RecordState>, mergedAwayIds: Set<string>): void {
  for (const { id, removal } of recordStates.values()) {
    if (removal?.mergedInto) mergedAwayIds.add(id);
    else if (mergedAwayIds.has(id)) recordStates.delete(id);
  }
}

/** The first read determines the start. Later reads return the copied history again. */
function getStoredMergeTime(
  { createdAt = Infinity, merges }: RecordState,
  storedAt: number,
): number | undefined {
  return storedAt > createdAt || merges?.has(storedAt) ? storedAt : undefined;
}

function findCopyingMergeTime(
  { id, createdAt = Infinity, stated, merges = new Map<number, string[]>() }: RecordState,
  getListedAt: (id: string) => number | undefined,
  isBackfilling: boolean,
): number | undefined {
  const earliest = stated.reduce((at, { effectiveAt }) => Math.min(at, effectiveAt), createdAt);
  const mergeTimes = [...merges].flatMap(([mergedAt, mergedIds]) => {
    const listedTimes = mergedIds.flatMap((mergedId) => getListedAt(mergedId) ?? []);
    // A merge has two inputs, so a record that lists both is new. A copy is as old as its original.
    if (mergedIds.length < 2 || !listedTimes.some((listedAt) => listedAt >= earliest)) return [];
    if (!isBackfilling || listedTimes.length >= 2) return mergedAt;
    // During the backfill, an unread record may be an old one, or the only trace of the unread input. It is a
    // duplicate only if it has a new id and the creation time of the input that was read.
    const hasNewId = mergedIds.every((mergedId) => compareIds(id, mergedId) > 0);
    return hasNewId && listedTimes.includes(createdAt) ? mergedAt : [];
  });
  return mergeTimes.length > 0 ? Math.max(...mergeTimes) : undefined;
}
