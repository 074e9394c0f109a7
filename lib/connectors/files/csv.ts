/** Reads delimited text: CSV and TSV. */

import type { RawRecord } from "#lib/connectors/json-splitter.ts";
import { assertRowLimits, createColumnCountError, FileFormatError, LIMITS } from "./errors.ts";
import { findHeader, HEAD_ROW_COUNT, isBetterHeader, type TableRow } from "./header.ts";
import { type CsvDialect, hasLiteralQuotes, LineSplitter } from "./line-splitter.ts";
import type { ReadOptions } from "./options.ts";
import { normalizeText, type RecordSource } from "./records.ts";
import { createTableSource } from "./table.ts";
import { splitText, type TextFile } from "./text.ts";

/** Allows the empty cells that Excel writes up to its last column. A longer row is not split further. */
const MAX_CELLS = 20_000;
/** Values contain these too, as in `Doe^Jane`, so they apply only to a header with key columns or on line 1. */
const RARE_SEPARATORS = ["~", "^"];
const SEPARATORS = [",", ";", "\t", "|", ...RARE_SEPARATORS];
/** Ctrl-Z, with which DOS and mainframe programs end a file. */
const END_OF_FILE = 0x1a;
/** The text formula that exports use to preserve leading zeros in a spreadsheet: `="00184"`. */
const TEXT_FORMULA = /^="([^"]*)"\s*$/;

export function openCsv(text: TextFile, options: ReadOptions): RecordSource {
  const start = text.head.toString("latin1", 0, 1 << 16);
  const declared = /^"?sep=([ -~\t])"?[\r\n]/i.exec(start)?.[1];
  const candidates = declared
    ? [declared]
    : SEPARATORS.filter((candidate) => candidate === "," || start.includes(candidate));
  const interpretations = candidates.map((separator) => {
    const head = parseHeadRows(text, { separator });
    const header = findHeader(head, options);
    const isPlausible =
      declared || !RARE_SEPARATORS.includes(separator) || header?.hasKeyColumns || header?.line === 1;
    return { separator, head, header: isPlausible ? header : undefined };
  });
  const { separator, head, header } = interpretations.reduce((best, next) =>
    isBetterHeader(next.header, best.header) ? next : best,
  );
  if (head.length === 0 && /\S/.test(start)) {
    throw new FileFormatError(
      "has a first row that does not end within 1 MB, the limit for a header. A closing quote may be missing.",
    );
  }
  const endsWithSemicolon = ({ read }: TableRow) => read().cells.at(-1)?.endsWith(";");
  if (separator === "," && header?.names.at(-1)?.endsWith(";") && head.filter(endsWithSemicolon).length > 1)
    throw new FileFormatError(
      "is separated by commas, but a spreadsheet has saved it again with semicolons. Import the original export.",
    );
  const dialect = { separator, cellCount: header?.names.length };
  const table = createTableSource(parseHeadRows(text, dialect), header, options, async function* (progress) {
    for await (const records of splitText(text, new LineSplitter(dialect), progress)) {
      yield records.map((record) => toTableRow(record, dialect));
    }
  });
  return { ...table, format: "csv", separator, salt: [table.salt, separator] };
}

function parseHeadRows({ head, isHeadComplete }: TextFile, dialect: CsvDialect): TableRow[] {
  const records: RawRecord[] = [];
  try {
    new LineSplitter(dialect).splitRecords(head, isHeadComplete, records);
  } catch {
    // A wrong candidate separator can cause quote errors. With the correct separator, the error is thrown
    // again when the rows are read.
  }
  return records.slice(0, HEAD_ROW_COUNT).map(({ line, raw }) => {
    const cells = parseCells(raw, dialect);
    return { line, getRaw: () => raw, read: () => ({ cells: [...cells] }) };
  });
}

function toTableRow({ line, raw, isUnterminated }: RawRecord, dialect: CsvDialect): TableRow {
  return {
    line,
    isUnterminated,
    getRaw: () => raw,
    read() {
      const cells = parseCells(raw, dialect);
      if (cells.length >= MAX_CELLS) throw createColumnCountError();
      if (raw.length > LIMITS.cellLength) assertRowLimits(cells, line);
      return { cells };
    },
  };
}

function parseCells(raw: Buffer, dialect: CsvDialect): string[] {
  const end = raw.at(-1) === END_OF_FILE ? raw.length - 1 : raw.length;
  // Fixed-width exports pad text with NUL characters.
  const text = normalizeText(raw.toString("utf8", 0, end).replaceAll("\0", ""));
  const cells = splitCells(text, dialect.separator);
  if (cells.length >= (dialect.cellCount ?? 0)) return cells;
  // A spreadsheet that expects another separator reads a line as one cell, and quotes it when it saves the file.
  const innerCells = cells.length === 1 ? splitCells(cells[0] as string, dialect.separator) : [];
  const isSentence = innerCells[1]?.startsWith(" ");
  if (innerCells.length === dialect.cellCount && !isSentence && /[";\n]/.test(cells[0] ?? ""))
    return innerCells;
  if (!hasLiteralQuotes(dialect)) return cells;
  // Two lone quotes on one line join cells. Read as literal characters, they give the header's cell count.
  const literalCells = text.split(dialect.separator, MAX_CELLS);
  return literalCells.length === dialect.cellCount ? literalCells : cells;
}

/** Splits a record into cells. A quote is special only at the start of a cell, after optional spaces. */
function splitCells(record: string, separator: string): string[] {
  if (!record.includes('"')) return record.split(separator, MAX_CELLS);
  const cells: string[] = [];
  for (let start = 0; start <= record.length && cells.length < MAX_CELLS;) {
    let opening = start;
    while (record[opening] === " ") opening++;
    const closing = record[opening] === '"' ? findClosingQuote(record, opening) : -1;
    let end = record.indexOf(separator, Math.max(start, closing));
    if (end < 0) end = record.length;
    const isQuoted = closing >= 0 && (end === closing + 1 || !record.slice(closing + 1, end).trim());
    const cell = isQuoted ? record.slice(opening + 1, closing) : record.slice(start, end);
    const text = isQuoted && cell.includes('""') ? cell.replaceAll('""', '"') : cell;
    cells.push(text[0] === "=" ? text.replace(TEXT_FORMULA, "$1") : text);
    start = end + 1;
  }
  return cells;
}

function findClosingQuote(record: string, opening: number): number {
  let index = record.indexOf('"', opening + 1);
  while (index >= 0 && record[index + 1] === '"') index = record.indexOf('"', index + 2);
  return index;
}
