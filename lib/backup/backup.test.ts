import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { gunzipSync, gzipSync } from "node:zlib";
import { afterAll, expect, test } from "vitest";
import { z } from "zod";
import { commandLine } from "#lib/auth/viewer.ts";
import { listMigrations, listTables } from "#lib/clickhouse/migrate.ts";
import { createLog } from "#lib/log.ts";
import { rebuildModel } from "#lib/model/model.ts";
import { getSource, listSources } from "#lib/sources/registry.ts";
import { decryptSecrets } from "#lib/sources/secrets.ts";
import { addSource } from "#lib/sources/sources.ts";
import { DERIVED_TABLES } from "#lib/storage/housekeeping.ts";
import { createServerSettings, createTempDirectory, createTestSettings, openTestApp } from "#test/app.ts";
import { startClickHouse } from "#test/clickhouse.ts";
import {
  buildFeedBatch,
  buildSnapshotBatch,
  buildStatedValues,
  createTestCollection,
  job,
} from "#test/collection.ts";
import { listCommandRows, runTestCommand } from "#test/command.ts";
import { runWithFault } from "#test/faults/inject.ts";
import { sampleCases, timeout } from "#test/faults/sampling.ts";
import { writeBackup } from "./file.ts";

const server = await startClickHouse();
afterAll(() => server.stop());

const createTempPath = () => join(createTempDirectory(), "backup");
const SPECIAL_CHARACTERS = 'a"b\\c\n{"table":"x"}\t😀\u2028\0é';
const buildSnapshot = (number, title) =>
  buildSnapshotBatch(
    `2024-0${number}-01`,
    [
      { id: "e1", title },
      { id: SPECIAL_CHARACTERS, title: SPECIAL_CHARACTERS },
      { id: "gone", title: "x" },
    ],
    ["title"],
  );

const original = await openTestApp();
const staff = await createTestCollection(original, "staff");
await staff.ingest(buildSnapshot(1, "Clerk"), buildSnapshot(3, "Chief"), buildSnapshot(2, "Lead"));
await staff.ingest(
  buildFeedBatch([], { statedValues: [[buildStatedValues("e1", [["title", "1965-01-01", "Born", "Ann"]])]] }),
);
await runTestCommand(original, ["erase", "staff", "gone", "--yes"]);
await addSource(original, commandLine, {
  name: "api",
  kind: "files",
  config: {},
  secrets: { token: "hunter2" },
  collections: [],
});
const file = createTempPath();
await runTestCommand(original, ["backup", file, "--unencrypted"]);

const listHistory = (app) => listCommandRows(app, "history", "staff");
const readLines = (path) => gunzipSync(readFileSync(path)).toString().split("\n");

async function readTable(app, table) {
  const rows = { file: "backup/rows", params: z.object({ table: z.string() }) };
  return (await text(app.db.stream(rows, { table }, "JSONCompactEachRow"))).split("\n").sort();
}

