/** Converts HubSpot records to stated and observed values. */

import { areEquivalentValues } from "#lib/catalog/equivalence.ts";
import type { StatedValue } from "#lib/ingest/batch.ts";
import type { TypedColumn } from "./columns.ts";
import type { Definitions } from "./definitions.ts";
import { getRevisionAuthor, type Owners } from "./owners.ts";
import {
  getMergedIds,
  type HubspotRecord,
  MERGED_IDS_PROPERTY,
  requireTimestamp,
  splitIds,
  toPropertyText,
} from "./records.ts";

/** The state of one record from one read. */
export interface RecordState {
  id: string;
  createdAt?: number;
  updatedAt?: number;
  stated: StatedValue[];
  /** By index in `Definitions.observed`; `null` means not reported. Only set for a live record. */
  observed?: (string | null)[];
  /** The ids merged into this record, by merge time. */
  merges?: Map<number, string[]>;
  /** Set if the record was removed. `at` is undefined if the removal time is unknown. */
  removal?: { at?: number; mergedInto?: string };
}

/** Returns the state of `record`, followed by that of each record merged into it. */
export function toRecordStates(
  record: HubspotRecord,
  definitions: Definitions,
  archivedAt?: number,
): RecordState[] {
  const { id } = record;
  const updatedAt = requireTimestamp(record.updatedAt);
  const createdAt = record.createdAt ? requireTimestamp(record.createdAt) : undefined;
  const recordState: RecordState = {
    id,
    createdAt,
    updatedAt,
    stated: getStatedValues(record, definitions, { createdAt, updatedAt }),
  };
  const observed = readCalculatedValues(record, definitions, recordState.stated);
  if (record.archived)
    recordState.removal = { at: record.archivedAt ? requireTimestamp(record.archivedAt) : archivedAt };
  else recordState.observed = observed;

  const mergedStates = getMergedIds(record).map((mergedId): RecordState => {
    const revision = record.propertiesWithHistory?.[MERGED_IDS_PROPERTY]?.findLast(({ value }) =>
      splitIds(value).includes(mergedId),
    );
    const at = revision ? requireTimestamp(revision.timestamp) : updatedAt;
    recordState.merges ??= new Map();
    recordState.merges.set(at, [...(recordState.merges.get(at) ?? []), mergedId]);
    return { id: mergedId, stated: [], removal: { at, mergedInto: id } };
  });
  return [recordState, ...mergedStates];
}

/** Appends the property's revisions to `statedValues`, and returns the newest. */
function appendRevisions(
  record: HubspotRecord,
  column: TypedColumn,
  owners: Owners,
  statedValues: StatedValue[],
): StatedValue | undefined {
  const revisions = record.propertiesWithHistory?.[column.key];
  let latest: StatedValue | undefined;
  // Oldest first, so that the later of two revisions in the same millisecond wins.
  for (const revision of Array.isArray(revisions) ? revisions.toReversed() : []) {
    const statedValue = {
      column,
      effectiveAt: requireTimestamp(revision.timestamp),
      value: normalizeValue(column.type, toPropertyText(revision.value) ?? ""),
      by: getRevisionAuthor(revision, owners),
    };
    statedValues.push(statedValue);
    if (statedValue.effectiveAt >= (latest?.effectiveAt ?? -Infinity)) latest = statedValue;
  }
  return latest;
}

/**
 * Appends the real revisions of calculated properties to `statedValues`. Returns each current value that no
 * revision accounts for: its time is unknown, so it is observed.
 */
function readCalculatedValues(
  record: HubspotRecord,
  { calculated, owners }: Definitions,
  statedValues: StatedValue[],
): (string | null)[] {
  return calculated.map(({ column, hasHistory }) => {
    const latest = hasHistory ? appendRevisions(record, column, owners, statedValues) : undefined;
    const current = toPropertyText(record.properties[column.key]);
    if (current === undefined) return null;
    const value = normalizeValue(column.type, current ?? "");
    return latest && isSameValue(column.type, latest.value, value) ? null : value;
  });
}

const CREATE_DATE = /^(hs_)?createdate$/;

function getStatedValues(
  record: HubspotRecord,
  { stated, owners }: Definitions,
  { createdAt, updatedAt }: { createdAt?: number; updatedAt: number },
): StatedValue[] {
  const values: StatedValue[] = [];
  for (const column of stated) {
    const { type } = column;
    const current = toPropertyText(record.properties[column.key]);
    const latest = appendRevisions(record, column, owners, values);
    // An absent property was not reported, and a null without history was never set.
    if (current === undefined || (current === null && !latest)) continue;
    const value = normalizeValue(type, current ?? "");
    // A value without a matching revision, such as a cleared value, is dated at the last modification.
    if (!latest) {
      const effectiveAt = CREATE_DATE.test(column.key) ? (createdAt ?? updatedAt) : updatedAt;
      values.push({ column, effectiveAt, value });
    } else if (latest.effectiveAt <= updatedAt && !isSameValue(type, latest.value, value)) {
      // If a revision is newer than the record's `updatedAt`, the current value is stale and is ignored.
      values.push({ column, effectiveAt: Math.max(updatedAt, latest.effectiveAt + 1), value });
    }
  }
  return values;
}

const EPOCH_MS = /^-?\d{1,15}$/;

/**
 * Converts a date in epoch milliseconds to ISO 8601. The function is pure, so every read stores the same
 * text.
 */
function normalizeValue(type: string, text: string): string {
  if ((type !== "date" && type !== "datetime") || !EPOCH_MS.test(text)) return text;
  const iso = new Date(Number(text)).toISOString().replace(".000Z", "Z");
  return type === "date" ? iso.replace("T00:00:00Z", "") : iso;
}

/** Every enumeration can hold several options, whatever its field type. */
function isSameValue(type: TypedColumn["type"], a: string, b: string): boolean {
  return areEquivalentValues(type === "code" ? "list" : type, a, b);
}
