/** A worker process that runs one task, and reports its result, duration and peak memory over idle. */
import { once } from "node:events";
import { openApp } from "#lib/server/app-context.ts";
import { readSettings } from "#lib/settings.ts";
import { openEngine } from "./engine.ts";
import { type Bench, type Tasks, tasks } from "./tasks.ts";

export interface TaskRequest {
  task: keyof Tasks;
  input: unknown;
  /** Tasks to run first on a temporary database, so that loading the engine's code is not measured. */
  warmUp: readonly (readonly [keyof Tasks, unknown?])[];
}

export interface Measurement<Result> {
  result: Result;
  ms: number;
  peakBytes: number;
}

async function withDatabase<T>(name: string | undefined, work: (bench: Bench) => Promise<T>): Promise<T> {
  const now = (): number => Date.now() - Number(process.env.BENCH_CLOCK_LAG_MS ?? 0);
  const app = await openApp(readSettings({ ...process.env, CLICKHOUSE_DATABASE: name }), { now });
  const engine = await openEngine(app.settings.database);
  try {
    return await work({ app, engine });
  } finally {
    await engine.close();
    await app.close();
  }
}

const runTask = (bench: Bench, task: keyof Tasks, input: unknown): Promise<unknown> =>
  tasks[task](bench, input as never);

const [{ task, input, warmUp }] = (await once(process, "message")) as [TaskRequest];
const database = process.env.CLICKHOUSE_DATABASE;
const measured = await withDatabase(database, async (bench): Promise<Measurement<unknown>> => {
  if (warmUp.length > 0) {
    await withDatabase(`${database}_warm_up`, async (scratch) => {
      for (const [name, argument] of [...warmUp, ["dropDatabase"] as const])
        await runTask(scratch, name, argument);
    });
  }
  const [idle, started] = [process.memoryUsage.rss(), performance.now()];
  const result = await runTask(bench, task, input);
  return { result, ms: performance.now() - started, peakBytes: process.resourceUsage().maxRSS * 1024 - idle };
});
process.send?.(measured, () => process.exit());
