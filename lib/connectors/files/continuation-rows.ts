/** Joins the rows that reports add below a record for a field with several values, leaving its id blank or merged. */
import { splitNameIntoWords } from "#lib/catalog/name-patterns.ts";
import { assertRowLimits } from "./errors.ts";
import type { TableRow } from "./header.ts";
import { type Cell, isFilled } from "./records.ts";

const PERSON_NAME =
  /^(employee |worker |legal |full |first |last )*(sur|vor|nach)?(name|nom|nombre|nome|naam)$/;
const JOB_NAME = /^((job|position|business) )?(title|position|position id|department|dept)( name)?$/;
const SEPARATOR = "; ";

interface OpenRecord {
  row: TableRow;
  cells: Cell[];
  /** The distinct values of each column that a continuation row has filled. */
  joinedValues: Map<number, Set<string>>;
}

export class ContinuationJoiner {
  readonly joinedLines = new Set<number>();
  private readonly idIndexes: readonly number[];
  private readonly nameIndexes: readonly number[];
  private readonly jobIndexes: readonly number[];
  private readonly columnCount: number;
  private readonly isRecord: (cells: readonly Cell[]) => boolean;

  /** With no `idIndexes`, no row is joined. */
  constructor(
    names: readonly string[],
    idIndexes: readonly number[],
    isRecord: (cells: readonly Cell[]) => boolean,
  ) {
    this.idIndexes = idIndexes;
    const findIndexes = (pattern: RegExp): number[] =>
      names.flatMap((name, index) => (pattern.test(splitNameIntoWords(name)) ? index : []));
    this.nameIndexes = findIndexes(PERSON_NAME);
    this.jobIndexes = findIndexes(JOB_NAME);
    this.columnCount = names.length;
    this.isRecord = isRecord;
  }

  /**
   * A row with a name or with most of its cells is a record that lacks its id, one with a job is a vacant position,
   * and a row of numbers may be a subtotal. None is joined; all are rejected for their blank id.
   */
  mayContinue(cells: readonly Cell[], row: TableRow): boolean {
    if (this.idIndexes.length === 0) return false;
    if (this.hasMergedId(row)) return true;
    if (this.idIndexes.some((index) => cells[index] === null || isFilled(cells[index]))) return false;
    const filled = cells.filter(isFilled);
    if ([...this.nameIndexes, ...this.jobIndexes].some((index) => isFilled(cells[index]))) return false;
    const maxFilledCount = this.nameIndexes.length > 0 ? this.columnCount : (this.columnCount - 1) / 2;
    return filled.length <= maxFilledCount && filled.some((cell) => /\p{L}/u.test(cell));
  }

  async *joinRows(chunks: AsyncIterable<TableRow[]>): AsyncGenerator<TableRow[]> {
    let record: OpenRecord | undefined;
    for await (const rows of chunks) {
      const output: TableRow[] = [];
      for (const row of rows) {
        const { cells } = row.read();
        if (
          record &&
          this.mayContinue(cells, row) &&
          this.isRecord(cells) &&
          this.appendRow(record, cells, row)
        )
          continue;
        if (record) output.push(closeRecord(record));
        const canBeContinued = this.idIndexes.some((index) => isFilled(cells[index])) && this.isRecord(cells);
        record = canBeContinued ? { row, cells, joinedValues: new Map() } : undefined;
        if (!record) output.push(row);
      }
      if (record) record.row = copyRow(record.row);
      yield output;
    }
    if (record) yield [closeRecord(record)];
  }

  private hasMergedId({ mergedIndexes }: TableRow): boolean {
    return mergedIndexes !== undefined && this.idIndexes.every((index) => mergedIndexes.includes(index));
  }

  /** Returns false for a row that fills only columns that the record leaves empty, as a group heading does. */
  private appendRow(record: OpenRecord, cells: readonly Cell[], row: TableRow): boolean {
    if (
      !this.hasMergedId(row) &&
      !cells.some((cell, index) => isFilled(cell) && isFilled(record.cells[index]))
    )
      return false;
    for (const [index, cell] of cells.entries()) {
      if (!isFilled(cell)) continue;
      const firstValue = record.cells[index]?.trim();
      record.joinedValues
        .getOrInsertComputed(index, () => new Set(firstValue ? [firstValue] : []))
        .add(cell.trim());
    }
    if (this.joinedLines.size < 1000) this.joinedLines.add(row.line);
    return true;
  }
}

/** Returns a row that stays readable after the next batch has overwritten the bytes of `row`. */
function copyRow(row: TableRow): TableRow {
  const [raw, parsed] = [row.getRaw(), row.read()];
  const rawCopy = typeof raw === "string" ? raw : Buffer.from(raw);
  return { ...row, getRaw: () => rawCopy, read: () => ({ ...parsed, cells: [...parsed.cells] }) };
}

function closeRecord({ row, cells, joinedValues }: OpenRecord): TableRow {
  if (joinedValues.size === 0) return row;
  for (const [index, values] of joinedValues) {
    while (cells.length < index) cells.push("");
    // Sorted, so that a report that lists the values in another order makes no change.
    cells[index] = [...values].sort().join(SEPARATOR);
  }
  assertRowLimits(cells, row.line);
  return {
    line: row.line,
    getRaw: () => JSON.stringify(cells),
    read: () => ({ ...row.read(), cells: [...cells] }),
  };
}
