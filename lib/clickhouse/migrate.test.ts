import { expect, test } from "vitest";
import { z } from "zod";
import { createTestSettings, openTestApp } from "#test/app.ts";
import { runWithFault } from "#test/faults/inject.ts";
import { sampleCases, timeout } from "#test/faults/sampling.ts";
import { openDatabase } from "./database.ts";
import { listMigrations, listTables, migrate } from "./migrate.ts";

test("rejects data with a newer format, naming both versions", async () => {
  const app = await openTestApp();
  await app.db.interactive.insert({ name: "migrations", columns: ["name"] }, [["9999-later"]]);
  await app.close();
  const { length } = listMigrations();
  await expect(openTestApp({ settings: app.settings })).rejects.toThrow(
    `newer Fieldtrail: its format is version ${length + 1}, and this one reads up to ${length}`,
  );
});

test("completes a migration on retry after any statement fails", { timeout }, async () => {
  const tables = listTables(listMigrations());
  const existing = { file: "backup/tables", params: z.looseObject({}), row: z.object({ table: z.string() }) };
  const faults = Array.from({ length: 4 + listMigrations().length }, (_, at) => ({ at, applied: true }));
  for (const fault of sampleCases(faults, 2, "migration")) {
    const db = await openDatabase(createTestSettings().database);
    await expect(runWithFault(db, fault, () => migrate(db.interactive))).rejects.toThrow(
      "could not be reached",
    );
    await migrate(db.interactive);
    expect((await db.interactive.select(existing, { tables })).map(({ table }) => table)).toEqual(
      tables.toSorted(),
    );
    await db.close();
  }
});

test("keeps a document unchanged when its write is applied but reported as failed", async () => {
  const kind = { name: "note", schema: z.string() };
  const app = await openTestApp();
  await app.metadata.put(kind, "a", "kept");
  await expect(
    runWithFault(app.db, { at: 0, applied: true }, () => app.metadata.delete(kind, "a")),
  ).rejects.toThrow();
  await app.close();
  expect((await openTestApp({ settings: app.settings })).metadata.get(kind, "a")).toBe("kept");
});
