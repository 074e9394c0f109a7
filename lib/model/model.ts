/** Keeps the derived tables up to date: by an incremental step where possible, and otherwise by a rebuild. */
import { MIN_TIME } from "#lib/clickhouse/query.ts";
import type { Collection, Job } from "#lib/storage/collection.ts";
import { type CollectionState, MODEL_FORMAT, type Model } from "#lib/storage/state.ts";
import { listIrregularFields } from "./irregular-fields.ts";
import { withDeferredMerges } from "./part-merges.ts";
import { listEntityRanges, partitionByCells, retryWithSmallerRanges, sumCells } from "./ranges.ts";
import { buildModelInputs, isModelStale, requiresRebuild } from "./staleness.ts";
import { applyStep, MAX_STEP_ENTITIES, planStep, type Step } from "./step.ts";
import { TableWriter } from "./write-tables.ts";

/** Every read excludes the superseded epochs and lists the model's commits, so a rebuild bounds both. */
const MAX_SUPERSEDED_EPOCHS = 20_000;
const MAX_MODEL_COMMITS = 2000;
/** A larger collection may have this share of its entities superseded, or every other import would rebuild it. */
const MAX_SUPERSEDED_SHARE = 0.2;
const RANGES_PER_GROUP = 6;

/** Brings the derived tables up to date. The cost is proportional to the entities that new commits affect. */
export async function updateModel(collection: Collection, job: Job): Promise<void> {
  if (!isModelStale(collection, await collection.getState())) return;
  const isUpToDate = await retryWithSmallerRanges((cellBudget) =>
    collection.write(job, async (write) => {
      const state = write.state;
      if (!isModelStale(collection, state)) return true;
      if (!state.model || requiresRebuild(collection, state, state.model)) return false;
      const before = { ...state.modelledImports, model: state.model };
      const step = await planStep(collection, write, before, MAX_STEP_ENTITIES);
      if (state.modelCommits.length >= MAX_MODEL_COMMITS || isRebuildCheaper(step)) return false;
      await applyStep(write, step, cellBudget);
      return true;
    }),
  );
  if (!isUpToDate) await rebuildModel(collection, job);
}

export function isRebuildCheaper({ entities, model }: Step): boolean {
  // Keys are consecutive, so the last one estimates the number of entities.
  const maxEpochs = Math.max(MAX_SUPERSEDED_EPOCHS, (entities.at(-1)?.entity ?? 0) * MAX_SUPERSEDED_SHARE);
  return (
    entities.length >= MAX_STEP_ENTITIES ||
    Math.max(model.supersededChanges, model.supersededAssignments) > maxEpochs ||
    model.supersededCells > Math.max(model.cells / 2, 200_000)
  );
}

/** Returns a model without rows, under the current policies and settings. */
export function createEmptyModel(collection: Collection, state: CollectionState): Model {
  return {
    format: MODEL_FORMAT,
    generation: 0,
    commit: 0,
    modelled: 0,
    ...buildModelInputs(collection, state),
    cells: 0,
    hasRespellings: false,
    irregularFields: [],
    lastAssignmentAt: MIN_TIME,
    supersededChanges: 0,
    supersededAssignments: 0,
    supersededCells: 0,
  };
}

/** Writes a new generation beside the live one, in bounded memory, and switches to it with one commit. */
export async function rebuildModel(collection: Collection, job: Job): Promise<void> {
  try {
    await collection.generations.runExclusive(async () => {
      while (!(await retryWithSmallerRanges((cellBudget) => buildGeneration(collection, job, cellBudget))));
    });
  } finally {
    // If this fails, the next rebuild drops the generation.
    await collection.generations.dropStaleGenerations().catch(() => undefined);
  }
}

/** Writes every derived table for the commits of `state` into `generation`, and returns the model that reads them. */
export async function writeGeneration(
  collection: Collection,
  job: Job,
  state: CollectionState,
  generation: number,
  cellBudget: number,
): Promise<Model> {
  const { db } = collection;
  const ranges = await listEntityRanges(db, collection.id, cellBudget);
  const emptyModel = createEmptyModel(collection, state);
  const model: Model = {
    ...emptyModel,
    irregularFields: await listIrregularFields(collection, state, emptyModel),
    generation,
    commit: state.head,
    modelled: state.captured,
    cells: sumCells(ranges),
  };
  const writer = new TableWriter(db, collection.id, state, model, 0);
  const groups = partitionByCells(ranges, cellBudget * RANGES_PER_GROUP).map(({ members, cells }) => ({
    ranges: members,
    updates: [],
    foldsChanges: false,
    cells,
  }));
  const writeTables = () => writer.writeTables(job, groups);
  // Unmerged parts are slow to read, so merges are deferred only while nobody is browsing.
  const isBrowsed = collection.generations.wasReadRecently(
    (await collection.getState()).model?.generation ?? 0,
  );
  return isBrowsed ? writeTables() : withDeferredMerges(db, ranges.length, writeTables);
}

/** Returns false if policies or settings changed during the build, which invalidates the new generation. */
async function buildGeneration(collection: Collection, job: Job, cellBudget: number): Promise<boolean> {
  const { id: generation, state } = await collection.write(job, async (write) => write);
  const model = await writeGeneration(collection, job, state, generation, cellBudget);
  // The step that switches generations also processes the commits that arrived during the build.
  return collection.write(job, async (write) => {
    if (requiresRebuild(collection, write.state, model)) return false;
    await applyStep(write, await planStep(collection, write, { ...state, model }, 2 ** 32 - 1), cellBudget);
    return true;
  });
}