test("restores every row, credential and erasure from embedded to a server and back", async () => {
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(readdirSync(dirname(file))).toEqual(["backup"]);
  expect(readLines(file).join()).not.toContain("hunter2");

  const onServer = await openTestApp({ settings: createServerSettings(server.url) });
  expect(await runTestCommand(onServer, ["restore", file])).toMatchObject({
    code: 0,
    stderr: expect.not.stringContaining("key"),
  });
  const tables = await server.queryRows(
    "SELECT * FROM system.tables WHERE database = currentDatabase() AND engine != 'View'",
    onServer.settings.database.name,
  );
  const saved = readLines(file).flatMap((line) => /^\{"table":"(\w+)"/.exec(line)?.[1] ?? []);
  expect(tables.map(({ name }) => name).sort()).toEqual(
    [...saved, ...DERIVED_TABLES, "migrations", "owners"].sort(),
  );
  const unsynced = tables.filter(
    ({ engine_full }) => !/fsync_after_insert = 1.*fsync_part_directory = 1/.test(engine_full),
  );
  expect(unsynced.map(({ name }) => name)).toEqual(["owners"]);

  const second = createTempPath();
  await runTestCommand(onServer, ["backup", second, "--unencrypted"]);
  await onServer.close();
  const restored = await openTestApp();
  expect((await runTestCommand(restored, ["restore", second])).code).toBe(0);

  // The excluded tables are changed by a backup, a merge or a rebuild.
  for (const table of listTables(listMigrations()).filter(
    (name) => !["audit", "documents", "runs", "commits", ...DERIVED_TABLES].includes(name),
  ))
    expect(await readTable(restored, table), table).toEqual(await readTable(original, table));
  const getIngestState = async (app) => ({
    ...(await app.getCollection(staff.collection.id).getState()),
    head: 0,
    model: 0,
    modelCommits: [],
  });
  expect(await getIngestState(restored)).toEqual(await getIngestState(original));
  expect(await restored.runs.list()).toEqual(await original.runs.list());
  expect(await readTable(restored, "audit")).toEqual(
    expect.arrayContaining(await readTable(original, "audit")),
  );
  expect(await listHistory(restored)).toEqual(await listHistory(original));
  expect(await decryptSecrets(restored, getSource(restored, "api").secrets)).toEqual({ token: "hunter2" });

  const csv = join(createTempDirectory(), "staff-2024-05-01.csv");
  writeFileSync(csv, "id,title\ne1,Owner\ngone,back\n");
  expect((await runTestCommand(restored, ["import", csv, "--source", "staff", "--id", "id"])).code).toBe(0);
  expect((await listCommandRows(restored, "roster", "staff")).map((row) => row.entity_id)).toEqual(["e1"]);
});

test("an encrypted backup restores from the file and passphrase alone, and is refused without the passphrase", async () => {
  const source = await openTestApp({ settings: { ...createTestSettings(), secretKey: "ab".repeat(32) } });
  await addSource(source, commandLine, {
    name: "api",
    kind: "files",
    config: {},
    secrets: { token: "hunter2" },
    collections: [],
  });
  const path = createTempPath();
  const withPassphrase = (passphrase) => ({ env: { FIELDTRAIL_BACKUP_PASSPHRASE: passphrase } });
  expect((await runTestCommand(source, ["backup", path], withPassphrase("right"))).code).toBe(0);
  expect(readFileSync(path, "latin1")).toMatch(/^age-encryption.org\/v1\n-> scrypt /);

  const target = await openTestApp();
  expect(await runTestCommand(target, ["restore", path])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("FIELDTRAIL_BACKUP_PASSPHRASE"),
  });
  expect(await runTestCommand(target, ["restore", path], withPassphrase("wrong"))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("passphrase is wrong"),
  });
  expect((await runTestCommand(target, ["restore", path], withPassphrase("right"))).code).toBe(0);
  expect(await decryptSecrets(target, getSource(target, "api").secrets)).toEqual({ token: "hunter2" });
});

test("discards cached collection state after a restore", async () => {
  const app = await openTestApp();
  for (let round = 0; round < 2; round++) {
    expect((await runTestCommand(app, ["restore", file])).code).toBe(0);
    expect(await listHistory(app)).toEqual(await listHistory(original));
    for (const name of ["staff", "api"]) await runTestCommand(app, ["source", "remove", name, "--yes"]);
  }
});

test("refuses to overwrite an existing backup file or existing data", async () => {
  const before = readFileSync(file);
  expect(await runTestCommand(original, ["backup", file, "--unencrypted"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--overwrite"),
  });
  expect(readFileSync(file).equals(before)).toBe(true);
  expect(await runTestCommand(original, ["restore", file])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("already holds data"),
  });
  expect(
    await runTestCommand(original, ["backup", join(createTempPath(), "below"), "--unencrypted"]),
  ).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("ENOENT"),
  });
});

