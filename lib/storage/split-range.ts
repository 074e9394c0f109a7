import { z } from "zod";
import type { SqlClient } from "#lib/clickhouse/database.ts";
import { defineQuery } from "#lib/clickhouse/query.ts";
import { getMaxEntityKey } from "./entities.ts";
import { type EntityRange, entityRange } from "./scope.ts";

const ranges = defineQuery("model/ranges", {
  params: entityRange.extend({ collection: z.int(), budget: z.int() }),
  row: z.object({ first: z.int(), last: z.int(), cells: z.int() }),
});

/** A range of this many cells uses about 50 MiB in the engine, and amortizes a statement's start-up cost. */
export const RANGE_CELLS = 250_000;
/** The keys that one statement measures. It needs about 100 bytes for each. */
export const KEYS_PER_STATEMENT = 2 ** 17;

export interface SizedRange extends EntityRange {
  cells: number;
}

/** Splits a range into ranges of about `budget` cells, which bounds the memory needed to read each. */
export async function splitRange(
  db: SqlClient,
  collection: number,
  range: EntityRange,
  budget: number = RANGE_CELLS,
): Promise<SizedRange[]> {
  const isWide = range.entities.length === 0 && range.last - range.first > KEYS_PER_STATEMENT;
  const maxKey = isWide ? Math.min(range.last, await getMaxEntityKey(db, collection)) : 0;
  const pages = [];
  for (let { first } = range, last = -1; last < range.last; first = last + 1) {
    last = first + KEYS_PER_STATEMENT > maxKey ? range.last : first + KEYS_PER_STATEMENT - 1;
    pages.push(await db.select(ranges, { collection, budget, ...range, first, last }));
  }
  return pages.flat().map((subrange) => ({
    ...subrange,
    entities: range.entities.filter((entity) => entity >= subrange.first && entity <= subrange.last),
  }));
}
