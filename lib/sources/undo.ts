/** Undoes imports, and restores the source options that they changed. */

import { isDeepStrictEqual } from "node:util";
import type { Viewer } from "#lib/auth/viewer.ts";
import { fileOptionsSchema, toTracking } from "#lib/connectors/files/index.ts";
import { FieldtrailError } from "#lib/errors.ts";
import { discardHeldSnapshot } from "#lib/ingest/held.ts";
import { findSnapshot, revertPolicies, undoDatedFile, undoSnapshot } from "#lib/ingest/undo.ts";
import type { ActiveRun } from "#lib/jobs/active-run.ts";
import type { RunHandle } from "#lib/jobs/run-queue.ts";
import { updateModel } from "#lib/model/model.ts";
import { getManagedCollection } from "#lib/queries/query-context.ts";
import type { Collection } from "#lib/storage/collection.ts";
import { type CollectionState, type DatedFile, getGivenTime, type Snapshot } from "#lib/storage/state.ts";
import { formatIsoTime, parseEndTime, parseStartTime, toLocalTime } from "#lib/time.ts";
import { acceptsFiles } from "./import-plan.ts";
import { startCollectionEdit } from "./managed-collection.ts";
import { getSource } from "./registry.ts";
import type { SourceServices } from "./services.ts";
import { listSnapshots, startReview } from "./snapshots.ts";
import { updateSource } from "./sources.ts";

type LoadedImport = Snapshot | DatedFile;

/** Includes replaced snapshots, because undoing their replacement brings them back. */
function listImportIds({ snapshots, datedFiles }: CollectionState): Set<number> {
  const listChain = (snapshot?: Snapshot): number[] =>
    snapshot ? [snapshot.importId, ...listChain(snapshot.replaced)] : [];
  return new Set([...snapshots.flatMap(listChain), ...datedFiles.map(({ commit }) => commit)]);
}

/** Returns `config` without the changes of `undone`, except those that a remaining import also made or overrode. */
function revertOptions(
  config: Record<string, unknown>,
  state: CollectionState,
  undone: LoadedImport,
): Record<string, unknown> {
  const remainingIds = listImportIds(state);
  remainingIds.delete(undone.type === "snapshot" ? undone.importId : undone.commit);
  const reverted = { ...config };
  for (const key of Object.keys(undone.optionChanges?.next ?? {})) {
    const changes = state.optionLog.filter(({ next }) => key in next);
    const firstUndone = changes[changes.findLastIndex(({ commit }) => remainingIds.has(commit)) + 1];
    if (firstUndone) reverted[key] = firstUndone.previous[key];
  }
  return reverted;
}

async function undoImports(
  services: SourceServices,
  viewer: Viewer,
  collection: Collection,
  run: ActiveRun,
  imports: readonly LoadedImport[],
): Promise<void> {
  for (const loaded of imports) {
    const state = await collection.getState();
    const source = getSource(services, run.run.source);
    let config = acceptsFiles(source.kind)
      ? revertOptions(source.config as Record<string, unknown>, state, loaded)
      : undefined;
    // The first import created the source. Only its id columns are kept, since every import needs them.
    if (config && source.kind === "files" && listImportIds(state).size === 1)
      config = { id: config.id, allowId: config.allowId };
    if (config && !isDeepStrictEqual(config, source.config))
      await updateSource(services, viewer, source.name, { config });
    const tracking = config && toTracking(fileOptionsSchema.parse(config));
    if (loaded.type === "dated") await undoDatedFile(collection, run, loaded.commit, tracking);
    else await undoSnapshot(collection, run, getGivenTime(loaded), tracking);
    if (loaded.type === "snapshot" && loaded.replaced)
      run.addNotice({
        code: "restored",
        message: `${loaded.replaced.label}, which ${loaded.label} had replaced, is loaded again.`,
      });
  }
  await updateModel(collection, run);
  for (const { layout } of imports) await revertPolicies(collection, run, layout);
}

export function startUndo(services: SourceServices, viewer: Viewer, name: string, at: number): RunHandle {
  const request = {
    kind: "undo",
    collection: name,
    key: `undo/${at}`,
    detail: `the snapshot of ${formatIsoTime(at)}`,
  } as const;
  return startCollectionEdit(services, viewer, request, async (collection, run) =>
    undoImports(services, viewer, collection, run, [findSnapshot(await collection.getState(), at)]),
  );
}

/** Undoes everything that the run `runId` imported or held, or only its file of dated rows with the id `commit`. */
export function startRunUndo(
  services: SourceServices,
  viewer: Viewer,
  name: string,
  runId: number,
  commit?: number,
): RunHandle {
  const request = {
    kind: "undo",
    collection: name,
    key: `undo/run/${runId}/${commit}`,
    detail: `the import of run ${runId}`,
  } as const;
  return startCollectionEdit(services, viewer, request, async (collection, run) => {
    const { snapshots, datedFiles, held } = await collection.getState();
    const heldSnapshots = held.filter((snapshot) => snapshot.run === runId && commit === undefined);
    const imports = [...snapshots, ...datedFiles].filter(
      (loaded) => loaded.run === runId && (commit ?? loaded.commit) === loaded.commit,
    );
    if (imports.length + heldSnapshots.length === 0)
      throw new FieldtrailError(
        "not-found",
        `Nothing that run ${runId} imported is loaded in ${name}. See \`runs\`.`,
      );
    for (const { at } of heldSnapshots) await discardHeldSnapshot(collection, run, at);
    await undoImports(
      services,
      viewer,
      collection,
      run,
      imports.sort((a, b) => b.commit - a.commit),
    );
  });
}

/**
 * Undoes the loaded snapshot at the given time, or else discards the held one. A date is sufficient if that
 * day has one snapshot.
 */
export async function startUndoByDate(
  services: SourceServices,
  viewer: Viewer,
  name: string,
  dateInput: string,
): Promise<RunHandle> {
  const zone = getManagedCollection(services, viewer, name).display?.timeZone;
  const [start, end] = [parseStartTime(dateInput, "--at", zone), parseEndTime(dateInput, "--at", zone)];
  const { snapshots, held } = await listSnapshots(services, viewer, name);
  // A date is a day in the collection's time zone, and a time is an instant.
  const timeZone = (start < end && zone) || "UTC";
  const getTimesInRange = (list: readonly { at: number }[]): number[] =>
    list
      .map(({ at }) => at)
      .filter((at) => toLocalTime(at, timeZone) >= start && toLocalTime(at, timeZone) <= end);
  const loaded = getTimesInRange(snapshots);
  const times = loaded.length > 0 ? loaded : getTimesInRange(held);
  const [at = start] = times;
  if (times.length > 1 && at !== start) {
    throw new FieldtrailError(
      "input",
      `That day has several snapshots. --at takes one of ${times.map(formatIsoTime).join(", ")}.`,
    );
  }
  const isHeld = times.length > loaded.length;
  return isHeld ? startReview(services, viewer, name, at, "discard") : startUndo(services, viewer, name, at);
}