test("rejects a damaged, foreign or newer file before any write, and reports a missing key", async () => {
  const app = await openTestApp();
  const bytes = readFileSync(file);
  const lines = readLines(file);
  const newer = createTempPath();
  const header = JSON.parse(lines[0]);
  await writeBackup({ path: newer }, (append) =>
    append({ ...header, format: [...header.format, "9999-later"] }),
  );
  const cases = [
    [bytes.subarray(0, -20), "damaged"],
    [Buffer.from(bytes).fill(7, 900, 901), "damaged"],
    [gzipSync(lines.join("\n").replace("Clerk", "Clark")), "damaged"],
    [gzipSync(`${lines.slice(0, -2).join("\n")}\n`), "damaged"],
    [gzipSync(""), "not a Fieldtrail backup"],
    ["id,title\n", "not a Fieldtrail backup"],
    [readFileSync(newer), "newer Fieldtrail"],
  ];
  for (const [content, message] of cases) {
    const path = createTempPath();
    writeFileSync(path, content);
    const { result, statements } = await runWithFault(app.db, {}, () =>
      runTestCommand(app, ["restore", path]),
    );
    expect(result.code).not.toBe(0);
    expect(result.stderr).toContain(message);
    expect(statements.filter(({ writes }) => writes)).toEqual([]);
  }

  const keyless = createTempPath();
  await runTestCommand(original, ["backup", keyless, "--without-key", "--unencrypted"]);
  expect(readLines(keyless)[0]).not.toContain(header.key);
  expect(await runTestCommand(app, ["restore", keyless])).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("FIELDTRAIL_SECRET_KEY"),
  });
});

test("restores all or nothing when any statement fails, and succeeds on retry", {
  timeout,
}, async () => {
  const log = createLog("silent");
  const first = await openTestApp();
  const { statements } = await runWithFault(first.db, {}, () => runTestCommand(first, ["restore", file]));
  const lastLoad = statements.findIndex(({ name }) => name === "insert into versions");
  const faults = statements.map((_, at) => ({ at, applied: true, persistent: at % 2 === 0 }));
  for (const fault of [{ at: lastLoad, persistent: true }, ...sampleCases(faults, 1, "restore")]) {
    let app = await openTestApp({ log });
    await runWithFault(app.db, fault, () => runTestCommand(app, ["restore", file]));
    if (fault.persistent || app.db.writeRevoked.aborted) {
      await app.close();
      app = await openTestApp({ settings: app.settings, log });
    }
    if (listSources(app).length === 0)
      expect((await runTestCommand(app, ["restore", file])).code, `${fault.at}`).toBe(0);
    expect(await listHistory(app), `${fault.at}`).toEqual(await listHistory(original));
    await app.close();
  }
});

test("backs up a consistent state during imports and a rebuild, and leaves no file on failure", async () => {
  const before = await listHistory(original);
  const { stream } = original.db;
  let rebuilt;
  original.db.stream = async function* (statement, params, format) {
    if (params.table === "entities") {
      await staff.ingest(buildSnapshot(4, "Later"), { ...buildSnapshot(2, "Replaced"), replace: true });
      const { generation } = (await staff.collection.getState()).model;
      rebuilt = rebuildModel(staff.collection, job).then(() =>
        staff.collection.generations.dropStaleGenerations(0),
      );
      await expect
        .poll(async () => (await staff.collection.getState()).model.generation, { timeout: 60_000 })
        .not.toBe(generation);
    }
    yield* stream(statement, params, format);
  };
  const during = createTempPath();
  expect((await runTestCommand(original, ["backup", during, "--unencrypted"])).code).toBe(0);
  await rebuilt;

  original.db.stream = (statement, params, format) =>
    stream(statement, params.table === "versions" ? { table: "none" } : params, format);
  const failed = createTempPath();
  expect((await runTestCommand(original, ["backup", failed, "--unencrypted"])).code).toBe(1);
  expect(existsSync(failed) || existsSync(`${failed}.partial`)).toBe(false);
  original.db.stream = stream;

  const app = await openTestApp();
  await runTestCommand(app, ["restore", during]);
  expect(await listHistory(original)).not.toEqual(before);
  expect(await listHistory(app)).toEqual(before);
  expect((await runTestCommand(app, ["verify"])).code).toBe(0);
});
