/** Finds the header row below any title rows. */
import { normalizeName } from "#lib/catalog/catalog.ts";
import type { FileOptions } from "./options.ts";
import { type Cell, isFilled, type ParsedRecord } from "./records.ts";

export interface TableRow {
  line: number;
  /** The bytes or text that determine the cells. */
  getRaw(): string | Uint8Array;
  /** The indexes of the cells that a merged range above this row filled. */
  mergedIndexes?: readonly number[];
  /** True for the last line of a text file if it has no line ending. */
  isUnterminated?: boolean;
  /** Each call returns a new array of cells. */
  read(): Omit<ParsedRecord, "names">;
}

/** The number of leading rows that are searched for the header and sampled for the typical row shape. */
export const HEAD_ROW_COUNT = 200;

export interface Header {
  line: number;
  names: string[];
  /** True if the row contains the id or time columns named in the options. */
  hasKeyColumns: boolean;
  /** The number of non-empty names. */
  width: number;
}

const MAX_HEADER_LENGTH = 1000;
/** A data row can be slightly wider than a header with unnamed columns. */
const MAX_DATA_WIDTH_RATIO = 1.34;

/** Longer text is cut just above the limit for a name, which is reported if the cell is used as one. */
export function toHeaderText(cell: Cell): string {
  return (cell ?? "")
    .trim()
    .slice(0, MAX_HEADER_LENGTH + 1)
    .replace(/\s*\n\s*/g, " ");
}

export function isBetterHeader(a: Header | undefined, b: Header | undefined): boolean {
  if (!a || !b) return Boolean(a);
  return a.hasKeyColumns === b.hasKeyColumns ? a.width > b.width : a.hasKeyColumns;
}

/**
 * Returns the widest row that contains the id or time column. If there is none, returns the widest row that
 * does not look like data.
 */
export function findHeader(
  head: readonly TableRow[],
  { id = [], atColumn }: FileOptions,
): Header | undefined {
  const keyColumns = (atColumn ? [atColumn] : id).map(normalizeName);
  let best: Header | undefined;
  for (const { line, read } of head) {
    const { cells } = read();
    if (best?.hasKeyColumns && cells.length <= best.width * MAX_DATA_WIDTH_RATIO) continue;
    const filled = cells.filter(isFilled).map(toHeaderText);
    const hasKeyColumns =
      keyColumns.length > 0 && keyColumns.every((key) => filled.some((cell) => normalizeName(cell) === key));
    // A data row can contain "ID" (Idaho), so it cannot replace a header that is already found.
    const isData = filled.some((cell) => /^[\d\s.,:/+-]{5,}$|^\s*\d+\s*$|@/.test(cell));
    if (best?.hasKeyColumns ? !hasKeyColumns || isData : !hasKeyColumns && isData) continue;
    if (
      hasKeyColumns === (best?.hasKeyColumns ?? false) &&
      filled.length <= (best?.width ?? 0) * MAX_DATA_WIDTH_RATIO
    )
      continue;
    const names = cells.map(toHeaderText);
    best = { line, names, hasKeyColumns, width: filled.length };
  }
  return best;
}
