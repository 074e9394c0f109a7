/** Runs scenarios as processes on the embedded engine, each on a copy of a prepared data directory. */
import { cpSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import pLimit from "p-limit";
import { expect } from "vitest";
import { createLog } from "#lib/log.ts";
import { openApp } from "#lib/server/app-context.ts";
import { readSettings } from "#lib/settings.ts";
import { createTempDirectory } from "../app.ts";
import { BIN } from "../process.ts";
import { expectRecovery, readState, runSuccessfully, toExpectedStates } from "./recovery.ts";
import { SCENARIOS } from "./scenarios.ts";

export const EMBEDDED = { CLICKHOUSE_URL: "" };
const engineLock = pLimit(1);

export function getProgram([command]) {
  return command === "task" ? join(import.meta.dirname, "tasks.ts") : BIN;
}

/** Opens a data directory as the next command would. */
function withOpenApp(dataDirectory, work) {
  return engineLock(async () => {
    const app = await openApp(readSettings({ FIELDTRAIL_DATA: dataDirectory }), {
      log: createLog("silent"),
    });
    return work(app).finally(() => app.close());
  });
}

const [firstImport, { prepare: importInitialFiles }] = SCENARIOS;
const backup = join(createTempDirectory(), "backup");

/** With `startsEmpty`, the process starts without a data directory. */
export const PROCESS_SCENARIOS = [
  ...SCENARIOS,
  { ...firstImport, title: "migration", startsEmpty: true },
  {
    title: "restore",
    isRun: false,
    args: () => ["restore", backup],
    async prepare(app, name) {
      await importInitialFiles(app, name);
      await runSuccessfully(app, ["backup", backup, "--unencrypted"]);
      await runSuccessfully(app, ["source", "remove", name, "--yes"]);
    },
  },
];

/** Prepares a scenario. `run(dataDirectory, args)` must run its command without a fault. */
export async function prepareScenario(scenario, run) {
  const name = `p${PROCESS_SCENARIOS.indexOf(scenario)}`;
  const template = join(createTempDirectory(), "data");
  const { before, earlierRuns } = await withOpenApp(template, async (app) => {
    await scenario.prepare(app, name);
    return { before: await readState(app, scenario, name), earlierRuns: (await app.runs.list()).length };
  });
  if (scenario.startsEmpty) rmSync(template, { recursive: true });
  const args = scenario.args(name);
  const copyTemplate = () => {
    const dataDirectory = join(createTempDirectory(), "data");
    if (existsSync(template)) cpSync(template, dataDirectory, { recursive: true, verbatimSymlinks: true });
    return dataDirectory;
  };
  const reference = copyTemplate();
  await run(reference, args);
  const states = toExpectedStates(
    scenario,
    before,
    await withOpenApp(reference, (app) => readState(app, scenario, name)),
  );

  /** Returns the state after the fault, and the status of the run if one was recorded. */
  const checkRecovery = (dataDirectory, outcome) =>
    withOpenApp(dataDirectory, async (app) => {
      const runs = await app.runs.list();
      const status = scenario.isRun !== false && runs.length > earlierRuns ? runs[0].status : undefined;
      const acknowledged = outcome.acknowledged || status === "done";
      const state = await expectRecovery(app, scenario, name, states, { ...outcome, acknowledged });
      // Every change must have a recorded run.
      if (state === "after" && before !== states.after && scenario.isRun !== false)
        expect(status, outcome.fault).toBeDefined();
      return { state, status };
    }).finally(() => rmSync(dataDirectory, { recursive: true, force: true }));
  return { args, copyTemplate, checkRecovery };
}
