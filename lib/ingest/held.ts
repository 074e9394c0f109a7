import { FieldtrailError } from "#lib/errors.ts";
import type { Collection, Job } from "#lib/storage/collection.ts";
import { applyCommit, type CollectionState, type HeldSnapshot, isAcceptable } from "#lib/storage/state.ts";
import type { SnapshotBatch } from "./batch.ts";
import { buildStoredSnapshotBatch } from "./stored-snapshot.ts";
import { buildLiftedCatalog } from "./undo.ts";

function findHeldSnapshot({ held }: CollectionState, at: number): HeldSnapshot {
  const found = held.find((snapshot) => snapshot.at === at);
  if (!found) throw new FieldtrailError("not-found", "That snapshot is no longer held.");
  return found;
}

/** Also lifts the policies that the snapshot's values caused. */
export function discardHeldSnapshot(collection: Collection, job: Job, at: number): Promise<void> {
  return collection.write(job, async ({ id, state, commit }) => {
    const { layout } = findHeldSnapshot(state, at);
    const event = { type: "discard", at } as const;
    await commit({
      event,
      catalog: buildLiftedCatalog(applyCommit(state, { id, run: job.id, event }), layout),
    });
  });
}

export async function buildAcceptedBatch(collection: Collection, at: number): Promise<SnapshotBatch> {
  const state = await collection.getState();
  const held = findHeldSnapshot(state, at);
  if (!isAcceptable(held))
    throw new FieldtrailError("input", `${held.label} cannot be accepted: ${held.reason}. Discard it.`);
  const scope = { collection: collection.id, watermark: held.basis, pending: [held.write] };
  return { ...buildStoredSnapshotBatch(collection.db, scope, state.catalog, held), tracking: held.tracking };
}
