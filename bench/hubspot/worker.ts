/** The child process that syncs from the simulator and sends its measurements to the parent. */
import { once } from "node:events";
import { z } from "zod";
import { commandLine } from "#lib/auth/viewer.ts";
import { getSqlText } from "#lib/clickhouse/sql-files.ts";

import { buildModelParams } from "#lib/model/params.ts";
import { openApp } from "#lib/server/app-context.ts";
import { readSettings } from "#lib/settings.ts";
import { connectSource } from "#lib/sources/connections.ts";
import { startSync } from "#lib/sources/sync.ts";
import type { Model } from "#lib/storage/state.ts";
import { DAY_MS } from "#lib/time.ts";
import { openEngine } from "../engine.ts";
import { collectThenFetch } from "./baseline.ts";

export interface WorkerOptions {
  baseUrl: string;
  token: string;
  type: string;
  searchRate: number;
  /**
   * If true, the records exist before the first sync. Otherwise they changed after a sync one day earlier.
   */
  backfill?: boolean;
  /** Use the baseline implementation. */
  collect?: boolean;
  sampleHeap?: boolean;
}

export interface Measurement {
  durationMs: number;
  firstRowsMs: number;
  heapBytes: number;
  residentBytes: number;
  changes: number;
}

/** The live heap is sampled after a full garbage collection. These pauses are included in the duration. */
const HEAP_SAMPLE_INTERVAL_MS = 1000;

const [options] = (await once(process, "message")) as [WorkerOptions];
const { baseUrl, token, type, searchRate } = options;
let clockOffsetMs = DAY_MS;
const app = await openApp(readSettings(process.env), { now: () => Date.now() - clockOffsetMs });
const { source } = await connectSource(app, commandLine, {
  kind: "hubspot",
  name: "crm",
  settings: { objects: [type], baseUrl, searchRate },
  credentials: { origin: "form", values: { token } },
  skipTest: true,
});
const collection = app.getCollection(source.collections[0]?.id ?? 0);

async function runSync(): Promise<void> {
  const { status, failures } = await startSync(app, commandLine, "crm").finished;
  if (status !== "done") throw new Error(failures.map(({ message }) => message).join("\n"));
}

if (!options.backfill) await runSync();
if (options.collect) (await app.connectors.getConnector("hubspot")).sync = collectThenFetch;
// Less than one day elapses, so the daily sweeps are not due.
clockOffsetMs = DAY_MS / 4;
process.send?.("ready");
await once(process, "message");

const started = performance.now();
let [firstRowsMs, heapBytes] = [0, 0];
setInterval(async () => {
  if ((await collection.getState()).model) firstRowsMs ||= performance.now() - started;
}, 20);
if (options.sampleHeap) {
  setInterval(() => {
    globalThis.gc?.();
    heapBytes = Math.max(heapBytes, process.memoryUsage().heapUsed);
  }, HEAP_SAMPLE_INTERVAL_MS);
}
await runSync();
const measured = { durationMs: performance.now() - started, firstRowsMs, heapBytes };
const residentBytes = process.resourceUsage().maxRSS * 1024;

const engine = await openEngine(app.settings.database);
const state = await collection.getState();
const [row] = await engine.selectRows(
  `SELECT count() AS changes FROM changes WHERE ${getSqlText("fragments/live-changes")}`,
  buildModelParams(collection.id, state, state.model as Model),
);
await engine.close();
await app.close();
const result: Measurement = { ...measured, residentBytes, ...z.object({ changes: z.int() }).parse(row) };
process.send?.(result, () => process.exit());
