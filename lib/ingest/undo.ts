/** Removes one import, so that history and the catalog are as if it had never been imported. */

import { isDeepStrictEqual } from "node:util";
import type { Catalog, EntityMerge, Layout, Tracking } from "#lib/catalog/catalog.ts";
import { CatalogDraft } from "#lib/catalog/catalog-draft.ts";
import { revertDetectedPolicies, revertImport } from "#lib/catalog/revert-import.ts";
import { FieldtrailError } from "#lib/errors.ts";
import type { Collection, Job, Write } from "#lib/storage/collection.ts";
import {
  applyCommit,
  applyEvents,
  type CommitEvent,
  type DatedFile,
  type Snapshot,
} from "#lib/storage/state.ts";
import { createBlankVersion, SNAPSHOT_SEQ } from "#lib/storage/version.ts";
import { VersionStore } from "#lib/storage/version-store.ts";
import { formatIsoTime } from "#lib/time.ts";
import { realignMisorderedDate } from "./dated-rows.ts";
import { resolveTypesAfterCommit } from "./edit-fields.ts";
import { findIdGroups, getIdsByEntity } from "./id-groups.ts";
import { ingestSnapshot } from "./ingest-snapshot.ts";
import { moveSnapshots } from "./move-snapshots.ts";
import { regroupEntities } from "./regroup-entities.ts";
import { reviseHistory } from "./revise-history.ts";
import { getSnapshotEntities } from "./snapshot-entities.ts";
import { storeStatedValueConflicts } from "./stated-value-conflicts.ts";
import { buildStoredSnapshotBatch } from "./stored-snapshot.ts";
import { withdrawDatedRows } from "./undo-dated-rows.ts";
import { withdrawStatedValues } from "./withdraw-stated-values.ts";

export function findSnapshot({ snapshots, datedFiles }: Write["state"], at: number): Snapshot {
  const snapshot = snapshots.find((candidate) => candidate.at === at || candidate.date === at);
  if (snapshot) return snapshot;
  const neighbors = [snapshots.findLast((other) => other.at < at), snapshots.find((other) => other.at > at)];
  const nearest = neighbors.flatMap((neighbor) => (neighbor ? formatIsoTime(neighbor.at) : [])).join(" and ");
  const hints = [
    nearest && `Nearest: ${nearest}.`,
    datedFiles.length > 0 && "To undo an import of dated rows, give --run with its id from `runs`.",
  ];
  throw new FieldtrailError(
    "not-found",
    ["No snapshot is loaded for that date.", ...hints].filter(Boolean).join(" "),
  );
}

/** Returns the catalog as it must be after `event` has removed `undone`. */
function buildRevertedCatalog(
  write: Write,
  event: CommitEvent,
  undone: Snapshot | DatedFile,
  tracking?: Tracking,
): Catalog {
  const state = applyCommit(write.state, { id: write.id, run: write.job.id, event });
  return revertImport(state, state.catalog.layouts[undone.layout] as Layout, tracking);
}

/** Commits `event`, after moving the remaining rows of `entities` within their id groups. */
async function commitUndo(
  write: Write,
  versions: VersionStore,
  entities: Iterable<number>,
  parts: { event: CommitEvent; catalog: Catalog; captures?: boolean; pastMerges?: EntityMerge[] },
): Promise<void> {
  const { entityMerges = [], hasFeed, hasStatements } = parts.catalog;
  const draft = new CatalogDraft(parts.catalog);
  const ids = hasFeed || hasStatements ? [] : (await getIdsByEntity(write, entities)).values();
  const groups = await findIdGroups(write, ids, [...entityMerges, ...(parts.pastMerges ?? [])]);
  if (groups.size > 0) versions.timeline.sourceIdField = draft.registerSourceIdField();
  await regroupEntities(write, versions, groups, entityMerges, draft.distinctVariantSets);
  const { event } = parts;
  await write.commit({
    event:
      event.type === "undo-dated"
        ? { ...event, movedSnapshots: await moveSnapshots(write, versions) }
        : event,
    catalog: resolveTypesAfterCommit(write, { event, catalog: draft.buildCatalog() }),
    captures: parts.captures || versions.hasWritten,
  });
}

