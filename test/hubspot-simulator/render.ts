import { getModifiedAtProperty } from "#lib/connectors/hubspot/objects.ts";
import { DAY_MS } from "#lib/time.ts";
import { getModifiedAt, type RecordStore, type Revision, type SimulatedRecord } from "./store.ts";

let day = { start: 0, prefix: "1970-01-01T" };

const padNumber = (number: number, width: number): string => String(Math.floor(number)).padStart(width, "0");

/** Several times faster than `toISOString`, which would be the bottleneck of the benchmark. */
function formatTimestamp(at: number): string {
  const ms = at % DAY_MS;
  if (at - ms !== day.start) day = { start: at - ms, prefix: new Date(at).toISOString().slice(0, 11) };
  return `${day.prefix}${padNumber(ms / 3_600_000, 2)}:${padNumber((ms / 60_000) % 60, 2)}:${padNumber((ms / 1000) % 60, 2)}.${padNumber(ms % 1000, 3)}Z`;
}

export function getCurrentValue(record: SimulatedRecord, name: string): string | null {
  const value = record.values[name];
  return value === undefined ? (record.history[name]?.at(-1)?.value ?? null) : value;
}

/**
 * Returns a function that serializes a record as the API does, with the requested properties that are
 * defined.
 */
export function createRecordSerializer(
  store: RecordStore,
  requestedNames: readonly string[],
  withHistory?: readonly string[],
): (record: SimulatedRecord) => object {
  const isDefined = (name: string): boolean => store.properties.some((property) => property.name === name);
  const [names, historyNames] = [requestedNames.filter(isDefined), withHistory?.filter(isDefined)];
  const readTimeNames = new Set(
    store.properties.flatMap(({ name, fieldType }) => (fieldType === "calculation_read_time" ? name : [])),
  );
  const maxRevisions = store.type === "contacts" ? 45 : 20;
  const modified = getModifiedAtProperty(store.type);
  return (record) => {
    const [id, updatedAt] = [String(record.id), formatTimestamp(getModifiedAt(record))];
    const properties: Record<string, string | null> = {};
    for (const name of names) properties[name] = getCurrentValue(record, name);
    properties.hs_object_id = id;
    properties[modified] = updatedAt;
    const histories: Record<string, object[]> = {};
    for (const name of historyNames ?? []) {
      // The only revision of a read-time calculation has the time of the request.
      const value = readTimeNames.has(name) ? getCurrentValue(record, name) : null;
      const revisions: Revision[] =
        value === null ? (record.history[name] ?? []) : [{ value, at: store.now() }];
      histories[name] = revisions
        .slice(-maxRevisions)
        .reverse()
        .map(({ value, at, user }) => ({
          value,
          timestamp: formatTimestamp(at),
          sourceType: user ? "CRM_UI" : "API",
          updatedByUserId: user || undefined,
        }));
    }
    return {
      id,
      createdAt: formatTimestamp(record.createdAt),
      updatedAt,
      archived: record.archivedAt !== undefined,
      archivedAt: record.archivedAt && formatTimestamp(record.archivedAt),
      properties,
      propertiesWithHistory: historyNames && histories,
    };
  };
}
