/** History as it was known at an earlier time: the model, run on the commits up to that time. */
import { buildPastCatalog } from "#lib/catalog/past-catalog.ts";
import { type Collection, UNCANCELLABLE_JOB } from "#lib/storage/collection.ts";
import { loadPastState } from "#lib/storage/commits.ts";
import type { PastModel } from "#lib/storage/generations.ts";
import type { CollectionState } from "#lib/storage/state.ts";
import { isRebuildCheaper, writeGeneration } from "./model.ts";
import { retryWithSmallerRanges } from "./ranges.ts";
import { buildModelInputs, isModelStale, requiresRebuild } from "./staleness.ts";
import { planReverseStep, writeStep } from "./step.ts";
import { TableWriter } from "./write-tables.ts";

/**
 * Returns the state after the last commit up to the UTC time `until`, with a readable model, under the field policies
 * of `current`. It has no model if nothing was stored by then.
 */
export async function getPastState(
  collection: Collection,
  current: CollectionState,
  until: number,
): Promise<CollectionState> {
  const stored = await loadPastState(collection.db, collection.id, until, current.catalog);
  const state = { ...stored, catalog: buildPastCatalog(stored, current) };
  if (state.captured === 0) return { ...state, model: undefined };
  // Steps only append rows, so the live generation still holds the result of each of its earlier commits.
  if (state.model?.generation === current.model?.generation && !isModelStale(collection, state)) return state;

  const { snapshots, datedFiles } = state;
  const pastState = { ...state, modelledImports: { snapshots, datedFiles } };
  const key = JSON.stringify([state.edited, buildModelInputs(collection, state)]);
  const pastModel = await collection.generations.getPastModel(key, () =>
    retryWithSmallerRanges((cellBudget) => writePastModel(collection, pastState, cellBudget)),
  );
  return { ...pastState, ...pastModel };
}

/** Writes a temporary generation: only the entities that changed since `past` if they are few, and otherwise all. */
async function writePastModel(
  collection: Collection,
  past: CollectionState,
  cellBudget: number,
): Promise<PastModel> {
  const { id: generation, state: current } = await collection.write(
    UNCANCELLABLE_JOB,
    async (write) => write,
  );
  const base = current.model;
  if (base && !requiresRebuild(collection, past, base)) {
    const step = await planReverseStep(collection, current, base, past, generation);
    if (!isRebuildCheaper(step)) {
      // The rows take the id of an import's commit, because housekeeping deletes those of an id that was never committed.
      const { modelCommits } = current;
      const writer = new TableWriter(
        collection.db,
        collection.id,
        { ...past, modelCommits },
        step.model,
        past.captured,
      );
      return {
        model: await writeStep(writer, UNCANCELLABLE_JOB, step, cellBudget),
        modelCommits: [...modelCommits, past.captured],
      };
    }
  }
  const model = await writeGeneration(
    collection,
    UNCANCELLABLE_JOB,
    { ...past, modelCommits: [] },
    generation,
    cellBudget,
  );
  return { model, modelCommits: [] };
}
