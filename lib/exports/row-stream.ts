/** Converts batches of rows to the output formats of exports and commands. */

/** How a spreadsheet stores a cell. A value that does not parse as its type is stored as text. */
export type CellType = "text" | "number" | "datetime";

export interface Column<Row> {
  header: string;
  getValue(row: Row): string;
  /** The default is "text". */
  type?: CellType | ((row: Row) => CellType);
}

/** Any number of rows, in bounded memory. They come in batches, because awaiting each row costs more than formatting it. */
export interface RowStream {
  header: readonly string[];
  /** Counts the rows, if that is faster than reading them. */
  count?(): Promise<number>;
  batches(): AsyncIterable<string[][]>;
  typedBatches(): AsyncIterable<[value: string, type: CellType][][]>;
  jsonl(): AsyncIterable<string>;
  /** Includes the header, and is safe to open in a spreadsheet. */
  csv(): AsyncIterable<string>;
}

const FORMULA_START = /^[=+\-@\t\r]/;
const UNSAFE_CELL = new RegExp(`${FORMULA_START.source}|"`);
const NEGATIVE_NUMBER = /^-\d+(\.\d+)?$/;

/**
 * Quotes every cell. `isNumber` selects the indexes at which a negative number stays a number. `join` is twice as fast
 * as concatenation, whose result must be flattened later.
 */
export function formatCsvLine(cells: readonly string[], isNumber?: (index: number) => boolean): string {
  const escapedCells = cells.map((cell, index) =>
    !cell || !UNSAFE_CELL.test(cell) || (NEGATIVE_NUMBER.test(cell) && isNumber?.(index))
      ? cell
      : escapeCsvCell(cell),
  );
  return `"${escapedCells.join('","')}"\n`;
}

/** A leading apostrophe keeps a spreadsheet from evaluating a cell as a formula. */
function escapeCsvCell(cell: string): string {
  return cell.replace(FORMULA_START, "'$&").replaceAll('"', '""');
}

type Batches<Row> = () => AsyncIterable<readonly Row[]> | Iterable<readonly Row[]>;

/** `toRecord` returns a row's object in JSON Lines. The default has one key per column. */
export function createRowStream<Row>(
  columns: readonly Column<Row>[],
  readBatches: Batches<Row>,
  toRecord = (row: Row): unknown =>
    Object.fromEntries(columns.map(({ header, getValue }) => [header, getValue(row)])),
): RowStream {
  const header = columns.map((column) => column.header);
  const toCells = (row: Row): string[] => columns.map(({ getValue }) => getValue(row));
  const getType = (row: Row, index: number): CellType => {
    const type = columns[index]?.type ?? "text";
    return typeof type === "string" ? type : type(row);
  };
  const toTypedCells = (row: Row): [string, CellType][] =>
    columns.map(({ getValue }, index) => [getValue(row), getType(row, index)]);
  const toCsvLine = (row: Row): string =>
    formatCsvLine(toCells(row), (index) => getType(row, index) === "number");
  return {
    header,
    async *batches() {
      for await (const rows of readBatches()) yield rows.map(toCells);
    },
    async *typedBatches() {
      for await (const rows of readBatches()) yield rows.map(toTypedCells);
    },
    async *jsonl() {
      for await (const rows of readBatches())
        yield rows.map((row) => `${JSON.stringify(toRecord(row))}\n`).join("");
    },
    async *csv() {
      yield formatCsvLine(header);
      for await (const rows of readBatches()) yield rows.map(toCsvLine).join("");
    },
  };
}

type PlainRecord = Readonly<Record<string, unknown>>;

/** Returns the stream of records that are fetched in pages. `header` lists the keys that become columns. */
export function createPagedStream(header: readonly string[], readPages: Batches<PlainRecord>): RowStream {
  const formatCell = (value: unknown): string =>
    Array.isArray(value) ? value.join(", ") : String(value ?? "");
  const columns = header.map(
    (key): Column<PlainRecord> => ({
      header: key,
      getValue: (record) => formatCell(record[key]),
      type: (record) => (typeof record[key] === "number" ? "number" : "text"),
    }),
  );
  return createRowStream(columns, readPages, (record) => record);
}

/** Returns the stream of records that are already in memory. */
export function createRecordStream(header: readonly string[], records: readonly PlainRecord[]): RowStream {
  return createPagedStream(header, () => [records]);
}
