/** Removes what spreadsheets and database exports add to a cell. */
import type { ColumnMapping } from "./columns.ts";
import { isSpreadsheetRounded } from "./numbers.ts";
import type { ParsedRecord } from "./records.ts";

const [APOSTROPHE, PLUS] = [39, 43];
const FULL_WIDTH_ZERO = 0xff10;
/** A number or date that was typed with a Japanese or Chinese input method. */
const FULL_WIDTH_NUMBER = /^[０-９][０-９，．／－：％年月日\d,./:% -]*$/;
/** The null values of databases and pandas, and the empty dates of SAP, MySQL and Excel. */
const NULL_TEXT =
  /^\s*(NULL|null|\\N|NaT|[(<[](NULL|null|NA|blank)[)>\]]|00000000|0000-00-00([ T]00:00:00)?|00[./](00[./]0000|01[./]1900)|1\/0\/1900)\s*$/;
/** Excel's accounting format writes zero as a dash beside the currency. */
const ACCOUNTING_ZERO = /^\s*(\p{Sc})\s*-\s*$|^\s*-\s*(\p{Sc})\s*$/u;
/** By character code: 1 if either pattern can start with it. This avoids the regular expressions for most cells. */
const PATTERN_STARTS = Uint8Array.from({ length: 256 }, (_, code) =>
  Number(/[\sNn\\(<[01\p{Sc}-]/u.test(String.fromCharCode(code))),
);
/** "NULL" is also a surname, and systems that write names in capitals make the two indistinguishable. */
const SURNAME_KEY = /(last|sur|family|nach)name$/;

/** Removes the apostrophe that marks a number or formula as text. A name such as "'t Hooft" keeps it. */
export function stripTextMarker(cell: string): string {
  return cell.charCodeAt(0) === APOSTROPHE && /^'([=+\-@\d]|[A-Z]+\d)[^']*$/.test(cell)
    ? cell.slice(1)
    : cell;
}

export class CellCleaner {
  /** The names of the columns in which a rounded number was found. */
  readonly roundedColumns = new Set<string>();

  /** Updates the cells in place. A number that a spreadsheet rounded becomes `null` (not reported). */
  cleanRecord({ cells, typedNumbers }: ParsedRecord, { normalizedColumns }: ColumnMapping): void {
    for (const { index, key, name } of normalizedColumns) {
      const cell = cells[index];
      if (!cell) continue;
      const firstCode = cell.charCodeAt(0);
      if (firstCode === APOSTROPHE) cells[index] = stripTextMarker(cell);
      if (firstCode >= FULL_WIDTH_ZERO && FULL_WIDTH_NUMBER.test(cell)) cells[index] = cell.normalize("NFKC");
      const mayMatch = PATTERN_STARTS[firstCode] !== 0;
      if (mayMatch && NULL_TEXT.test(cell) && !SURNAME_KEY.test(key)) {
        cells[index] = "";
      } else if (mayMatch && ACCOUNTING_ZERO.test(cell)) {
        cells[index] = cell.replace(ACCOUNTING_ZERO, (_, prefix, suffix) => `${prefix ?? suffix}0`);
      } else if (
        cell.length > 3 &&
        cell.charCodeAt(cell.length - 3) === PLUS &&
        !typedNumbers?.[index] &&
        isSpreadsheetRounded(cell.trim())
      ) {
        cells[index] = null;
        this.roundedColumns.add(name);
      }
    }
  }
}
