/** The list, batch read and association endpoints of the simulated account. */
import { ResponseError, type SimulatedResponse, type SimulatorBehavior } from "./portal.ts";
import { createRecordSerializer } from "./render.ts";
import { isLive, type RecordStore, type SimulatedRecord } from "./store.ts";

export interface BatchBody {
  inputs: { id: string; after?: string }[];
  properties?: string[];
  propertiesWithHistory?: string[];
}

const matchesArchiveFilter = (record: SimulatedRecord, archived: boolean): boolean =>
  archived ? record.archivedAt !== undefined && !record.purged : isLive(record);

export function listRecords(store: RecordStore, query: URLSearchParams): SimulatedResponse {
  const archived = query.get("archived") === "true";
  const limit = Number(query.get("limit") ?? 10);
  if (limit > 100 || (archived && store.type === "meetings"))
    throw new ResponseError(400, "VALIDATION_ERROR");
  const first = Number(query.get("after") ?? 0);
  const candidates = archived
    ? [...store.storedRecords.values()].filter(({ id }) => id >= first).sort((a, b) => a.id - b.id)
    : store.iterateRecords(first);
  const records: SimulatedRecord[] = [];
  for (const record of candidates)
    if (matchesArchiveFilter(record, archived) && records.push(record) > limit) break;
  const next = records[limit];
  const results = records
    .slice(0, limit)
    .map(createRecordSerializer(store, query.get("properties")?.split(",") ?? []));
  return { body: { results, paging: next && { next: { after: String(next.id) } } } };
}

function createBatchResponse(
  results: object[],
  errors: object[],
  { missingStatus }: SimulatorBehavior,
): SimulatedResponse {
  if (errors.length === 0) return { body: { status: "COMPLETE", results } };
  return { status: missingStatus, body: { status: "COMPLETE", results, numErrors: errors.length, errors } };
}

export function readBatch(
  store: RecordStore,
  body: BatchBody,
  archived: boolean,
  behavior: SimulatorBehavior,
): SimulatedResponse {
  const { inputs, properties = [], propertiesWithHistory } = body;
  if (inputs.length > (propertiesWithHistory?.length ? 50 : 100))
    throw new ResponseError(400, "VALIDATION_ERROR");
  const found = new Map<number, SimulatedRecord>();
  const ids: string[] = [];
  for (const { id } of inputs) {
    let record = store.getRecord(Number(id));
    while (record?.mergedInto !== undefined) record = store.getRecord(record.mergedInto);
    if (record && matchesArchiveFilter(record, archived)) found.set(record.id, record);
    else ids.push(id);
  }
  const results = [...found.values()]
    .reverse()
    .map(createRecordSerializer(store, properties, propertiesWithHistory));
  const errors = ids.length > 0 ? [{ status: "error", category: "OBJECT_NOT_FOUND", context: { ids } }] : [];
  return createBatchResponse(results, errors, behavior);
}

export function readAssociations(
  store: RecordStore,
  to: string,
  { inputs }: BatchBody,
  behavior: SimulatorBehavior,
): SimulatedResponse {
  if (inputs.length > 1000) throw new ResponseError(400, "VALIDATION_ERROR");
  const results: object[] = [];
  const errors: object[] = [];
  for (const { id, after = "0" } of inputs) {
    const associatedIds = store.storedRecords.get(Number(id))?.associations[to] ?? [];
    const end = Number(after) + behavior.associationPageSize;
    if (associatedIds.length > 0) {
      results.push({
        from: { id },
        to: associatedIds
          .slice(Number(after), end)
          .map((toObjectId) => ({ toObjectId, associationTypes: [] })),
        paging: end < associatedIds.length ? { next: { after: String(end) } } : undefined,
      });
    } else {
      const subCategory = "crm.associations.NO_ASSOCIATIONS_FOUND";
      errors.push({
        status: "error",
        category: "OBJECT_NOT_FOUND",
        subCategory,
        context: { fromObjectId: [id] },
      });
    }
  }
  return createBatchResponse(results, errors, behavior);
}
