import { fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { DAY_MS } from "#lib/time.ts";
import type { SimulatorBehavior } from "#test/hubspot-simulator/portal.ts";
import { HubspotSimulator } from "#test/hubspot-simulator/server.ts";
import { Installation } from "../installation.ts";
import type { Measurement, WorkerOptions } from "./worker.ts";

/** Each generated record yields one listing change, two initial values and one changed value. */
const CHANGES_PER_RECORD = 4;

export type BenchmarkCase = Omit<WorkerOptions, "baseUrl" | "token"> & { records: number };

/**
 * Syncs `records` records in a child process and verifies the change count. Returns undefined if the child
 * ran out of heap.
 */
export async function measureSync(
  { records, ...options }: BenchmarkCase,
  behavior: Partial<SimulatorBehavior> = {},
): Promise<(Measurement & { rateLimitedCount: number }) | undefined> {
  const simulator = await HubspotSimulator.start(behavior);
  const result = await Installation.use(async ({ env }) => {
    const execArgv = [...process.execArgv, "--max-old-space-size=256", "--expose-gc"];
    const worker = fork(join(import.meta.dirname, "worker.ts"), { env, execArgv, silent: true });
    let [stderr, measurement] = ["", undefined as Measurement | undefined];
    worker.stdout?.resume();
    worker.stderr?.on("data", (text) => {
      stderr += text;
    });
    worker.on("message", (message: Measurement | "ready") => {
      if (message !== "ready") {
        measurement = message;
        return;
      }
      simulator.getStore(options.type).generateRecords(records, { from: Date.now() - DAY_MS / 2, perMs: 3 });
      worker.send("go");
    });
    worker.send({
      ...options,
      baseUrl: simulator.url,
      token: simulator.behavior.token,
    } satisfies WorkerOptions);
    await once(worker, "close");
    if (!measurement && !stderr.includes("heap out of memory")) throw new Error(stderr);
    return measurement;
  }).finally(() => simulator.close());
  if (result && result.changes !== records * CHANGES_PER_RECORD)
    throw new Error(`${records} records gave ${result.changes} changes.`);
  return result && { ...result, rateLimitedCount: simulator.statusCounts[429] ?? 0 };
}
