/** The invariants that must hold after a fault. */
import { expect } from "vitest";
import { createModelUpdateTask } from "#lib/jobs/model-update.ts";
import { listSources } from "#lib/sources/registry.ts";
import { listCommandRows, runTestCommand } from "../command.ts";
import { runTask } from "./tasks.ts";

const START_TIME = new Date().toISOString();

/** Runs a command, or with the arguments `task NAME [SOURCE]` a periodic task or an action. */
export function runScenarioCommand(app, args, env = {}) {
  return args[0] === "task" ? runTask(app, args.slice(1)) : runTestCommand(app, args, { env });
}

export async function runSuccessfully(app, args, env = {}) {
  const { code, stderr } = await runScenarioCommand(app, args, env);
  expect(code, stderr).toBe(0);
}

const hasSource = (app, name) => listSources(app).some((source) => source.name === name);

/** Returns all listings of a source and the scenario's own state, without the times that come from the local clock. */
export async function readState(app, scenario, name) {
  if (!hasSource(app, name)) return "";
  const listings = await Promise.all(
    ["history", "movements", "roster"].map((what) => listCommandRows(app, what, name)),
  );
  return [...listings.flat(), ...((await scenario.readRows?.(app, name)) ?? [])]
    .map((row) => ({
      ...row,
      recorded_at: undefined,
      ...(row.changed_at >= START_TIME && { changed_at: "now" }),
    }))
    .map((row) => JSON.stringify(row))
    .join("\n");
}

/** Runs a scenario through `run` without a fault, and returns the two states that a reader may see. */
export async function runWithoutFault(app, scenario, name, run = (args) => runSuccessfully(app, args)) {
  await scenario.prepare(app, name);
  const before = await readState(app, scenario, name);
  await run(scenario.args(name));
  return toExpectedStates(scenario, before, await readState(app, scenario, name));
}

export function toExpectedStates({ title }, before, after) {
  expect(before === after, `whether "${title}" leaves history as it was`).toBe(title === "rebuild");
  return { before, after };
}

/**
 * Checks the state after a fault, repeats the command, and checks that the result equals a run without a
 * fault.
 */
export async function expectRecovery(app, scenario, name, { before, after }, { acknowledged, fault }) {
  if (scenario.awaitsModelUpdate && !acknowledged) await createModelUpdateTask(app).run();
  const actual = await readState(app, scenario, name);
  const state = actual === after ? "after" : actual === before ? "before" : "between";
  if (state === "between" && scenario.checkpoints && !acknowledged)
    expect(after.split("\n"), fault).toEqual(expect.arrayContaining(actual.split("\n")));
  else
    expect(acknowledged && !scenario.logsFailures ? ["after"] : ["before", "after"], fault).toContain(state);

  const { code, stderr } = await runScenarioCommand(app, scenario.args(name));
  // A command that already succeeded is rejected on the retry.
  const wasAlreadyDone =
    code === 2 &&
    /No snapshot is loaded|Nothing that run|already merged|is not merged|already a user|There is no (source|user|token)|already holds data|already open|no longer (open|held)|was not erased|was used|not your current password/.test(
      stderr,
    );
  expect(code === 0 || wasAlreadyDone, `${fault}: the rerun said ${stderr}`).toBe(true);
  expect(
    (await readState(app, scenario, name)) === after,
    `${fault}: whether the rerun gave the same history`,
  ).toBe(true);
  if (hasSource(app, name)) expect((await runTestCommand(app, ["verify", name])).code, fault).toBe(0);
  return state;
}
