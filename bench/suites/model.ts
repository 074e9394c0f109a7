/** The rebuild and the incremental step, against the reference model's recompute. */
import { join } from "node:path";
import { createTypicalShape, type DatasetShape, TINY } from "../company.ts";
import { assertEqualHistories, Installation, withInstallationPair } from "../installation.ts";
import {
  formatCount,
  formatDuration,
  formatMebibytes,
  formatRatio,
  getMedian,
  printTable,
  recordGoal,
} from "../report.ts";

const STEP_ROUNDS = 5;

export function printRebuildHeader(title: string): (...cells: string[]) => void {
  return printTable(
    title,
    "Data",
    "Changes",
    "Reference",
    "Rebuild",
    "Merges",
    "Ratio",
    "Memory, reference / Fieldtrail",
  );
}

/** Seeds both installations, alternates their rebuilds, and prints a row. The ratio includes the merges. */
export async function compareRebuilds(
  [fieldtrail, reference]: [Installation, Installation],
  { name, shape, rounds }: { name: string; shape: DatasetShape; rounds: number },
  printRow: (...cells: string[]) => void,
): Promise<{ ratio: number; referenceMs: number; peakBytes: number }> {
  await fieldtrail.runTask("seedFieldtrail", shape);
  await reference.runTask("seedReference", shape);
  const recomputes = [];
  const rebuilds = [];
  for (let round = 0; round < rounds; round++) {
    recomputes.push(
      await reference.measureTask("recomputeReference", undefined, [
        ["seedReference", TINY],
        ["recomputeReference"],
      ]),
    );
    rebuilds.push(await fieldtrail.measureTask("rebuild", undefined, [["seedFieldtrail", TINY]]));
  }
  const referenceMs = getMedian(recomputes.map(({ ms }) => ms));
  const writeMs = getMedian(rebuilds.map(({ result }) => result.writeMs));
  const mergeMs = getMedian(rebuilds.map(({ result }) => result.mergeMs));
  const ratio = referenceMs / (writeMs + mergeMs);
  const peakBytes = getMedian(rebuilds.map((rebuild) => rebuild.peakBytes));
  printRow(
    name,
    formatCount(await assertEqualHistories(fieldtrail, reference)),
    ...[referenceMs, writeMs, mergeMs].map(formatDuration),
    formatRatio(ratio),
    [getMedian(recomputes.map((recompute) => recompute.peakBytes)), peakBytes]
      .map(formatMebibytes)
      .join(" / "),
  );
  return { ratio, referenceMs, peakBytes };
}

/** Returns the median duration of the step after an import in which 1% of the entities changed. */
async function measureStep(installation: Installation, shape: DatasetShape): Promise<number> {
  const path = join(installation.directory, "export.csv");
  const imports = await installation.runTask("runImports", {
    shape,
    path,
    aheadPercent: 1,
    count: STEP_ROUNDS + 1,
  });
  // The first export equals the seeded history.
  return getMedian(imports.slice(1).map(({ stepMs }) => stepMs));
}

export async function runModelSuite(): Promise<void> {
  const printRow = printRebuildHeader("Rebuild");
  const [smallShape, largeShape] = [createTypicalShape(4000, 10), createTypicalShape(40_000, 10)];
  const small = await withInstallationPair(async (...pair) => ({
    ...(await compareRebuilds(pair, { name: "40,000 versions", shape: smallShape, rounds: 3 }, printRow)),
    stepMs: await measureStep(pair[0], smallShape),
  }));
  const large = await withInstallationPair(async (...pair) => ({
    ...(await compareRebuilds(pair, { name: "400,000 versions", shape: largeShape, rounds: 1 }, printRow)),
    stepMs: await measureStep(pair[0], largeShape),
  }));
  const longStepMs = await Installation.use(async (installation) => {
    const shape = { ...smallShape, versions: 100 };
    await installation.runTask("seedFieldtrail", shape);
    return measureStep(installation, shape);
  });

  recordGoal({
    work: "Rebuild with merges, 40,000 and 400,000 versions",
    goal: "10× the reference model",
    measured: `${formatRatio(small.ratio)} and ${formatRatio(large.ratio)}`,
    isMet: Math.min(small.ratio, large.ratio) >= 10,
  });
  recordGoal({
    work: "Memory of that rebuild",
    goal: "300 MiB over idle",
    measured: `${formatMebibytes(small.peakBytes)} and ${formatMebibytes(large.peakBytes)}`,
    isMet: Math.max(small.peakBytes, large.peakBytes) <= 300 * 2 ** 20,
  });
  const [stepRatio, growth] = [large.referenceMs / large.stepMs, longStepMs / small.stepMs];
  recordGoal({
    work: "Incremental model step, 1% changed",
    goal: "200× the reference model, flat in the length of history",
    measured: `${formatRatio(stepRatio)} (${formatDuration(large.stepMs)}); ${formatRatio(growth)} as long on 10× the history`,
    isMet: stepRatio >= 200 && growth <= 1.3,
  });
}
