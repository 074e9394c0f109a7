import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createClient } from "@clickhouse/client";
import { afterAll } from "vitest";
import { connectEmbedded } from "#lib/clickhouse/embedded.ts";
import { openApp } from "#lib/server/app-context.ts";
import { readSettings } from "#lib/settings.ts";

const root = mkdtempSync(join(tmpdir(), "fieldtrail-test-"));
const opened = [];

afterAll(async () => {
  for (const app of opened) await app.close();
  rmSync(root, { recursive: true, force: true });
});

/** Creates an empty directory that is deleted when the test file ends. */
export function createTempDirectory() {
  return mkdtempSync(join(root, "scratch-"));
}

/** Settings for an empty database: on the server in CLICKHOUSE_URL, else embedded. */
export function createTestSettings() {
  const settings = readSettings({ ...process.env, FIELDTRAIL_DATA: createTempDirectory() });
  // A process can open only one embedded directory, so its apps use different database names.
  const name = `test_${crypto.randomUUID().replaceAll("-", "")}`;
  return { ...settings, database: { ...settings.database, directory: join(root, "clickhouse"), name } };
}

/** Settings for an empty database on the server at `url`, with a new data directory. */
export function createServerSettings(url, database = {}) {
  const settings = readSettings({ FIELDTRAIL_DATA: createTempDirectory(), CLICKHOUSE_URL: url });
  return {
    ...settings,
    database: { ...settings.database, name: createTestSettings().database.name, ...database },
  };
}

/** Opens an app that is closed when the test file ends. Pass another app's `settings` to reopen its data. */
export async function openTestApp({ settings = createTestSettings(), ...options } = {}) {
  const app = await openApp(settings, options);
  opened.push(app);
  return app;
}

/** Runs a statement on an app's database through a separate connection. */
export async function executeDirectly({ settings: { database } }, query) {
  const { url, name } = database;
  const client = url ? createClient({ url, database: name }) : await connectEmbedded(database);
  await client.command({ query });
  await client.close();
}