async function restoreReplacedSnapshot(
  write: Write,
  snapshot: Snapshot,
  original: Snapshot,
  tracking?: Tracking,
): Promise<void> {
  const catalog = buildRevertedCatalog(
    write,
    { ...original, at: snapshot.at, isRestored: true },
    snapshot,
    tracking,
  );
  const scope = { ...write.scope, watermark: original.commit, pending: [] };
  const batch = { ...buildStoredSnapshotBatch(write.db, scope, catalog, original), isRestored: true };
  // The batch is ingested under the reverted catalog, and both are committed together.
  const revertedWrite: Write = {
    ...write,
    state: { ...write.state, catalog },
    commit: (parts) => write.commit({ ...parts, catalog: parts.catalog ?? catalog }),
  };
  // A field that was blocked or ignored since keeps its values until a purge.
  const storedFieldIds = new Set(catalog.layouts[original.layout]?.fields);
  await ingestSnapshot(revertedWrite, batch, { storedFieldIds });
}

/** If the snapshot replaced another, that one returns. `tracking` replaces the `--ignore` and `--only` lists. */
export function undoSnapshot(
  collection: Collection,
  job: Job,
  time: number,
  tracking?: Tracking,
): Promise<void> {
  return collection.write(job, async (write) => {
    const snapshot = findSnapshot(write.state, time);
    const { at } = snapshot;
    if (snapshot.replaced && !write.state.catalog.hasStatements)
      return restoreReplacedSnapshot(write, snapshot, snapshot.replaced, tracking);
    const versions = new VersionStore(write);
    versions.timeline.setSnapshot(at);
    const blankVersion = createBlankVersion({ at, seq: SNAPSHOT_SEQ });
    const { stored } = await getSnapshotEntities(write, at);
    await versions.update(
      stored,
      at,
      (_, history) => reviseHistory(history, [blankVersion], versions.timeline).written,
    );
    await realignMisorderedDate(write, versions, at);
    const captures = await withdrawStatedValues(write, at);
    const next = write.state.snapshots.find((other) => other.at > at);
    if (next && write.state.catalog.hasStatements) await storeStatedValueConflicts(write, versions, next.at);
    const event = { type: "undo", at } as const;
    await commitUndo(write, versions, stored, {
      event,
      captures,
      catalog: buildRevertedCatalog(write, event, snapshot, tracking),
    });
  });
}

export function undoDatedFile(
  collection: Collection,
  job: Job,
  commit: number,
  tracking?: Tracking,
): Promise<void> {
  return collection.write(job, async (write) => {
    const file = write.state.datedFiles.find((candidate) => candidate.commit === commit);
    if (!file) throw new FieldtrailError("not-found", "That import is no longer loaded.");
    const event = { type: "undo-dated", import: commit } as const;
    const writeAfterUndo = {
      ...write,
      state: applyEvents(write.state, [{ ...event, commit: write.id, run: job.id }]),
    };
    const versions = new VersionStore(writeAfterUndo);
    const { entities, pastMerges } = await withdrawDatedRows(writeAfterUndo, versions, file);
    await commitUndo(write, versions, entities, {
      event,
      pastMerges,
      catalog: buildRevertedCatalog(write, event, file, tracking),
    });
  });
}

/** Returns the catalog without the policies that the values of a removed import caused. */
export function buildLiftedCatalog(state: Write["state"], layoutIndex: number): Catalog {
  const layout = state.catalog.layouts[layoutIndex] as Layout;
  const unblocked = { ...state, catalog: revertDetectedPolicies(state, layout, "blocked") };
  return revertDetectedPolicies(unblocked, layout, "restricted");
}

/** Lifts the policies that a removed import caused. Call it once the model no longer has that import's values. */
export function revertPolicies(collection: Collection, job: Job, layoutIndex: number): Promise<void> {
  return collection.write(job, async ({ state, commit }) => {
    const catalog = buildLiftedCatalog(state, layoutIndex);
    if (!isDeepStrictEqual(catalog, state.catalog)) await commit({ catalog });
  });
}
