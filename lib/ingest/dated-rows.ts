/**
 * Reads and rewrites the dated rows of an entity. Their positions depend only on which rows exist, so imports, undo
 * and regrouping all change the set of rows and then call `reviseDatedRows`.
 */

import { MIN_TIME } from "#lib/clickhouse/query.ts";
import type { Write } from "#lib/storage/collection.ts";
import { type ImportTimeline, toReportedVersion } from "#lib/storage/import-timeline.ts";
import {
  applyVersion,
  comparePositions,
  createBlankVersion,
  type EntityHistory,
  isDatedRow,
  mergeVersions,
  type Version,
} from "#lib/storage/version.ts";
import type { VersionStore } from "#lib/storage/version-store.ts";
import { DAY_MS, findMisorderedDate, listMisorderedDates, toUtcTime } from "#lib/time.ts";
import { alignRows, type DatedRow } from "./align-rows.ts";
import { getUnmovedTime } from "./date-order.ts";
import { applyContinuations } from "./period-ends.ts";
import { dropReplacedRows } from "./replaced-rows.ts";
import { reviseHistory } from "./revise-history.ts";
import { listEntitiesBetween } from "./snapshot-entities.ts";

/**
 * The `seq` of a dated row is its sequence plus its index among the entity's rows of that time, so any number of rows
 * can share a sequence. The returned function gives that index, if it is called with the time of each row in order.
 */
export function createRowIndexer(): (at: number) => number {
  let [previousAt, index] = [Number.NaN, 0];
  return (at) => {
    index = at === previousAt ? index + 1 : 0;
    previousAt = at;
    return index;
  };
}

/** `version` has every reported cell. `sequence` is ignored unless the row's import has a sequence column. */
export function toDatedRow(version: Version, timeline: ImportTimeline, sequence = 0): DatedRow {
  const {
    hasOnlyOffsets,
    isSequenced,
    recordedAt = version.origin,
  } = timeline.toObservation(version).coverage ?? {};
  const time = hasOnlyOffsets ? version.at : getUnmovedTime(version.at, timeline.timeZone);
  return {
    version,
    time,
    isDate: !hasOnlyOffsets && time % DAY_MS === 0,
    sequence: isSequenced ? sequence : undefined,
    recordedAt,
  };
}

/** Returns the dated rows of `history` that match `isIncluded`. Each also has the `otherFields` that it reported empty. */
export function listDatedRows(
  { before, versions }: EntityHistory,
  timeline: ImportTimeline,
  otherFields: Iterable<number> = [],
  isIncluded: (version: Version) => boolean = () => true,
): DatedRow[] {
  if (versions.length === 0) return [];
  const state = before.slice();
  const fields = new Set([...otherFields, ...Object.keys(before).map(Number)]);
  for (const version of versions) for (const field of version.fields) fields.add(field);
  const rows: DatedRow[] = [];
  const getRowIndex = createRowIndexer();
  for (const version of versions) {
    applyVersion(state, version);
    if (!isDatedRow(version)) continue;
    const sequence = version.seq - getRowIndex(version.at);
    if (isIncluded(version))
      rows.push(
        toDatedRow(toReportedVersion(timeline.toObservation(version), fields, state), timeline, sequence),
      );
  }
  return rows;
}

/** Called with the rows of a time on which imports disagree. Unless it throws, all are kept, in import order. */
export type ConflictHandler = (rows: readonly DatedRow[]) => void;

/** Returns the versions that turn the rows `stored` of `history` into `rows`. Each import's rows must be in its order. */
export function reviseDatedRows(
  history: EntityHistory,
  stored: readonly DatedRow[],
  rows: readonly DatedRow[],
  timeline: ImportTimeline,
  onConflict?: ConflictHandler,
): Version[] {
  const { timeZone } = timeline;
  // A time zone conversion is slow, and most tables have either only dates or only times.
  const times = rows.some(({ isDate }) => isDate) ? rows.filter(({ isDate }) => !isDate) : [];
  const movedDates = listMisorderedDates(
    times.map(({ time }) => time),
    timeZone,
  );
  const vacated = new Set(stored);
  const reports: Version[] = [];
  for (const [at, slotRows] of Map.groupBy(applyContinuations(rows, timeZone), ({ time, isDate }) =>
    isDate && (movedDates.has(time) || timeline.isMisorderedDate(time)) ? toUtcTime(time, timeZone) : time,
  )) {
    const aligned = alignRows(slotRows, timeline.sourceIdField);
    if (!aligned) onConflict?.(slotRows);
    let [sequence, index] = [0, 0];
    for (const row of aligned ??
      slotRows.toSorted(
        (a, b) => (a.sequence ?? 0) - (b.sequence ?? 0) || a.version.origin - b.version.origin,
      )) {
      const { version } = row;
      sequence = row.sequence ?? sequence;
      const seq = sequence + index++;
      const hasPosition = version.at === at && version.seq === seq;
      if (!(hasPosition && vacated.delete(row)))
        reports.push(hasPosition ? version : { ...version, at, seq });
    }
  }
  const blanks = [...vacated].map(({ version }) => createBlankVersion(version));
  const { versions } = mergeVersions({ before: [], versions: blanks }, reports.sort(comparePositions));
  return reviseHistory(history, versions, timeline).written;
}

/** Drops the replaced rows of `entities`, and positions the others. Returns true if it dropped any. */
export async function realignDatedRows(
  versions: VersionStore,
  entities: Iterable<number>,
  onConflict?: ConflictHandler,
): Promise<boolean> {
  const { timeline } = versions;
  let hasDropped = false;
  await versions.update(entities, MIN_TIME, (_, history) => {
    const stored = listDatedRows(history, timeline);
    const rows = dropReplacedRows(stored, timeline);
    hasDropped ||= rows.length < stored.length;
    return reviseDatedRows(history, stored, rows, timeline, onConflict);
  });
  return hasDropped;
}

/** Moves the rows of the date, if any, that a snapshot at `at` misorders. Call it after adding or removing that snapshot. */
export async function realignMisorderedDate(write: Write, versions: VersionStore, at: number): Promise<void> {
  const { timeZone, hasDatedFiles } = versions.timeline;
  const date = findMisorderedDate(at, timeZone);
  if (date === undefined || !hasDatedFiles) return;
  const dayStart = toUtcTime(date, timeZone);
  await realignDatedRows(versions, await listEntitiesBetween(write, date, dayStart));
}
