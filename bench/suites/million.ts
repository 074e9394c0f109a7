/** The memory of imports, a rebuild and a roster at 1,000,000 employees × 11 fields. Each is one command of the built CLI. */
import { join } from "node:path";
import { buildImportArgs, getVersionTime, SOURCE } from "../company.ts";
import { Installation } from "../installation.ts";
import { formatCount, formatDuration, formatMebibytes, printTable, recordGoal } from "../report.ts";

const SHAPE = {
  entities: Number(process.env.BENCH_ENTITIES ?? 1_000_000),
  fields: 11,
  versions: 1,
  changing: 1,
  filledPercent: 100,
};
const MEMORY_GOAL_BYTES = 300 * 2 ** 20;

/** In each file, `aheadPercent` of the rows are `ahead` versions later than in the first. */
const IMPORTS = [
  { work: "First import", ahead: 0, aheadPercent: 0, version: 0 },
  { work: "Import with 1% changed", ahead: 1, aheadPercent: 1, version: 1 },
  { work: "Back-dated import with 1% changed", ahead: 2, aheadPercent: 1, version: 0.5 },
  { work: "Import with every row changed", ahead: 3, aheadPercent: 100, version: 2 },
];

export function runMillionSuite(): Promise<void> {
  return Installation.use(async (installation) => {
    const size = `${formatCount(SHAPE.entities)} employees`;
    const printRow = printTable(size, "Work", "Time", "Peak memory", "Over idle");
    const peaks: number[] = [];
    // The first command creates the database.
    await installation.runCommand("source", "list");
    const idle = await installation.measureCommand("source", "list");
    printRow("Idle", formatDuration(idle.ms), formatMebibytes(idle.peakBytes), "");
    const measureCommand = async (work: string, args: string[]): Promise<void> => {
      const { ms, peakBytes } = await installation.measureCommand(...args);
      printRow(work, formatDuration(ms), ...[peakBytes, peakBytes - idle.peakBytes].map(formatMebibytes));
      peaks.push(peakBytes - idle.peakBytes);
    };
    const path = join(installation.directory, "export.csv");
    for (const { work, version, ...file } of IMPORTS) {
      await installation.runTask("writeExport", { shape: SHAPE, path, ...file });
      await measureCommand(work, buildImportArgs(path, getVersionTime(SHAPE, version)));
    }
    await measureCommand("Rebuild", ["rebuild", SOURCE]);
    await measureCommand("Roster as CSV", ["roster", SOURCE, "--format", "csv"]);
    recordGoal({
      work: `Memory of imports, a rebuild and a roster, ${size}`,
      goal: `${formatMebibytes(MEMORY_GOAL_BYTES)} over idle`,
      measured: `${formatMebibytes(Math.min(...peaks))} to ${formatMebibytes(Math.max(...peaks))}`,
      isMet: Math.max(...peaks) <= MEMORY_GOAL_BYTES,
    });
  });
}
