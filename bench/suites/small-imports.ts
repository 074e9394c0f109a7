/** Whether a small import slows down as imports accumulate. */
import { join } from "node:path";
import { createTypicalShape } from "../company.ts";
import { Installation } from "../installation.ts";
import { formatDuration, formatRatio, getMedian, recordGoal } from "../report.ts";

const IMPORT_COUNT = 20;

/** Seeds `priorCount` snapshots, which is faster than importing them, and returns the median of the next imports. */
function measureImports(priorCount: number): Promise<number> {
  return Installation.use(async (installation) => {
    const shape = { ...createTypicalShape(200, priorCount), fields: 30, changing: 2, intervalDays: 1 };
    await installation.runTask("seedFieldtrail", shape);
    const path = join(installation.directory, "export.csv");
    const imports = await installation.runTask("runImports", {
      shape,
      path,
      aheadPercent: 5,
      count: IMPORT_COUNT,
    });
    return getMedian(imports.map(({ importMs }) => importMs));
  });
}

export async function runSmallImportsSuite(): Promise<void> {
  const [firstMs, lastMs] = [await measureImports(1), await measureImports(1000)];
  recordGoal({
    work: "The 1,000th small import",
    goal: "1.1× the first",
    measured: `${formatRatio(lastMs / firstMs)} (${formatDuration(firstMs)}, ${formatDuration(lastMs)})`,
    isMet: lastMs / firstMs <= 1.1,
  });
}
