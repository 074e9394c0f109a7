import { readdirSync } from "node:fs";
import { expect } from "vitest";
import { RETRY_POLICY } from "#lib/connectors/retry.ts";
import { openTestApp } from "./app.ts";
import { listCommandRows, runTestCommand } from "./command.ts";

RETRY_POLICY.backoffMs = 1;

let appPromise;
let sourceCount = 0;

/** Creates CLI helpers for a new source of `kind`, in an app that a test file's sources share. */
export async function createSourceFixture(kind, defaultOptions, defaultEnv = {}) {
  appPromise ??= openTestApp();
  const app = await appPromise;
  const name = `${kind}${++sourceCount}`;
  const runCommand = async (args, env) => {
    const result = await runTestCommand(app, args, { env });
    expect(readdirSync(app.spoolDirectory)).toEqual([]);
    return result;
  };
  const source = {
    app,
    name,
    runCommand,
    tryAdd: (options = [], env = defaultEnv) =>
      runCommand(["source", "add", kind, name, ...defaultOptions, ...options], env),
    /** Adds the source, and fails the test unless that succeeds. */
    async connect(options, env) {
      const { code, stderr } = await source.tryAdd(options, env);
      expect(code, stderr).toBe(0);
      return source;
    },
    /** Runs `sync`, checks its exit code, and returns stderr. */
    async sync(expectedCode = 0, ...flags) {
      const { code, stderr } = await runCommand(["sync", name, ...flags]);
      expect(code, stderr).toBe(expectedCode);
      return stderr;
    },
    getRoster: async (...flags) =>
      Object.fromEntries(
        (await listCommandRows(app, "roster", name, ...flags)).map((row) => [row.entity_id, row.fields]),
      ),
    /** Lists the changes other than initial values, as `id field old→new`. */
    listChanges: async () =>
      (await listCommandRows(app, "history", name))
        .filter(({ kind: changeKind }) => changeKind !== "initial")
        .map((row) => `${row.entity_id} ${row.field_name} ${row.old_value}→${row.new_value}`),
  };
  return source;
}
