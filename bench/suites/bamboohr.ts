/**
 * Two syncs of a large simulated account, by a dashboard that has a 256 MiB heap and is serving pages.
 * `BENCH_SCALE=0.1` scales the account to one tenth, and `BENCH_READER=report` selects the other reader.
 */
import { setTimeout as sleep } from "node:timers/promises";

import { createStandardFields, type SimulatedAccount } from "#lib/connectors/bamboohr/simulator/account.ts";
import { startBamboohrSimulator } from "#lib/connectors/bamboohr/simulator/server.ts";
import { formatIsoDate } from "#lib/time.ts";
import { type Dashboard, withDashboard } from "../dashboard.ts";
import { Installation } from "../installation.ts";
import {
  formatCount,
  formatDuration,
  formatMebibytes,
  getMedian,
  getPercentile,
  measureTime,
  printTable,
  recordGoal,
} from "../report.ts";

const EMPLOYEE_COUNT = Math.round(50_000 * Number(process.env.BENCH_SCALE ?? 1));
const FIELD_COUNT = 1000;
const EDITED_FIELD_ID = 5999;
const READER = process.env.BENCH_READER ?? "datasets";
const GOAL_BYTES = 400 * 2 ** 20;
const PAGES = ["/admin", "/c/hr"];

/** Every employee has a value for every custom field, and three job rows. */
function createLargeAccount(): SimulatedAccount {
  const customFields = Array.from({ length: FIELD_COUNT }, (_, i) => ({
    id: 5000 + i,
    name: `Extra ${i}`,
    type: "text",
  }));
  const valueSets = Array.from({ length: 97 }, (_, n) =>
    Object.fromEntries(customFields.map(({ id }) => [id, `value ${(id * 31 + n * 17) % 1009}`])),
  );
  return {
    today: formatIsoDate(Date.now()),
    fields: [...createStandardFields(), ...customFields],
    employees: Array.from({ length: EMPLOYEE_COUNT }, (_, n) => ({
      id: String(n + 1),
      values: Object.setPrototypeOf(
        { firstName: `First${n}`, lastName: `Last${n}` },
        valueSets[n % 97] ?? null,
      ),
      tables: {
        jobInfo: [2019, 2021, 2023].map((year, i) => ({
          id: String(n * 3 + i),
          date: `${year}-03-01`,
          jobTitle: `Title ${(n + i) % 200}`,
          department: `Department ${n % 40}`,
        })),
        employmentStatus: [{ id: String(n), date: "2019-03-01", employmentStatus: "Full-Time" }],
      },
    })),
  };
}

/** Measures a sync's duration and memory, and the latency of each page request made during it. */
async function syncWhileBrowsing(installation: Installation, dashboard: Dashboard) {
  const latenciesMs: number[] = [];
  let durationMs: number | undefined;
  const loadPagesUntilDone = async (): Promise<void> => {
    for (; durationMs === undefined; await sleep(500))
      for (const path of PAGES) latenciesMs.push(await measureTime(() => dashboard.load(path)));
  };
  const runSync = async (): Promise<void> => {
    const startedAt = performance.now();
    const { stderr } = await installation.runCommand("sync", "hr").finally(() => {
      durationMs = performance.now() - startedAt;
    });
    if (!stderr.includes(`${formatCount(EMPLOYEE_COUNT)} records read`)) throw new Error(stderr);
  };
  const memory = await dashboard.measureMemory(() => Promise.all([runSync(), loadPagesUntilDone()]));
  return { durationMs: durationMs ?? NaN, latenciesMs, idleBytes: memory.before, peakBytes: memory.peak };
}

/** Measures the first sync, and a second one after 1% of the employees were edited. */
async function measureSyncs(installation: Installation) {
  const simulator = await startBamboohrSimulator(createLargeAccount());
  Object.assign(installation.env, {
    BAMBOOHR_API_KEY: simulator.key,
    NODE_OPTIONS: "--max-old-space-size=256",
  });
  return withDashboard(installation, async (dashboard) => {
    const options = ["--subdomain", "acme", "--reader", READER, "--base-url", simulator.url];
    await installation.runCommand("source", "add", "bamboohr", "hr", ...options);
    for (const path of PAGES) await dashboard.load(path);
    const first = await syncWhileBrowsing(installation, dashboard);

    const editedEmployees = simulator.account.employees.filter(({ id }) => Number(id) % 100 === 0);
    for (const { values } of editedEmployees) values[EDITED_FIELD_ID] = "edited";
    const second = await syncWhileBrowsing(installation, dashboard);
    const field = `customField${EDITED_FIELD_ID}`;
    const { stdout } = await installation.runCommand("history", "hr", "--field", field, "--format", "jsonl");
    const editCount = stdout.split("\n").filter((line) => line.includes('"edited"')).length;
    if (editCount !== editedEmployees.length)
      throw new Error(`History has ${editCount} of the ${editedEmployees.length} edits.`);
    return { First: first, "Second, 1% changed": second };
  }).finally(() => simulator.close());
}

export async function runBamboohrSuite(): Promise<void> {
  const work = `BambooHR, ${formatCount(EMPLOYEE_COUNT)} × ${formatCount(FIELD_COUNT)} fields`;
  const printRow = printTable(
    `${work}, ${READER} reader`,
    ...["Sync", "Time", "Page, median", "Page, 95th percentile", "Memory before", "Peak memory"],
  );
  const syncs = await Installation.use(measureSyncs);
  for (const [name, { durationMs, latenciesMs, idleBytes, peakBytes }] of Object.entries(syncs)) {
    printRow(
      name,
      ...[durationMs, getMedian(latenciesMs), getPercentile(latenciesMs, 0.95)].map(formatDuration),
      ...[idleBytes, peakBytes].map(formatMebibytes),
    );
  }
  const peakBytes = Math.max(...Object.values(syncs).map((sync) => sync.peakBytes));
  recordGoal({
    work,
    goal: formatMebibytes(GOAL_BYTES),
    measured: `${formatMebibytes(peakBytes)}, of which ${formatMebibytes(syncs.First.idleBytes)} when idle`,
    isMet: peakBytes <= GOAL_BYTES,
  });
}
