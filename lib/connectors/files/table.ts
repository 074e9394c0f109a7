/** Converts the rows below a table's header to records. */
import { normalizeName } from "#lib/catalog/catalog.ts";
import { formatQuotedList } from "#lib/errors.ts";
import type { RejectedRow } from "#lib/ingest/batch.ts";
import type { Notice } from "#lib/ingest/result.ts";
import { ContinuationJoiner } from "./continuation-rows.ts";
import { createColumnCountError, FileFormatError, InsufficientSampleError, LIMITS } from "./errors.ts";
import { getIdPattern, isFooter, mayBeFooter, profileRows, type RowProfile } from "./footers.ts";
import { HEAD_ROW_COUNT, type Header, type TableRow } from "./header.ts";
import { resolveHeaderRows } from "./header-rows.ts";
import type { ReadOptions } from "./options.ts";
import { type Cell, isFilled, type ParsedRecord, type ReadProgress, type RecordSource } from "./records.ts";
import { RepeatedHeaderDetector } from "./repeated-headers.ts";
import { ShiftedRowDetector } from "./shifted-rows.ts";

export function createTableSource(
  head: readonly TableRow[],
  header: Header | undefined,
  options: ReadOptions,
  readRows: (progress?: ReadProgress) => AsyncIterable<TableRow[]>,
): Omit<RecordSource, "format"> {
  if (!header) {
    const isEmpty = !head.some(({ read }) => read().cells.some(isFilled));
    throw new FileFormatError(
      isEmpty ? "is empty." : `has no row of column names in its first ${HEAD_ROW_COUNT} rows.`,
    );
  }
  const { names, lastLine, descriptions, labelLines } = resolveHeaderRows(head, header, options);
  const isBodyRow = ({ line }: TableRow): boolean => line > lastLine;
  const body = head.filter(isBodyRow);
  const table = new TableParser(
    names,
    header.names,
    body.map(({ read }) => read().cells),
    options,
  );
  // Joining parses every row, which defeats the row hash cache. It is enabled once a continuation row is found.
  const joinsRows = options.profileAll || body.some((row) => table.mayContinue(row));
  let lastRow: TableRow | undefined;
  async function* readBodyRows(progress?: ReadProgress): AsyncGenerator<TableRow[]> {
    for await (const rows of readRows(progress)) {
      lastRow = rows.at(-1) ?? lastRow;
      yield rows.filter(isBodyRow);
    }
  }
  return {
    header: table.names,
    descriptions,
    salt: [table.names, table.width],
    async *readRecords(progress) {
      for await (const rows of joinsRows
        ? table.joiner.joinRows(readBodyRows(progress))
        : readBodyRows(progress)) {
        yield rows.map((row) => ({
          line: row.line,
          raw: row.getRaw(),
          parse() {
            const record = table.parseRow(row);
            if (!joinsRows && record && "cells" in record && table.joiner.mayContinue(record.cells, row))
              throw new InsufficientSampleError();
            return record;
          },
        }));
      }
    },
    getNotices: (file) => table.getNotices(file, labelLines),
    getTruncatedLine: () => (lastRow && table.isTruncated(lastRow) ? lastRow.line : undefined),
  };
}

const SPREADSHEET_ERROR =
  /^\s*#(N\/A|NULL!|DIV\/0!|VALUE!|REF!|NAME\?|NUM!|SPILL!|CALC!|FIELD!|BLOCKED!|GETTING_DATA|ERROR!|NV|WERT!|BEZUG!|ZAHL!|N\/[BD]|VALEUR!|NOM\?|¡(VALOR|REF|DIV\/0)!|#{4,})\s*$/;
const [SPACE, HASH] = [32, 35];
const MAX_REPORTED_LINES = 20;
/** This many complete rows indicate that the exporter always writes trailing empty cells. */
const MIN_FULL_ROWS = 10;

function isSpreadsheetError(cell: string): boolean {
  const firstCode = cell === "" ? 0 : cell.charCodeAt(0);
  return (firstCode === HASH || firstCode === SPACE) && SPREADSHEET_ERROR.test(cell);
}

function formatLines(lines: ReadonlySet<number>): string {
  return (
    lines.values().take(MAX_REPORTED_LINES).toArray().join(", ") +
    (lines.size > MAX_REPORTED_LINES ? " and more" : "")
  );
}

class TableParser {
  readonly names: readonly string[];
  /** The maximum cell count of a row, including empty cells. A longer row was shifted by an unquoted separator. */
  readonly width: number;
  readonly joiner: ContinuationJoiner;
  private readonly profile: RowProfile;
  private readonly shiftedRows: ShiftedRowDetector;
  private readonly repeatedHeaders: RepeatedHeaderDetector;
  private readonly unnamedIndexes: number[];
  private readonly hasFullRows: boolean;
  private readonly unnamedInUse = new Set<number>();
  private readonly footerLines = new Set<number>();
  private readonly ambiguousLines = new Set<number>();
  private readonly errorColumnIndexes = new Set<number>();

