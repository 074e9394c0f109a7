/** Pages, the roster and the changes export, at 100,000 employees with ten years of monthly snapshots. */
import { createWriteStream } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { DAY_MS, formatIsoDate } from "#lib/time.ts";
import { buildImportArgs, type DatasetShape, getVersionTime, SOURCE } from "../company.ts";
import { type Dashboard, withDashboard } from "../dashboard.ts";
import { Installation } from "../installation.ts";
import {
  formatDuration,
  formatMebibytes,
  formatRatio,
  getMedian,
  getPercentile,
  measureTime,
  printTable,
  recordGoal,
} from "../report.ts";

/** By default about 21 million changes, of which 10 million are opening values. */
export const SHAPE: DatasetShape = {
  entities: Number(process.env.BENCH_ENTITIES ?? 100_000),
  fields: 100,
  versions: 120,
  changing: 1,
  filledPercent: 100,
  intervalDays: 30,
};
const ENTITY_COUNT = SHAPE.entities.toLocaleString("en");
const WARM_UP_ROUNDS = 3;
const ROUNDS = 7;
const ANALYST_COUNT = 20;
const THINK_TIME_MS = 5000;
/** Imports follow each other for this long while the analysts browse. */
const SYNC_DURATION_MS = 30_000;
const EXPORTED_SNAPSHOTS = 24;

export const EMPTY_PAGE = "/account";
export const HOME = `/c/${SOURCE}`;
export const getDay = (seed: number, offset = 0): string =>
  formatIsoDate(getVersionTime(SHAPE, 1 + ((seed * 37) % 110) + offset));
const getOption = (seed: number): string => `Option+${seed % 23}`;
/** Ids that are divisible by 4 hold one of 23 options. The next two hold dates and amounts. */
const getFieldId = (seed: number, offset = 0): number => 16 + ((seed * 4) % 80) + offset;

export type PageSet = Record<string, (seed: number) => string>;

/** Each returns a URL that asks a different question for each `seed`. */
const HISTORY_PAGES: PageSet = {
  Timeline: (seed) => `${HOME}/e/${1 + ((seed * 7919) % SHAPE.entities)}`,
  Search: (seed) => `/lookup/people?collection=${SOURCE}&q=${String.fromCharCode(97 + (seed % 26))}elton`,
  Directory: (seed) => `${HOME}?page=${1 + (seed % 50)}`,
  "Directory as of a date": (seed) => `${HOME}?on=${getDay(seed)}`,
  "Directory, sorted and filtered": (seed) => `${HOME}?is=3:${getOption(seed)}&sort=-5&page=3`,
  "Directory, sorted by an amount": (seed) =>
    `${HOME}?columns=3,5,${getFieldId(seed, 2)}&sort=-${getFieldId(seed, 2)}`,
  "Directory facet": (seed) =>
    `/lookup/values?collection=${SOURCE}&field=${getFieldId(seed)}&on=${getDay(seed)}`,
  Feed: (seed) => `${HOME}/changes?to=${getDay(seed)}`,
  "Feed by department": (seed) => `${HOME}/changes?department=${getOption(seed)}`,
  "Feed's department facet": (seed) =>
    `/lookup/facet?collection=${SOURCE}&facet=department&from=${getDay(seed)}`,
  Movements: (seed) => `${HOME}/changes/movements?to=${getDay(seed)}`,
  "Field page": (seed) => `${HOME}/fields/custom_field_${getFieldId(seed)}`,
  "Compare, one month": (seed) => `${HOME}/compare?from=${getDay(seed)}&to=${getDay(seed, 1)}`,
};
const ANALYTICS_PAGES: PageSet = {
  Overview: () => `${HOME}/overview`,
  "Headcount bridge": (seed) => `${HOME}/headcount?to=${getDay(seed)}`,
  Events: (seed) => `${HOME}/events?to=${getDay(seed)}`,
  "History filter": (seed) => `${HOME}?where=3:ever:${getOption(seed)}`,
  "Org chart": (seed) => `${HOME}/org?on=${getDay(seed)}`,
  "Pay statistics": (seed) => `${HOME}/fields/payRate?on=${getDay(seed)}`,
};
const PAGES = { ...HISTORY_PAGES, ...ANALYTICS_PAGES };
/** Most timelines are outside a row scope. */
const { Timeline: _, ...SCOPED_PAGES } = PAGES;

