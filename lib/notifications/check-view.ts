/** Finds the rows that are new in a subscribed view. */

import { createSubjectHasher } from "#lib/audit/subjects.ts";
import { isAccountConfirmed } from "#lib/auth/users.ts";
import { listImportGroups } from "#lib/catalog/fields.ts";
import { FieldtrailError } from "#lib/errors.ts";
import { isModelStale } from "#lib/model/staleness.ts";
import { isFirstLoadComplete } from "#lib/sources/freshness.ts";
import { listLinks } from "#lib/sources/links.ts";
import { getSource, listCollections } from "#lib/sources/registry.ts";
import { formatIsoDate, toLocalTime } from "#lib/time.ts";
import { findLinkedName } from "#lib/views/saved-view.ts";
import {
  type AlertTarget,
  describeDroppedFields,
  isPauseError,
  openViewRows,
  type ViewRows,
} from "./alert-target.ts";
import type { AlertServices } from "./services.ts";
import { type Checkpoint, decodeHashes, encodeHashes, type Subscription } from "./subscription.ts";

const MAX_ROW_COUNT = 500_000;

type Progress = Pick<Subscription, "checkpoint" | "pauseReason" | "resumeCheckpoint" | "warning" | "pending">;
type ViewVersion = Checkpoint["version"];

/**
 * `data` has the latest ingestion commit of each collection that the view reads, or 0 until its first load is complete.
 * `configuration` covers all else that changes rows. Returns undefined while a run is changing a collection, so that
 * an import of many files is one event.
 */
async function getViewVersion(
  services: AlertServices,
  { view, collection, user, recipient, isConfigured }: AlertTarget,
): Promise<ViewVersion | undefined> {
  const [data, inputs]: [number[], unknown[]] = [
    [],
    [recipient, isConfigured, isAccountConfirmed(services, user)],
  ];
  const linkedCollections = listCollections(services).filter(({ name }) => name === findLinkedName(view));
  if (linkedCollections.length > 0) inputs.push(listLinks(services, collection.id));
  for (const record of [collection, ...linkedCollections]) {
    const stored = services.getCollection(record.id);
    const state = await stored.getState();
    const isChanging = services.runs.listActive().some(({ source }) => source === record.source);
    if (isChanging || isModelStale(stored, state)) return undefined;
    // A snapshot that only drops a column stores no version.
    const commit = Math.max(state.captured, listImportGroups(state).at(-1)?.snapshot?.commit ?? 0);
    data.push(isFirstLoadComplete(getSource(services, record.source), state) ? commit : 0);
    inputs.push(record, state.edited, state.model?.generation);
  }
  return {
    data,
    day: formatIsoDate(toLocalTime(services.now(), collection.display?.timeZone ?? "UTC")),
    configuration: createSubjectHasher(services, collection.name)(JSON.stringify(inputs)),
  };
}

async function readRowHashes({ file, hashRow, droppedFields }: ViewRows): Promise<Set<number>> {
  const hashes = new Set(droppedFields.map(({ id }) => id));
  for await (const rows of file.batches()) {
    for (const cells of rows) hashes.add(hashRow(cells));
    if (hashes.size > MAX_ROW_COUNT)
      throw new FieldtrailError(
        "input",
        `An alert can follow at most ${MAX_ROW_COUNT.toLocaleString("en")} rows. Save the view with more filters.`,
      );
  }
  return hashes;
}

/**
 * Returns the subscription's new state, or undefined if nothing has changed since its checkpoint. Rows that appear
 * through a first load, a rebuild or a change of settings or grants are recorded without being reported.
 */
export async function checkView(
  services: AlertServices,
  target: AlertTarget,
  { checkpoint, pauseReason, resumeCheckpoint, pending }: Progress,
): Promise<Progress | undefined> {
  const version = await getViewVersion(services, target);
  if (!version || JSON.stringify(version) === JSON.stringify(checkpoint?.version)) return undefined;
  const now = services.now();
  const lastRead = pauseReason ? resumeCheckpoint : checkpoint;
  const previous = lastRead?.version.data.includes(0) ? undefined : lastRead;
  const nextCheckpoint = { startedAt: previous?.startedAt ?? now, checkedAt: now, version };
  let viewRows: ViewRows | undefined;
  try {
    viewRows = await openViewRows(services, target, previous ?? nextCheckpoint);
    const hashes = await readRowHashes(viewRows);
    // A run may have started meanwhile, and the rows would then be newer than `version`.
    if (JSON.stringify(await getViewVersion(services, target)) !== JSON.stringify(version)) return undefined;
    // Scheduled changes take effect without new data. A view without key columns can differ daily by its dates alone.
    const isReported =
      previous &&
      (`${previous.version.data}` !== `${version.data}` ||
        (previous.version.day !== version.day && viewRows.file.keyColumns));
    const newHashes = isReported ? hashes.difference(decodeHashes(previous.rows)) : new Set<number>();
    const pendingHashes = decodeHashes(pending?.rows).union(newHashes);
    return {
      checkpoint: { ...nextCheckpoint, rows: encodeHashes(hashes) },
      pauseReason: undefined,
      resumeCheckpoint: undefined,
      warning: describeDroppedFields(viewRows.droppedFields),
      pending:
        pendingHashes.size > 0
          ? { since: pending?.since ?? now, rows: encodeHashes(pendingHashes) }
          : undefined,
    };
  } catch (error) {
    if (!isPauseError(error)) throw error;
    return {
      checkpoint: { ...nextCheckpoint, rows: "" },
      pauseReason: error.message,
      // A view that opens but exceeds `MAX_ROW_COUNT` would exceed it again from the same checkpoint.
      resumeCheckpoint: viewRows ? undefined : previous,
      warning: undefined,
    };
  }
}
