/**
 * `FAULTS=all` runs every fault; otherwise a sample is run. `FAULT_SEED` changes the sample and the timings.
 */
import { createHash } from "node:crypto";

export const runsAllFaults = process.env.FAULTS === "all";
export const scenarioPattern = process.env.FAULT_SCENARIOS && new RegExp(process.env.FAULT_SCENARIOS);
const seed = process.env.FAULT_SEED ?? "1";
export const timeout = runsAllFaults ? 1_800_000 : 240_000;

/** Returns a deterministic number in [0, 1) for the seed and `keys`. */
export function getSeededRandom(...keys) {
  return (
    createHash("sha256")
      .update([seed, ...keys].join("/"))
      .digest()
      .readUInt32BE() /
    2 ** 32
  );
}

/** Returns the scenarios whose title matches `FAULT_SCENARIOS`, or else a sample without the `longRunOnly` ones. */
export function selectScenarios(scenarios, count, key) {
  if (scenarioPattern) return scenarios.filter(({ title }) => scenarioPattern.test(title));
  return sampleCases(
    scenarios.filter(({ longRunOnly }) => runsAllFaults || !longRunOnly),
    count,
    key,
  );
}

/** Returns `count` sampled cases, or all `cases` with `FAULTS=all`. */
export function sampleCases(cases, count, ...keys) {
  if (runsAllFaults) return cases;
  const ranked = cases.map((each, i) => ({ each, rank: getSeededRandom(...keys, i) }));
  return ranked
    .sort((a, b) => a.rank - b.rank)
    .slice(0, count)
    .map(({ each }) => each);
}