  /** `header` has the names of all header rows combined, and `headerRow` the cells of the one with the id column. */
  constructor(
    header: readonly string[],
    headerRow: readonly string[],
    body: readonly Cell[][],
    options: ReadOptions,
  ) {
    this.names = header.slice(0, header.findLastIndex(Boolean) + 1);
    if (this.names.length > LIMITS.columns) throw createColumnCountError();
    const keys = this.names.map(normalizeName);
    const idIndexes = (options.id ?? []).map((name) => keys.indexOf(normalizeName(name)));
    this.repeatedHeaders = new RepeatedHeaderDetector(headerRow, Math.max(0, idIndexes[0] ?? 0));
    this.unnamedIndexes = keys.flatMap((key, index) => (key ? [] : index));
    const typicalRows = body.filter(
      (cells) => cells.filter(isFilled).length > 1 && !this.hasExtraCells(cells),
    );
    const lengths = typicalRows.map(({ length }) => length).sort((a, b) => a - b);
    this.width = Math.max(header.length, lengths[(lengths.length - 1) >> 1] ?? 0);
    // The sample may include the truncated last row.
    const fullRowCount = lengths.filter((length) => length >= this.names.length).length;
    this.hasFullRows = fullRowCount >= MIN_FULL_ROWS && fullRowCount >= lengths.length - 1;
    const minLength = Math.min(this.names.length, lengths[lengths.length >> 1] ?? 0);
    const completeRows = typicalRows.filter(({ length }) => length >= minLength && length <= this.width);
    this.profile = profileRows(completeRows, idIndexes[0] ?? 0, this.names.length);
    this.shiftedRows = new ShiftedRowDetector(this.names, idIndexes, completeRows);
    // In dated rows, every row is a version of its own.
    const joinedIdIndexes = options.atColumn || idIndexes.includes(-1) ? [] : idIndexes;
    this.joiner = new ContinuationJoiner(this.names, joinedIdIndexes, (cells) => this.isRecord(cells));
  }

  mayContinue(row: TableRow): boolean {
    const { cells } = row.read();
    return this.joiner.mayContinue(cells, row) && this.isRecord(cells);
  }

  parseRow({ line, read }: TableRow): ParsedRecord | RejectedRow | undefined {
    const { cells, typedNumbers } = read();
    if (!cells.some((cell) => cell === null || cell.trim())) return undefined;
    const headerKind = this.repeatedHeaders.classifyRow(cells);
    if (headerKind === "same") return undefined;
    if (headerKind === "other")
      throw new FileFormatError(
        `has a second header on line ${line}, with other columns. Give all rows the same columns, or delete the second table.`,
      );
    if (isFooter(cells, this.profile)) {
      if (this.footerLines.size <= MAX_REPORTED_LINES) this.footerLines.add(line);
      return undefined;
    }
    const isShifted =
      cells.length < this.names.length
        ? this.shiftedRows.isShiftedLeft(cells) || this.isLoneCell(cells, line)
        : cells.length > this.width || this.hasExtraCells(cells);
    if (isShifted) return this.shiftedRows.rejectRow(cells, line);
    if (this.ambiguousLines.size <= MAX_REPORTED_LINES && mayBeFooter(cells, this.profile))
      this.ambiguousLines.add(line);
    for (const index of this.unnamedIndexes) if (isFilled(cells[index])) this.unnamedInUse.add(index);
    for (let index = 0; index < cells.length; index++) {
      const cell = cells[index] as Cell;
      if (cell !== null && !isSpreadsheetError(cell)) continue;
      cells[index] = null;
      this.errorColumnIndexes.add(index);
    }
    return { names: this.names, cells, typedNumbers };
  }

  isTruncated(row: TableRow): boolean {
    if (!row.isUnterminated || !this.hasFullRows) return false;
    return this.parseRow(row) !== undefined && row.read().cells.length < this.names.length;
  }

  getNotices(file: string, labelLines: ReadonlySet<number>): Notice[] {
    const columnNumbers = [...this.unnamedInUse].map((index) => index + 1).join(", ");
    const errorColumns = [...this.errorColumnIndexes].flatMap((index) => this.names[index] || []);
    const { joinedLines } = this.joiner;
    return [
      labelLines.size > 0 && {
        code: "label-rows",
        message: `${file}: line ${formatLines(labelLines)} was read as labels of the columns, not as a record.`,
      },
      this.footerLines.size > 0 && {
        code: "footers",
        message: `${file}: a total, heading or footer was skipped on line ${formatLines(this.footerLines)}.`,
      },
      this.ambiguousLines.size > 0 && {
        code: "possible-footers",
        message: `${file}: line ${formatLines(this.ambiguousLines)} has an unusual id and few values, and was read as a record. If it is a footer, delete it and import the file with --replace.`,
      },
      joinedLines.size > 0 && {
        code: "continuation-rows",
        message: `${file}: line ${formatLines(joinedLines)} continues the record above it. Their values were joined with semicolons.`,
      },
      columnNumbers && {
        code: "unnamed-columns",
        message: `${file}: column ${columnNumbers} has no name, and was skipped.`,
      },
      errorColumns.length > 0 && {
        code: "error-cells",
        message: `${file} has spreadsheet errors in ${formatQuotedList(errorColumns)}. Those cells keep their last values.`,
      },
    ].filter((notice) => typeof notice === "object");
  }

  private isRecord(cells: readonly Cell[]): boolean {
    return (
      cells.some(isFilled) &&
      !this.repeatedHeaders.classifyRow(cells) &&
      !this.hasExtraCells(cells) &&
      !isFooter(cells, this.profile)
    );
  }

  private hasExtraCells(cells: readonly Cell[]): boolean {
    return cells.length > this.names.length && cells.slice(this.names.length).some(isFilled);
  }

  /** Among complete rows, a single cell may be an unsplit line, or a record count, which cannot exceed `line`. */
  private isLoneCell(cells: readonly Cell[], line: number): boolean {
    if (cells.length > 1 || !this.hasFullRows || this.names.length <= 2) return false;
    return Number(cells[0]) <= line || !this.profile.idPatterns.has(getIdPattern(cells[0] ?? ""));
  }
}
