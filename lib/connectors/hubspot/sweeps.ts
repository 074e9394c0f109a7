/**
 * Scans over all records of an object: the backfill, and sweeps for changes that do not update the
 * modification time.
 */

import { ignoreStatuses, isHttpError } from "#lib/connectors/http.ts";
import { getPositionId, type ScanName } from "./cursors.ts";
import { type ListPage, listRecords } from "./listing.ts";
import type { ObjectSync } from "./object-sync.ts";
import { type Page, type RecordReference, regroupIntoChunks } from "./pages.ts";
import { getMergedIds, type HubspotRecord, MERGED_IDS_PROPERTY, requireTimestamp } from "./records.ts";
import { countRecords, searchById } from "./search.ts";

/** The number of record ids per lookup in the collection. */
const LOOKUP_SIZE = 2000;

export interface Sweep {
  name: ScanName;
  label: string;
  /** The sweep runs in every sync, and hourly in polls. Any other runs daily, and in a full sync. */
  isFrequent?: boolean;
  listPages(sync: ObjectSync): AsyncGenerator<Page>;
}

interface ScannedRecord {
  id: string;
  record: HubspotRecord;
}

/** Converts a listing to pages with resumable checkpoints. */
async function* scanRecords(
  sync: ObjectSync,
  name: ScanName,
  listFrom: (after: string | undefined) => AsyncIterable<ListPage>,
  total?: number,
): AsyncGenerator<Page<ScannedRecord>> {
  const { completed, running } = sync.getCursors()[name];
  // A requested sync restarts the scan, so that it reflects the current state.
  const resumed = name === "backfill" || sync.context.mode === "poll" ? running : undefined;
  const startedAt = resumed?.startedAt ?? sync.now;
  let done = resumed?.done ?? 0;
  try {
    for await (const { records, after } of listFrom(resumed?.after)) {
      done += records.length;
      const checkpoint =
        after && !sync.context.isErased(getPositionId(after))
          ? { [name]: { completed, running: { startedAt, after, done, total } } }
          : undefined;
      yield { items: records.map((record) => ({ id: record.id, record })), checkpoint };
    }
  } catch (error) {
    // A pagination cursor can expire. The next run then restarts the scan.
    if (resumed && isHttpError(error, 400)) yield { items: [], checkpoint: { [name]: { completed } } };
    throw error;
  }
  yield { items: [], checkpoint: { [name]: { completed: startedAt } } };
}

/**
 * Keeps the records for which `selectRecord` returns a reference, given the ids that the collection lists.
 */
async function* filterScannedRecords(
  sync: ObjectSync,
  pages: AsyncIterable<Page<ScannedRecord>>,
  selectRecord: (record: HubspotRecord, listedIds: ReadonlySet<string>) => RecordReference | false,
): AsyncGenerator<Page> {
  for await (const { items, checkpoint } of regroupIntoChunks(pages, LOOKUP_SIZE)) {
    const listedIds = await sync.context.filterListedIds(
      items.flatMap(({ record }) => [record.id, ...getMergedIds(record)]),
    );
    yield { items: items.flatMap(({ record }) => selectRecord(record, listedIds) || []), checkpoint };
  }
}

export async function* scanBackfill(sync: ObjectSync): AsyncGenerator<Page> {
  const { api, object } = sync;
  // The total is only used for progress, and not every type is searchable.
  const total =
    sync.getCursors().backfill.running?.total ??
    (await countRecords(api, object.type).catch(ignoreStatuses()));
  yield* scanRecords(sync, "backfill", (after) => listRecords(api, object.type, after), total);
}

function scanArchived(sync: ObjectSync): AsyncGenerator<Page> {
  const { api, object, context } = sync;
  // A record can be created and archived between two polls without appearing in any search.
  const archivedSince = (sync.getCursors().archived.completed ?? -Infinity) - context.config.delayMs;
  async function* listFrom(after: string | undefined): AsyncGenerator<ListPage> {
    try {
      yield* listRecords(api, object.type, after, { archived: true });
    } catch (error) {
      // Some types have no archive listing. The daily sweep detects their removed records.
      if (after || !isHttpError(error, 400)) throw error;
    }
  }
  return filterScannedRecords(sync, scanRecords(sync, "archived", listFrom), (record, listedIds) => {
    const archivedAt = requireTimestamp(record.archivedAt ?? record.updatedAt);
    return (
      record.archived !== false &&
      (listedIds.has(record.id) || archivedAt >= archivedSince) && { id: record.id, archivedAt }
    );
  });
}

function scanMerged(sync: ObjectSync): AsyncGenerator<Page> {
  const { api, object } = sync;
  async function* listFrom(after: string | undefined): AsyncGenerator<ListPage> {
    const options = { api, type: object.type, onOutOfOrder: () => undefined };
    try {
      for await (const records of searchById(
        options,
        { propertyName: MERGED_IDS_PROPERTY, operator: "HAS_PROPERTY" },
        after,
      ))
        yield { records, after: records.at(-1)?.id };
    } catch (error) {
      if (!isHttpError(error, 400, 404, 410)) throw error;
      if (!object.mergeable) return;
      for await (const { records } of listRecords(api, object.type, undefined, {
        properties: MERGED_IDS_PROPERTY,
      }))
        yield { records };
    }
  }
  return filterScannedRecords(sync, scanRecords(sync, "merged", listFrom), (record, listedIds) => {
    const mergedIds = getMergedIds(record);
    return (
      mergedIds.length > 0 &&
      (!listedIds.has(record.id) || mergedIds.some((id) => listedIds.has(id))) && { id: record.id }
    );
  });
}

/**
 * Finds records that were restored without a new modification time. A full sync rereads every record's
 * history.
 */
function scanUnlisted(sync: ObjectSync): AsyncGenerator<Page> {
  const pages = scanRecords(sync, "unlisted", (after) => listRecords(sync.api, sync.object.type, after));
  return sync.context.mode === "full"
    ? pages
    : filterScannedRecords(
        sync,
        pages,
        (record, listedIds) => !listedIds.has(record.id) && { id: record.id },
      );
}

/** Iterates over the collection's ids, so it also detects permanently deleted records. */
function scanObserved(sync: ObjectSync): AsyncGenerator<Page> {
  return scanRecords(sync, "observed", async function* (after) {
    for await (const page of sync.context.iterateListedIds(Number(after ?? 0)))
      yield { records: page.ids.map((id) => ({ id, properties: {} })), after: String(page.lastKey) };
  });
}

export const SWEEPS: readonly Sweep[] = [
  { name: "archived", label: "Looking for archived", isFrequent: true, listPages: scanArchived },
  { name: "merged", label: "Looking for merged", isFrequent: true, listPages: scanMerged },
  { name: "unlisted", label: "Listing all", listPages: scanUnlisted },
  { name: "observed", label: "Checking the links and calculations of", listPages: scanObserved },
];
