/** Reads the records of one chunk of ids: all batches concurrently, then their associations. */
import { z } from "zod";
import { isHttpError } from "#lib/connectors/http.ts";
import { FieldtrailError } from "#lib/errors.ts";
import { addAssociationNotices, MAX_ASSOCIATION_INPUTS, readAssociations } from "./associations.ts";
import type { Definitions } from "./definitions.ts";
import { readTypeOrSubtypes } from "./engagements.ts";
import type { ObjectSync } from "./object-sync.ts";
import type { RecordReference } from "./pages.ts";
import { type RecordState, toRecordStates } from "./record-states.ts";
import { batchErrorsSchema, type HubspotRecord, MERGED_IDS_PROPERTY, recordSchema } from "./records.ts";

const BATCH_SIZE = 100;
const BATCH_SIZE_WITH_HISTORY = 50;

/** Twenty concurrent batches, whose associations need one request per association type. */
export const CHUNK_SIZE = MAX_ASSOCIATION_INPUTS;

const responseSchema = z.object({ results: z.array(recordSchema), errors: batchErrorsSchema });

export type ReadChunk = (sync: ObjectSync, references: readonly RecordReference[]) => Promise<RecordState[]>;

/** Reads records with their history. Ids that no longer exist in HubSpot are skipped. */
export const readWithHistory: ReadChunk = async (sync, references) => {
  const definitions = await sync.getDefinitions();
  return addAssociations(sync, definitions, await readHistories(sync, definitions, references));
};

/**
 * Reads the values that change without a new modification time, for listed records. A record that no longer
 * exists in HubSpot is marked as removed.
 */
export const readObserved: ReadChunk = async (sync, references) => {
  const definitions = await sync.getDefinitions();
  const calculatedOnly = { ...definitions, stated: [] };
  const requestedIds = new Set(references.map(({ id }) => id));
  const found = await readBatches(
    sync,
    [...requestedIds],
    buildPropertyRequest(calculatedOnly),
    false,
    (record) =>
      requestedIds.has(record.id) && !record.archived
        ? toRecordStates(record, calculatedOnly).slice(0, 1)
        : [],
  );
  const moved = await readHistories(sync, definitions, findMissingReferences(references, found));
  const removed = findMissingReferences(references, [...found, ...moved]).map(({ id }) => ({
    id,
    stated: [],
    removal: {},
  }));
  return addAssociations(sync, definitions, [...found, ...moved, ...removed]);
};

interface PropertyRequest {
  properties: string[];
  propertiesWithHistory?: string[];
}

/** A request without history allows batches of twice the size. */
function buildPropertyRequest({ stated, calculated }: Definitions): PropertyRequest {
  const withHistory = [
    ...stated,
    ...calculated.flatMap(({ column, hasHistory }) => (hasHistory ? column : [])),
  ].map(({ key }) => key);
  const properties = [
    ...new Set([MERGED_IDS_PROPERTY, ...withHistory, ...calculated.map(({ column }) => column.key)]),
  ];
  if (withHistory.length === 0) return { properties };
  return { properties, propertiesWithHistory: [...new Set([MERGED_IDS_PROPERTY, ...withHistory])] };
}

function findMissingReferences(
  references: readonly RecordReference[],
  recordStates: readonly RecordState[],
): RecordReference[] {
  const returnedIds = new Set(recordStates.map(({ id }) => id));
  return references.filter(({ id }) => !returnedIds.has(id));
}

async function readHistories(
  sync: ObjectSync,
  definitions: Definitions,
  references: readonly RecordReference[],
): Promise<RecordState[]> {
  const request = buildPropertyRequest(definitions);
  const archivedAt = new Map(references.map((reference) => [reference.id, reference.archivedAt]));
  const readSubset = (subset: readonly RecordReference[], archived: boolean): Promise<RecordState[]> =>
    readBatches(sync, [...new Set(subset.map(({ id }) => id))], request, archived, (record) =>
      toRecordStates(record, definitions, archivedAt.get(record.id)),
    );
  const live = references.filter((reference) => reference.archivedAt === undefined);

  const recordStates = await readSubset(live, false);
  // A record may be archived after it was listed, and restored before the archive is queried.
  recordStates.push(...(await readSubset(findMissingReferences(references, recordStates), true)));
  recordStates.push(...(await readSubset(findMissingReferences(live, recordStates), false)));
  for (const { id, archivedAt: at } of findMissingReferences(references, recordStates))
    if (at !== undefined) recordStates.push({ id, stated: [], removal: { at } });

  return recordStates;
}

/** Each response is converted on arrival, because it is many times larger than the converted records. */
async function readBatches(
  { api, object }: ObjectSync,
  ids: readonly string[],
  request: PropertyRequest,
  archived: boolean,
  convertRecord: (record: HubspotRecord) => RecordState[],
): Promise<RecordState[]> {
  const size = request.propertiesWithHistory ? BATCH_SIZE_WITH_HISTORY : BATCH_SIZE;
  const batches = Array.from({ length: Math.ceil(ids.length / size) }, async (_, i) => {
    const unreadIds = new Set(ids.slice(i * size, (i + 1) * size));
    return readTypeOrSubtypes(object.type, async (type) => {
      if (unreadIds.size === 0) return [];
      const { results, errors } = await api
        .requestCrm("objects", `${type}/batch/read`, responseSchema, {
          query: archived ? { archived } : {},
          json: { inputs: [...unreadIds].map((id) => ({ id })), ...request },
        })
        .catch((error: unknown) => {
          // Some types have no archive.
          if (archived && isHttpError(error, 400)) return { results: [], errors: [] };
          throw error;
        });
      if (errors.some(({ category }) => category !== "OBJECT_NOT_FOUND"))
        throw new FieldtrailError(
          "source",
          "HubSpot could not read part of a batch. The next sync retries it.",
        );
      for (const { id } of results) unreadIds.delete(id);
      return results.flatMap(convertRecord);
    });
  });
  return (await Promise.all(batches)).flat(2);
}

/** Requests associations by the returned ids, which differ from the requested ids after a merge. */
async function addAssociations(
  sync: ObjectSync,
  { associations }: Definitions,
  recordStates: RecordState[],
): Promise<RecordState[]> {
  const ids = [...new Set(recordStates.filter(({ observed }) => observed).map(({ id }) => id))];
  const associationsByType = await Promise.all(associations.map(({ to }) => readAssociations(sync, to, ids)));
  for (const { id, observed } of recordStates)
    for (const { byId } of associationsByType) observed?.push(byId.get(id) ?? null);
  addAssociationNotices(sync, associationsByType);
  return recordStates;
}
