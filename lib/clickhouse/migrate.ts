import { z } from "zod";
import { FieldtrailError } from "#lib/errors.ts";
import type { SqlClient, Table } from "./database.ts";
import { defineQuery, defineStatement, noParams } from "./query.ts";
import { getSqlText, listSqlFiles } from "./sql-files.ts";

const hasMigrations = defineQuery("store/has-migrations", {
  params: noParams,
  row: z.object({ result: z.int() }),
});
const createMigrations = defineStatement("store/create-migrations", noParams);
const appliedMigrations = defineQuery("store/applied-migrations", {
  params: noParams,
  row: z.object({ name: z.string() }),
});
const dropTable = defineStatement("store/drop-table", z.object({ table: z.string() }));
const migrations: Table<[string]> = { name: "migrations", columns: ["name"] };

/**
 * A reload is recorded in the `migrations` table, which every start-up reads, as `refill/ID` and
 * `refill/ID/ended`.
 */
const RELOAD_PREFIX = "refill/";

/** Lists the files in `sql/migrations`. Their count is the format version that this program writes. */
export function listMigrations(): string[] {
  return listSqlFiles("migrations");
}

/**
 * Lists the tables that these migrations create. Other tables in the database are never copied or dropped.
 */
export function listTables(names: readonly string[]): string[] {
  const created = names.flatMap(
    (name) => /^CREATE TABLE IF NOT EXISTS (\w+)/.exec(readMigration(name))?.[1] ?? [],
  );
  return [...new Set(created)];
}

export function requireKnownFormat(applied: readonly string[], subject: string): void {
  const known = listMigrations();
  if (applied.every((name) => known.includes(name))) return;
  throw new FieldtrailError(
    "database",
    `${subject} was written by a newer Fieldtrail: its format is version ${applied.length}, and this one reads up to ${known.length}. Upgrade Fieldtrail to open it.`,
  );
}

/** Applies the missing migrations, each of which is idempotent. Rolls back an interrupted reload. */
export async function migrate(db: SqlClient): Promise<{ rolledBackReload: boolean }> {
  if (!(await db.select(hasMigrations, {}))[0]?.result) await db.execute(createMigrations, {});
  const recorded = (await db.select(appliedMigrations, {})).map(({ name }) => name);
  const applied = recorded.filter((name) => !name.startsWith(RELOAD_PREFIX));
  requireKnownFormat(applied, "This data");
  const interrupted = recorded.filter(
    (name) =>
      name.startsWith(RELOAD_PREFIX) && !name.endsWith("/ended") && !recorded.includes(`${name}/ended`),
  );
  for (const reloadTables of interrupted) await rollBackReload(db, reloadTables);
  const missing = listMigrations().filter((known) => !applied.includes(known));
  await applyMigrations(db, missing);
  await db.insert(
    migrations,
    missing.map((name) => [name] as [string]),
  );
  return { rolledBackReload: interrupted.length > 0 };
}

/**
 * Recreates every table at schema `format`, calls `fill`, applies the later migrations, and calls `finish`.
 * On failure the tables are emptied. If that fails too, `onRollbackFailure` is called and the next start-up
 * empties them.
 */
export async function reloadTables(
  db: SqlClient,
  format: readonly string[],
  {
    fill,
    finish,
    onRollbackFailure,
  }: { fill(): Promise<void>; finish(): Promise<void>; onRollbackFailure(): void },
): Promise<void> {
  const name = `${RELOAD_PREFIX}${crypto.randomUUID()}`;
  try {
    await db.insert(migrations, [[name]]);
    await recreateTables(db, format);
    await fill();
    await applyMigrations(
      db,
      listMigrations().filter((known) => !format.includes(known)),
    );
    await finish();
  } catch (error) {
    await rollBackReload(db, name).catch(onRollbackFailure);
    throw error;
  }
  // If this insert fails, it is unknown whether the next start-up will roll the reload back.
  await db.insert(migrations, [[`${name}/ended`]]).catch((error: unknown) => {
    onRollbackFailure();
    throw error;
  });
}

async function rollBackReload(db: SqlClient, name: string): Promise<void> {
  await recreateTables(db, listMigrations());
  await db.insert(migrations, [[`${name}/ended`]]);
}

async function recreateTables(db: SqlClient, format: readonly string[]): Promise<void> {
  for (const table of listTables(listMigrations())) await db.execute(dropTable, { table });
  await applyMigrations(db, format);
}

async function applyMigrations(db: SqlClient, names: readonly string[]): Promise<void> {
  for (const name of names) await db.execute(defineStatement(`migrations/${name}`, noParams), {});
}

function readMigration(migration: string): string {
  return getSqlText(`migrations/${migration}`);
}
