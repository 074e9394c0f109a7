/** The rebuild of data whose shape is not typical. */
import { createTypicalShape, type DatasetShape } from "../company.ts";
import { withInstallationPair } from "../installation.ts";
import { formatRatio, recordGoal } from "../report.ts";
import { compareRebuilds, printRebuildHeader } from "./model.ts";

const SHAPES: Record<string, DatasetShape> = {
  "Deep: 100 versions per entity": createTypicalShape(400, 100),
  "Sparse: 1,500 fields, 5% filled": {
    ...createTypicalShape(4000, 10),
    fields: 1500,
    changing: 100,
    filledPercent: 5,
  },
  "High churn: every value changes": { ...createTypicalShape(1000, 10), changing: 250 },
};

export async function runShapesSuite(): Promise<void> {
  const printRow = printRebuildHeader("Rebuild of other shapes");
  const ratios = [];
  for (const [name, shape] of Object.entries(SHAPES))
    ratios.push(
      (await withInstallationPair((...pair) => compareRebuilds(pair, { name, shape, rounds: 1 }, printRow)))
        .ratio,
    );
  recordGoal({
    work: "Rebuild of deep, sparse and high-churn data",
    goal: "5× the reference model",
    measured: ratios.map(formatRatio).join(", "),
    isMet: Math.min(...ratios) >= 5,
  });
}
