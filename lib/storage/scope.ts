/** The parameters that select which rows a statement reads. */
import { z } from "zod";
import { uncheckedArray } from "#lib/clickhouse/query.ts";

/** A collection's commits up to `watermark`, plus the reader's own uncommitted writes in `pending`. */
export const commitScope = z.object({
  collection: z.int(),
  watermark: z.int(),
  pending: uncheckedArray<number>(),
});
export type CommitScope = z.infer<typeof commitScope>;

/** The entity keys from `first` to `last`, limited to `entities` unless it is empty. */
export const entityRange = z.object({ first: z.int(), last: z.int(), entities: uncheckedArray<number>() });
export type EntityRange = z.infer<typeof entityRange>;

export const rangeScope = commitScope.extend(entityRange.shape);

export const ALL_ENTITIES: EntityRange = { first: 0, last: 2 ** 32 - 1, entities: [] };

/** The number of entity keys that safely fit one HTTP parameter. */
const MAX_KEYS_PER_RANGE = 4000;

/** Sorts entity keys, and splits them into ranges with explicit key lists. */
export function* chunkEntityKeys(keys: Iterable<number>): Generator<EntityRange> {
  const entities = [...keys].sort(compareNumbers);
  for (let start = 0; start < entities.length; start += MAX_KEYS_PER_RANGE) {
    const list = entities.slice(start, start + MAX_KEYS_PER_RANGE);
    yield { first: list[0] ?? 0, last: list.at(-1) ?? 0, entities: list };
  }
}

/** Combines both into one number, as statements do with `entity * 65536 + field`. */
export function toEntityFieldKey(entity: number, field: number): number {
  return entity * 65536 + field;
}

export const compareNumbers = (a: number, b: number): number => a - b;
