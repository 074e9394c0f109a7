/**
 * The engine merges a rebuild's parts in the background, which takes as much work as deriving them. Deferring merges
 * until all parts are written halves the duration on two cores. No result depends on it, so a server may reject it.
 */
import { z } from "zod";
import type { SqlClient } from "#lib/clickhouse/database.ts";
import { defineStatement } from "#lib/clickhouse/query.ts";

const TABLES = ["changes", "assignments"] as const;

async function alterTables(db: SqlClient, file: "model/defer-merges" | "model/resume-merges"): Promise<void> {
  const statement = defineStatement(file, z.object({ table: z.enum(TABLES) }));
  for (const table of TABLES) await db.execute(statement, { table }).catch(() => undefined);
}

/** Fewer parts are not merged yet anyway, and more would slow down inserts. */
const [MIN_PART_COUNT, MAX_PART_COUNT] = [5, 300];

export async function withDeferredMerges<T>(
  db: SqlClient,
  partCount: number,
  write: () => Promise<T>,
): Promise<T> {
  if (partCount < MIN_PART_COUNT || partCount > MAX_PART_COUNT) return write();
  await alterTables(db, "model/defer-merges");
  return write().finally(() => resumeMerges(db));
}

/** Also called at start-up, in case a crash interrupted a rebuild. */
export function resumeMerges(db: SqlClient): Promise<void> {
  return alterTables(db, "model/resume-merges");
}
