/** Returns the options of `fc.assert`. Set PROPERTY_RUNS and PROPERTY_SEED to run more or other cases. */
export function getPropertyOptions(defaultRunCount, defaultSeed = 1) {
  return {
    numRuns: Number(process.env.PROPERTY_RUNS ?? defaultRunCount),
    seed: Number(process.env.PROPERTY_SEED ?? defaultSeed),
    endOnFailure: true,
  };
}
