/** Detects a header among the rows of a concatenated or paginated export. */
import { normalizeName } from "#lib/catalog/catalog.ts";
import type { Cell } from "./records.ts";

/** Another header's id column is searched this far to the right, so that a wide row costs no more than a narrow one. */
const MAX_ID_OFFSET = 10;

/** The byte order mark of a concatenated file precedes its first quote, so that cell keeps its quotes. */
function toKey(cell: Cell | undefined): string {
  return normalizeName(cell?.trim().replaceAll('"', "") ?? "");
}

export class RepeatedHeaderDetector {
  private readonly keys: readonly string[];
  private readonly firstName?: string;
  private readonly idIndex: number;
  /** Matches the first character of the id column's name, which excludes most cells faster than `toKey`. */
  private readonly idNameStart: RegExp;

  constructor(header: readonly string[], idIndex: number) {
    this.keys = header.map(toKey);
    this.firstName = header[0];
    this.idIndex = idIndex;
    this.idNameStart = new RegExp(`^[\\s"]*${RegExp.escape(header[idIndex]?.charAt(0) ?? "")}`, "i");
  }

  /** Returns `same` for a repeat of the header, `other` for a header with other columns, and otherwise undefined. */
  classifyRow(cells: readonly Cell[]): "same" | "other" | undefined {
    const idKey = this.keys[this.idIndex] ?? "";
    if (/\d/.test(cells[this.idIndex] ?? "") && !/\d/.test(idKey)) return undefined;
    const isIdName = (cell: Cell): boolean => this.idNameStart.test(cell ?? "") && toKey(cell) === idKey;
    if (!cells.slice(0, this.idIndex + MAX_ID_OFFSET).some(isIdName)) return undefined;
    const rowKeys = cells.map(toKey);
    // In a table of one column named "User", `user` is an id.
    if (this.keys.length === 1) return cells[0]?.trim() === this.firstName ? "same" : undefined;
    if (this.keys.every((key, index) => key === (rowKeys[index] ?? ""))) return "same";
    // A record's values can be column names, such as "Employee" and "Manager", but its id is not one.
    const filledKeys = rowKeys.filter(Boolean);
    const sharedKeys = new Set(filledKeys).intersection(new Set(this.keys));
    const minSharedCount = sharedKeys.has(rowKeys[this.idIndex] ?? "")
      ? 2
      : Math.max(3, filledKeys.length * 0.6);
    return idKey && sharedKeys.size >= minSharedCount ? "other" : undefined;
  }
}
