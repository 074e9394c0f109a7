import type { TableRow } from "./header.ts";
import type { Cell } from "./records.ts";

/** The leftmost column of a merged range. A workbook stores the value only in its first line. */
export interface MergedRange {
  firstLine: number;
  lastLine: number;
  columnIndex: number;
}

/** Copies the value of each merged range to all its rows. */
export async function* fillMergedCells(
  chunks: AsyncIterable<TableRow[]>,
  ranges: readonly MergedRange[],
): AsyncGenerator<TableRow[]> {
  const rangesByLine = Map.groupBy(ranges, ({ firstLine }) => firstLine);
  let openRanges: (MergedRange & { value: Cell; isTypedNumber: boolean })[] = [];
  const fillRow = (row: TableRow): TableRow => {
    const inherited = openRanges.filter(({ lastLine }) => lastLine >= row.line);
    const starting = rangesByLine.get(row.line) ?? [];
    const { cells = [], typedNumbers = [] } = inherited.length + starting.length > 0 ? row.read() : {};
    const opened = starting.map((range) => ({
      ...range,
      value: range.columnIndex < cells.length ? (cells[range.columnIndex] as Cell) : "",
      isTypedNumber: typedNumbers[range.columnIndex] ?? false,
    }));
    openRanges = [...inherited, ...opened.filter(({ value }) => value !== "")];
    if (inherited.length === 0) return row;
    const filledTypes = [...typedNumbers];
    for (const { columnIndex, value, isTypedNumber } of inherited) {
      while (cells.length < columnIndex) cells.push("");
      cells[columnIndex] = value;
      filledTypes[columnIndex] = isTypedNumber;
    }
    return {
      line: row.line,
      mergedIndexes: inherited.map(({ columnIndex }) => columnIndex),
      getRaw: () => JSON.stringify([cells, filledTypes]),
      read: () => ({ cells: [...cells], typedNumbers: filledTypes }),
    };
  };
  for await (const rows of chunks) yield ranges.length > 0 ? rows.map(fillRow) : rows;
}
