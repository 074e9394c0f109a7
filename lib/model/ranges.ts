import { availableParallelism } from "node:os";
import type { SqlClient } from "#lib/clickhouse/database.ts";
import { isOutOfMemory } from "#lib/clickhouse/errors.ts";
import type { Job } from "#lib/storage/collection.ts";
import { ALL_ENTITIES } from "#lib/storage/scope.ts";
import { RANGE_CELLS, type SizedRange, splitRange } from "#lib/storage/split-range.ts";

/**
 * Each range runs on one thread. A higher limit would be faster on a large machine, but would use more
 * memory.
 */
const RANGE_CONCURRENCY = Math.min(2, availableParallelism());

/** Below this many cells, planning a second statement costs more than parallelism saves. */
const MIN_PARALLEL_CELLS = 50_000;

/**
 * Splits `items` into consecutive partitions of equal cell count, each at most about `budget`. The partition
 * count is a multiple of the concurrency, so that no thread idles at the end.
 */
export function partitionByCells<Item extends { cells: number }>(
  items: readonly Item[],
  budget: number,
): { members: Item[]; cells: number }[] {
  const total = sumCells(items);
  const partitionCount =
    total > Math.min(budget, MIN_PARALLEL_CELLS)
      ? RANGE_CONCURRENCY * Math.ceil(total / budget / RANGE_CONCURRENCY)
      : 1;
  const partitions = Array.from({ length: partitionCount }, (): Item[] => []);
  let start = 0;
  for (const item of items) {
    partitions[Math.floor((start * partitionCount) / total)]?.push(item);
    start += item.cells;
  }
  return partitions
    .filter((members) => members.length > 0)
    .map((members) => ({ members, cells: sumCells(members) }));
}

export function sumCells(items: readonly { cells: number }[]): number {
  return items.reduce((sum, { cells }) => sum + cells, 0);
}

/** Splits all entities of a collection into ranges of equal cell count. */
export async function listEntityRanges(
  db: SqlClient,
  collection: number,
  budget: number = RANGE_CELLS,
): Promise<SizedRange[]> {
  const slices = await splitRange(db, collection, ALL_ENTITIES, Math.ceil(budget / 50));
  return partitionByCells(slices, budget).map(({ members, cells }) => ({
    first: members[0]?.first ?? 0,
    last: members.at(-1)?.last ?? 0,
    entities: [],
    cells,
  }));
}

/**
 * Runs `work` on each range with limited concurrency. After a failure no further range starts, and the
 * running ones are awaited.
 */
export async function forEachRange<Range extends { cells: number }>(
  job: Job,
  label: string,
  ranges: readonly Range[],
  work: (range: Range) => Promise<void>,
): Promise<void> {
  const remaining = ranges.toReversed();
  const total = sumCells(ranges);
  let done = 0;
  const runWorker = async (): Promise<void> => {
    try {
      for (let range = remaining.pop(); range; range = remaining.pop()) {
        job.signal.throwIfAborted();
        job.reportProgress({ label, done, total });
        await work(range);
        done += range.cells;
      }
    } finally {
      remaining.length = 0;
    }
  };
  await settleAll(Array.from({ length: RANGE_CONCURRENCY }, runWorker));
}

/** Like `Promise.all`, but rejects only after every promise has settled, so that no write outlives a failure. */
export async function settleAll(promises: readonly Promise<void>[]): Promise<void> {
  for (const result of await Promise.allSettled(promises))
    if (result.status === "rejected") throw result.reason;
}

const MIN_CELL_BUDGET = 2000;

/**
 * Runs `attempt` with a cell budget per range, and retries with a smaller budget if the engine runs out of
 * memory.
 */
export async function retryWithSmallerRanges<T>(attempt: (budget: number) => Promise<T>): Promise<T> {
  for (let budget = RANGE_CELLS; ; budget = Math.floor(budget / 4)) {
    try {
      return await attempt(budget);
    } catch (error) {
      if (!isOutOfMemory(error) || budget < MIN_CELL_BUDGET) throw error;
    }
  }
}
