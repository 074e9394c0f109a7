/**
 * An end date that no row of its file continues is stored as a deletion. A row of another file or of a merged id can
 * continue it, so the deletion is marked, and has no cell for as long as such a row is loaded.
 */
import { PRESENCE } from "#lib/catalog/catalog.ts";
import { getCell, isRejected, type Version } from "#lib/storage/version.ts";
import { DAY_MS, toLocalTime } from "#lib/time.ts";
import type { DatedRow } from "./align-rows.ts";
import { getMaxGap } from "./batch.ts";
import { type Cells, UNLISTED_CELLS } from "./row-mapper.ts";

/** Entries of `skipped` that are above every field id. The first marks a row whose end cell is not reported. */
const [UNKNOWN_END_MARKER, END_MARKER] = [65_534, 65_535];

export const END_CELLS: Cells = { ...UNLISTED_CELLS, skipped: [END_MARKER] };
const CONTINUED_END_CELLS: Cells = { fields: [], cells: [], skipped: [PRESENCE, END_MARKER] };

export function markUnknownEnd(cells: Cells): Cells {
  return { ...cells, skipped: [...cells.skipped, UNKNOWN_END_MARKER] };
}

export function isPeriodEnd({ skipped }: Version): boolean {
  return skipped.includes(END_MARKER);
}

/** Returns one entity's `rows`, with new objects for the ends that have become continued or have ceased to be. */
export function applyContinuations(rows: readonly DatedRow[], timeZone: string): readonly DatedRow[] {
  if (!rows.some(({ version }) => isPeriodEnd(version))) return rows;
  const starts = rows.flatMap(({ time, version }) =>
    getCell(version, PRESENCE) ? { start: toLocalTime(time, timeZone), origin: version.origin } : [],
  );
  return rows.map((row) => {
    const { version, time } = row;
    if (!isPeriodEnd(version)) return row;
    const end = toLocalTime(time, timeZone);
    // A row that is valid for one day is stored with the next day as its end, which its own file has not continued.
    const isOneDay = starts.some(({ start, origin }) => origin === version.origin && start === end - DAY_MS);
    const isContinued = starts.some(
      ({ start, origin }) =>
        !(isOneDay && origin === version.origin) && start >= end && start <= end + getMaxGap(end),
    );
    return isContinued === isRejected(version)
      ? row
      : { ...row, version: { ...version, ...(isContinued ? CONTINUED_END_CELLS : END_CELLS) } };
  });
}

/** The validity of a row. A deletion has no `endAt`. */
export interface Period {
  at: number;
  endAt?: number | null;
}

/** Returns the periods of one import's stored `rows`: each lasts until the next row or end. */
export function listPeriods(rows: readonly DatedRow[]): Period[] {
  return rows
    .toSorted((a, b) => a.time - b.time || Number(isPeriodEnd(b.version)) - Number(isPeriodEnd(a.version)))
    .map(({ time, version }, index, sorted) => ({
      at: time,
      ...(getCell(version, PRESENCE) &&
        !version.skipped.includes(UNKNOWN_END_MARKER) && { endAt: sorted[index + 1]?.time ?? Infinity }),
    }));
}

/** Returns the ends among `stored` of the rows for which `periods` have a later end, or none. */
export function listContradictedEnds(stored: readonly DatedRow[], periods: readonly Period[]): DatedRow[] {
  const sortedPeriods = periods.toSorted((a, b) => a.at - b.at);
  return stored.filter(({ version, time }) => {
    const period = isPeriodEnd(version) && sortedPeriods.findLast(({ at }) => at < time);
    if (!period || (period.endAt ?? time) <= time) return false;
    return !stored.some(
      (other) => other.time > period.at && other.time < time && !isPeriodEnd(other.version),
    );
  });
}
