// Runs one of the dashboard's periodic tasks or actions once. As a program: node tasks.ts task NAME [SOURCE].

import { join } from "node:path";
import { createBackupTask } from "#lib/backup/schedule.ts";
import { createRetentionTask } from "#lib/erasure/retention.ts";
import { isExpectedError } from "#lib/errors.ts";
import { openApp } from "#lib/server/app-context.ts";
import { readSettings } from "#lib/settings.ts";
import { ACTIONS } from "./actions.ts";

const TASKS = {
  ...ACTIONS,
  backup: (app) =>
    createBackupTask({ ...app, settings: { ...app.settings, backup: getBackupSettings(app) } }).run(),
  retention: (app) => createRetentionTask(app).run(),
};

export function getBackupSettings({ settings }) {
  const directory = join(settings.dataDirectory, "backups");
  return { ...settings.backup, directory, passphrase: "a passphrase", retainedCount: 1 };
}

/** Returns an exit code and messages, as a command does. */
export async function runTask(app, [name, source]) {
  const failures = [];
  let failureCode = 1;
  app.runs.onFinished((run) => {
    if (!["done", "held"].includes(run.status))
      failures.push(run.status, ...run.failures.map(({ message }) => message));
    if (run.failures.some(({ code }) => code === "not-found")) failureCode = 2;
  });
  await TASKS[name](app, source).catch((error) => {
    failures.push(error.message);
    if (isExpectedError(error, "input")) failureCode = 2;
  });
  return failures.length > 0 ? { code: failureCode, stderr: failures.join("\n") } : { code: 0, stderr: "" };
}

if (import.meta.main) {
  const opening = openApp(readSettings(process.env));
  process.once("SIGTERM", async () => (await opening).runs.close());
  const app = await opening;
  const { code, stderr } = await runTask(app, process.argv.slice(3));
  process.stderr.write(`${stderr}\n`);
  await app.close();
  process.exitCode = code;
}
