/**
 * Imports of 40,000 employees × 250 fields, against the DuckDB baseline. Each side imports the same series of files
 * in one process, after a warm-up on a tiny file, so neither side's start-up is timed.
 */
import { join } from "node:path";
import { createTypicalShape, getVersionTime, listFieldNames, TINY } from "../company.ts";
import { openDuckDbBaseline } from "../duckdb.ts";
import { Installation } from "../installation.ts";
import {
  formatDuration,
  formatMebibytes,
  formatRatio,
  getMedian,
  printTable,
  recordGoal,
} from "../report.ts";
import type { ImportDuration } from "../tasks.ts";

const SHAPE = createTypicalShape(Number(process.env.BENCH_ENTITIES ?? 40_000), 1);
const MEMORY_GOAL_BYTES = 300 * 2 ** 20;
const EXTENSIONS = { CSV: "csv", "JSON Lines": "jsonl" };
type Format = keyof typeof EXTENSIONS;

/** Each file is named by the percentage of its rows that differ from the base file. */
const CHANGED_PERCENTS = [100, 0, 1];
const SERIES = [
  { work: "First import", speedup: 2, changedPercent: 100, version: 0 },
  { work: "Every row changed", speedup: 2, changedPercent: 0, version: 1 },
  { work: "1% changed", speedup: 5, changedPercent: 1, version: 2 },
  { work: "1% changed", speedup: 5, changedPercent: 0, version: 3 },
  { work: "1% changed", speedup: 5, changedPercent: 1, version: 4 },
];
/** It moves the changes of version 3 to an earlier date, so the number of changes stays equal to DuckDB's. */
const BACK_DATED = { changedPercent: 0, version: 2.5 };

async function measureSeries(installation: Installation, format: Format) {
  const getPath = (name: string | number): string =>
    join(installation.directory, `${name}.${EXTENSIONS[format]}`);
  for (const aheadPercent of CHANGED_PERCENTS)
    await installation.runTask("writeExport", {
      shape: SHAPE,
      path: getPath(aheadPercent),
      ahead: 1,
      aheadPercent,
    });
  const files = [...SERIES, BACK_DATED].map(({ changedPercent, version }) => ({
    path: getPath(changedPercent),
    at: getVersionTime(SHAPE, version),
  }));
  const { result: durations, peakBytes } = await installation.measureTask("importFiles", files, [
    ["seedFieldtrail", TINY],
    ["runImports", { shape: TINY, path: getPath("warm-up"), aheadPercent: 50, count: 2 }],
  ]);

  using warmUpDuckDb = await openDuckDbBaseline(":memory:", listFieldNames(SHAPE));
  await warmUpDuckDb.importFile(getPath("warm-up"), 0);
  using duckDb = await openDuckDbBaseline(
    join(installation.directory, "baseline.duckdb"),
    listFieldNames(SHAPE),
  );
  const imports = [];
  for (const [index, step] of SERIES.entries()) {
    const { path, at } = files[index] as (typeof files)[number];
    imports.push({
      ...step,
      ...(durations[index] as ImportDuration),
      duckDbMs: await duckDb.importFile(path, at),
    });
  }
  const changeCounts = [
    Number.parseInt(await installation.runTask("getHistoryChecksum"), 10),
    await duckDb.countChanges(),
  ];
  if (changeCounts[0] !== changeCounts[1])
    throw new Error(`Fieldtrail and DuckDB have ${changeCounts.join(" and ")} changes.`);
  return { imports, backDated: durations.at(-1) as ImportDuration, peakBytes };
}

async function measureFormat(format: Format): Promise<void> {
  const { imports, backDated, peakBytes } = await Installation.use((installation) =>
    measureSeries(installation, format),
  );
  const printRow = printTable(`Imports, ${format}`, "Work", "Fieldtrail", "Of which the model", "DuckDB");
  for (const [work, repeats] of Map.groupBy(imports, (step) => step.work)) {
    const [importMs = NaN, stepMs = NaN, duckDbMs = NaN, speedup = NaN] = (
      ["importMs", "stepMs", "duckDbMs", "speedup"] as const
    ).map((key) => getMedian(repeats.map((step) => step[key])));
    printRow(work, ...[importMs, stepMs, duckDbMs].map(formatDuration));
    recordGoal({
      work: `${work}, ${format}`,
      goal: `${speedup}× faster than DuckDB`,
      measured: `${formatRatio(duckDbMs / importMs)} (${formatDuration(importMs)}, DuckDB ${formatDuration(duckDbMs)})`,
      isMet: duckDbMs / importMs >= speedup,
    });
  }
  printRow("Back-dated, 1% changed", ...[backDated.importMs, backDated.stepMs].map(formatDuration), "");
  const inOrderMs = getMedian(
    imports.filter(({ work }) => work === "1% changed").map(({ importMs }) => importMs),
  );
  recordGoal({
    work: `A back-dated snapshot with 1% changed, ${format}`,
    goal: "1.5× an in-order import",
    measured: `${formatRatio(backDated.importMs / inOrderMs)} (${formatDuration(backDated.importMs)})`,
    isMet: backDated.importMs / inOrderMs <= 1.5,
  });
  recordGoal({
    work: `Import memory over idle, ${format}`,
    goal: formatMebibytes(MEMORY_GOAL_BYTES),
    measured: formatMebibytes(peakBytes),
    isMet: peakBytes <= MEMORY_GOAL_BYTES,
  });
}

export async function runImportSuite(): Promise<void> {
  await measureFormat("CSV");
  await measureFormat("JSON Lines");
}