/** Returns the median duration of each page, and under the key `EMPTY_PAGE` that of the empty page. */
export async function measurePages(
  dashboard: Dashboard,
  pages: PageSet,
  seeds: number[],
  beforeRound?: () => Promise<unknown>,
): Promise<Map<string, number>> {
  const samples = new Map<string, number[]>();
  for (const seed of seeds) {
    await beforeRound?.();
    for (const [name, getPath] of Object.entries<PageSet[string]>({
      [EMPTY_PAGE]: () => EMPTY_PAGE,
      ...pages,
    }))
      samples.getOrInsert(name, []).push(await measureTime(() => dashboard.load(getPath(seed))));
  }
  return new Map(samples.entries().map(([name, durations]) => [name, getMedian(durations)]));
}

export function listSeeds(first: number, count: number): number[] {
  return Array.from({ length: count }, (_, index) => first + index);
}

/** Returns the durations of the pages that the analysts open until `work` ends. */
async function browseDuring(dashboard: Dashboard, work: Promise<unknown>): Promise<number[]> {
  const paths = Object.values(HISTORY_PAGES);
  const durations: number[] = [];
  const done = work.then(() => true);
  let seed = 100;
  // Each analyst waits for their page, which bounds the queue when the server is saturated.
  const browse = async (_: unknown, index: number): Promise<void> => {
    let delayMs = (index * THINK_TIME_MS) / ANALYST_COUNT;
    for (; !(await Promise.race([done, sleep(delayMs)])); delayMs = THINK_TIME_MS) {
      const path = paths[seed % paths.length]?.(seed++) as string;
      durations.push(await measureTime(() => dashboard.load(path)));
    }
  };
  await Promise.all(Array.from({ length: ANALYST_COUNT }, browse));
  return durations;
}

export function recordPageGoal(work: string, ratios: number[]): void {
  const withinCount = ratios.filter((ratio) => ratio <= 5).length;
  recordGoal({
    work,
    goal: "5× an empty page",
    measured: `${formatRatio(Math.min(...ratios))} to ${formatRatio(Math.max(...ratios))}, median ${formatRatio(getMedian(ratios))}; ${withinCount} of ${ratios.length} within the goal`,
    isMet: withinCount === ratios.length,
  });
}

/** Returns a function that imports a snapshot for the next day. Two exports alternate, which differ in 1% of the rows. */
export async function createImporter(installation: Installation): Promise<() => Promise<unknown>> {
  const getExportPath = (index: number): string => join(installation.directory, `${index % 2}.csv`);
  for (const ahead of [0, 1])
    await installation.runTask("writeExport", {
      shape: SHAPE,
      path: getExportPath(ahead),
      ahead,
      aheadPercent: 1,
    });
  let importCount = 0;
  const importNext = (): Promise<unknown> => {
    const path = getExportPath(importCount++);
    const at = getVersionTime(SHAPE, SHAPE.versions - 1) + importCount * DAY_MS;
    return installation.runCommand(...buildImportArgs(path, at));
  };
  // Seeding writes no row hashes, so the first import parses every row.
  await importNext();
  return importNext;
}

