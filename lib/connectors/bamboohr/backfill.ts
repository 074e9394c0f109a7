/** Converts effective-dated table rows to stated values, and reconciles snapshot values with them. */
import { areEquivalentValues } from "#lib/catalog/equivalence.ts";
import { DAY_MS, parseIsoTime } from "#lib/time.ts";
import type { Cell } from "./roster.ts";
import { MANAGER_KEY } from "./standard-fields.ts";
import type { TableRow } from "./table.ts";
import { toFirstNameFirst } from "./values.ts";

export interface DatedRow extends TableRow {
  at: number;
}

/** Returns midnight UTC of the ISO date at the start of `cell`. */
export function parseCellDate(cell: Cell): number | undefined {
  return parseIsoTime(cell?.slice(0, 10) ?? "")?.at;
}

/**
 * Sorts `rows` by effective date and drops undated ones. Among rows with the same date the last one wins: a
 * row in `preferredRowIds`, otherwise the highest id.
 */
export function sortDatedRows(rows: readonly TableRow[], preferredRowIds: ReadonlySet<string>): DatedRow[] {
  return rows
    .flatMap((row) => {
      const at = parseCellDate(row.date);
      return at === undefined ? [] : { id: row.id, date: row.date, cells: row.cells, at };
    })
    .sort(
      (a, b) =>
        a.at - b.at ||
        Number(preferredRowIds.has(a.id)) - Number(preferredRowIds.has(b.id)) ||
        Number(a.id) - Number(b.id),
    );
}

export function getStatedValue(key: string, row: DatedRow | undefined, index: number): Cell {
  const cell = row ? (row.cells[index] ?? null) : "";
  return cell && key === MANAGER_KEY ? toFirstNameFirst(cell) : cell;
}

const splitNameWords = (name: string): string[] =>
  name
    .toLowerCase()
    .split(/[\s,.()"]+/)
    .filter((word) => word && !/^(jr|sr|ii|iii|iv)$/.test(word));

/** Whether a snapshot value and a table value are equal after normalization. */
export function isSameValue(key: string, observed: string, stated: string): boolean {
  if (observed.toLowerCase() === stated.toLowerCase()) return true;
  if (!observed || !stated) return false;
  // One may contain a middle or preferred name where the other has the legal name, so only last names are
  // compared.
  if (key === MANAGER_KEY) return splitNameWords(observed).at(-1) === splitNameWords(stated).at(-1);
  return areEquivalentValues("money", observed, stated);
}

/**
 * Returns the value to record as observed. If `observed` matches the current, previous-day or a future row,
 * the value of the row in effect at `now` is returned: the account's date can differ from the UTC date, and a
 * future hire is reported early or not at all. Otherwise `observed` contradicts the table and is returned
 * unchanged.
 */
export function reconcileObservedValue(
  key: string,
  observed: Cell,
  rows: readonly DatedRow[],
  index: number,
  now: number,
): Cell {
  const currentRow = rows.findLast(({ at }) => at <= now);
  const stated = getStatedValue(key, currentRow, index);
  if (observed === null || stated === null || observed === stated || rows.length === 0) return observed;
  const previousDayRow = rows.findLast(({ at }) => at <= now - DAY_MS / 2);
  const matchesTableRow = [currentRow, previousDayRow, ...rows.filter(({ at }) => at > now)].some((row) =>
    isSameValue(key, observed, getStatedValue(key, row, index) ?? ""),
  );
  return matchesTableRow ? stated : observed;
}
