/**
 * The search endpoint: a lagging index, a different order of ties for each request, and a limit of 10,000
 * results.
 */
import { getModifiedAtProperty } from "#lib/connectors/hubspot/objects.ts";
import type { Filter } from "#lib/connectors/hubspot/search.ts";
import { ResponseError, type SimulatedResponse, type SimulatorBehavior } from "./portal.ts";
import { createRecordSerializer, getCurrentValue } from "./render.ts";
import { isLive, type RecordStore, type SimulatedRecord } from "./store.ts";

export interface SearchBody {
  filterGroups?: { filters: Filter[] }[];
  sorts?: { propertyName: string }[];
  properties?: string[];
  limit?: number;
  after?: string;
}

type Range = [low: number, high: number];

function getFilterRange(filters: readonly Filter[], name: string): Range {
  const filter = filters.find(({ propertyName }) => propertyName === name);
  if (!filter) return [-Infinity, Infinity];
  const value = Number(filter.value);
  const ranges: Record<string, Range> = {
    EQ: [value, value],
    GT: [value + 1, Infinity],
    GTE: [value, Infinity],
    BETWEEN: [value, Number(filter.highValue)],
  };
  const range = ranges[filter.operator];
  if (!range || !(range[0] <= range[1])) throw new ResponseError(400, "VALIDATION_ERROR");
  return range;
}

interface Entry {
  id: number;
  at: number;
}

/**
 * Returns the first `count` generated records in both ranges, and their total. `requestIndex` rotates each
 * group of ties.
 */
function listGeneratedEntries(
  store: RecordStore,
  times: Range,
  ids: Range,
  count: number,
  requestIndex: number,
) {
  const { firstId, count: size, from, perMs } = store.generated;
  const low = Math.max(firstId, ids[0], firstId + (times[0] - from) * perMs);
  const high = Math.min(firstId + size - 1, ids[1], firstId + (times[1] - from + 1) * perMs - 1);
  const entries: Entry[] = [];
  for (let n = low; n <= high && entries.length < count; n++) {
    const instant = Math.floor((n - firstId) / perMs);
    const start = Math.max(low, firstId + instant * perMs);
    const tied = Math.min(high + 1, firstId + (instant + 1) * perMs) - start;
    const id = start + ((n - start + requestIndex) % tied);
    if (!store.storedRecords.has(id)) entries.push({ id, at: from + instant });
  }
  const replaced = [...store.storedRecords.keys()].filter((id) => id >= low && id <= high).length;
  return { entries, total: Math.max(0, high - low + 1) - replaced };
}

export function searchRecords(
  store: RecordStore,
  body: SearchBody,
  { now, indexLagMs }: SimulatorBehavior,
  requestIndex: number,
): SimulatedResponse {
  const { filterGroups = [], sorts = [], properties = [], limit = 10 } = body;
  const offset = Number(body.after ?? 0);
  if (limit > 200 || sorts.length > 1 || offset + limit > 10_000)
    throw new ResponseError(400, "VALIDATION_ERROR");
  const filters = filterGroups[0]?.filters ?? [];
  const modified = getModifiedAtProperty(store.type);
  const [times, ids] = [getFilterRange(filters, modified), getFilterRange(filters, "hs_object_id")];
  const others = filters.filter(
    ({ propertyName }) => propertyName !== modified && propertyName !== "hs_object_id",
  );
  const byTime = sorts[0]?.propertyName === modified;

  const generated =
    others.length > 0
      ? { entries: [], total: 0 }
      : listGeneratedEntries(store, times, ids, offset + limit, byTime ? requestIndex : 0);
  const indexedBy = now() - indexLagMs;
  const storedRecords = [...store.storedRecords.values()].flatMap((record) => {
    const at = record.modified.findLast((time) => time <= indexedBy) ?? Number.NaN;
    const passes = others.every(({ propertyName }) => getCurrentValue(record, propertyName));
    const inRange = at >= times[0] && at <= times[1] && record.id >= ids[0] && record.id <= ids[1];
    return isLive(record) && passes && inRange ? { id: record.id, at } : [];
  });
  const hashId = (id: number): number => Math.imul(id + requestIndex, 2654435761);
  const found = [...generated.entries, ...storedRecords]
    .sort((a, b) => (byTime ? a.at - b.at || hashId(a.id) - hashId(b.id) : a.id - b.id))
    .slice(offset, offset + limit);
  const total = generated.total + storedRecords.length;
  const render = createRecordSerializer(store, properties);
  return {
    body: {
      total,
      results: found.map(({ id }) => render(store.getRecord(id) as SimulatedRecord)),
      paging: offset + limit < total ? { next: { after: String(offset + limit) } } : undefined,
    },
  };
}