async function measureBrowsing(installation: Installation): Promise<void> {
  const importNext = await createImporter(installation);
  let importCount = 0;
  const importRepeatedly = async (): Promise<void> => {
    for (const start = performance.now(); performance.now() - start < SYNC_DURATION_MS; importCount++)
      await importNext();
  };

  await withDashboard(installation, async (dashboard) => {
    await measurePages(dashboard, PAGES, listSeeds(50, WARM_UP_ROUNDS));
    const loadedMs = await browseDuring(dashboard, importRepeatedly());
    const durations = await measurePages(dashboard, PAGES, listSeeds(0, ROUNDS));
    const scopedUser = await dashboard.signIn([
      "--role",
      "analyst",
      "--restricted",
      "all",
      "--scope",
      `${SOURCE}:location=Option 3`,
    ]);
    const scopedDurations = await measurePages(scopedUser, SCOPED_PAGES, listSeeds(ROUNDS, WARM_UP_ROUNDS));

    const emptyMs = durations.get(EMPTY_PAGE) ?? NaN;
    const getRatio = (name: string, measured = durations): number =>
      (measured.get(name) ?? NaN) / (measured.get(EMPTY_PAGE) ?? NaN);
    const title = `Pages (the empty page takes ${formatDuration(emptyMs)})`;
    const printRow = printTable(title, "Page", "Time", "Ratio", "With a row scope");
    for (const name of Object.keys(PAGES)) {
      const scopedRatio = name in SCOPED_PAGES ? formatRatio(getRatio(name, scopedDurations)) : "";
      printRow(name, formatDuration(durations.get(name) ?? NaN), formatRatio(getRatio(name)), scopedRatio);
    }
    const listRatios = (pages: PageSet, measured?: Map<string, number>): number[] =>
      Object.keys(pages).map((name) => getRatio(name, measured));
    recordPageGoal(`First-time pages, ${ENTITY_COUNT} employees × 10 years`, listRatios(HISTORY_PAGES));
    const p95Ms = getPercentile(loadedMs, 0.95);
    recordGoal({
      work: `The same, with ${ANALYST_COUNT} analysts during a sync`,
      goal: "p95 within 20× an empty page",
      measured: `${formatRatio(p95Ms / emptyMs)} (${formatDuration(p95Ms)}; ${loadedMs.length} pages, ${importCount} imports)`,
      isMet: p95Ms / emptyMs <= 20,
    });
    recordPageGoal("Analytics pages", listRatios(ANALYTICS_PAGES));
    recordPageGoal("All pages with a row scope", listRatios(SCOPED_PAGES, scopedDurations));
  });
}

async function measureRoster(installation: Installation): Promise<void> {
  const args = ["roster", SOURCE, "--as-of", getDay(2), "--format", "csv"];
  const path = join(installation.directory, "roster.csv");
  const { ms, peakBytes } = await installation.measureTask("runCommandToFile", { args, path });
  recordGoal({
    work: `Full roster as of a date, ${ENTITY_COUNT} × 100 fields`,
    goal: "streams in 300 MiB",
    measured: `${formatMebibytes(peakBytes)} over idle, ${formatDuration(ms)}`,
    isMet: peakBytes <= 300 * 2 ** 20,
  });
}

async function measureExport(installation: Installation): Promise<void> {
  const since = getVersionTime(SHAPE, SHAPE.versions - EXPORTED_SNAPSHOTS);
  const engine = await installation.measureTask("writeEngineCsv", {
    path: join(installation.directory, "engine.csv"),
    since,
  });
  await installation.runTask("addValueLabels");
  const ms = await withDashboard(installation, (dashboard) =>
    measureTime(async () => {
      const { body } = await dashboard.fetch(
        `/export/changes?collection=${SOURCE}&from=${formatIsoDate(since)}`,
      );
      await pipeline(
        body as unknown as AsyncIterable<Uint8Array>,
        createWriteStream(join(installation.directory, "export.csv")),
      );
    }),
  );
  recordGoal({
    work: `CSV export with labels, ${(SHAPE.entities * EXPORTED_SNAPSHOTS).toLocaleString("en")} changes`,
    goal: "0.5× the engine's own CSV",
    measured: `${formatRatio(engine.ms / ms)} (${formatDuration(ms)})`,
    isMet: engine.ms / ms >= 0.5,
  });
}

export function runPagesSuite(): Promise<void> {
  return Installation.use(async (installation) => {
    await installation.runTask("seedFieldtrail", SHAPE);
    await measureBrowsing(installation);
    await measureRoster(installation);
    await measureExport(installation);
  });
}
