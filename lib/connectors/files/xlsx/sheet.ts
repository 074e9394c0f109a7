import { assertRowLimits, createColumnCountError, FileFormatError, LIMITS } from "../errors.ts";
import type { TableRow } from "../header.ts";
import type { MergedRange } from "../merged-cells.ts";
import type { Cell, ReadProgress } from "../records.ts";
import { createSheetRow } from "../sheets.ts";
import type { ZipArchive } from "../zip-archive.ts";
import { createCellFormatter } from "./number-format.ts";
import { TextCollector, type Workbook } from "./workbook.ts";
import { streamPart, toWorkbookError, type XmlListener } from "./xml-parts.ts";

const formatGeneral = createCellFormatter("", false);
/** Cells can share one string, so a small workbook can expand to any amount of text. */
const MAX_EXPANSION_RATIO = 50;
const MERGED_RANGE = /<(?:\w+:)?mergeCell ref="([A-Z]+)(\d+):[A-Z]+(\d+)"/g;
const MAX_TAG_LENGTH = 64;
const MAX_MERGED_RANGES = 2_000_000;

export async function* readSheetRows(
  workbook: Workbook,
  part: string,
  progress?: ReadProgress,
): AsyncGenerator<TableRow[]> {
  const reader = new SheetReader(workbook);
  for await (const _ of streamPart(workbook.archive, part, reader, progress)) yield reader.rows.splice(0);
}

/** The ranges follow the rows in the XML. Searching the text is much faster than parsing the sheet twice. */
export async function readMergedRanges(archive: ZipArchive, part: string): Promise<MergedRange[]> {
  const ranges: MergedRange[] = [];
  let tail = "";
  try {
    for await (const chunk of await archive.openEntry(part)) {
      const text = tail + (chunk as Buffer).toString("latin1");
      for (const { 0: tag, 1: column = "", 2: first, 3: last, index } of text.includes("mergeCell")
        ? text.matchAll(MERGED_RANGE)
        : []) {
        if (index + tag.length <= tail.length || first === last) continue;
        ranges.push({
          firstLine: Number(first),
          lastLine: Number(last),
          columnIndex: parseColumnIndex(column),
        });
      }
      if (ranges.length > MAX_MERGED_RANGES)
        throw new FileFormatError(
          `has more than ${MAX_MERGED_RANGES.toLocaleString("en")} merged ranges, the limit.`,
        );
      tail = text.slice(-MAX_TAG_LENGTH);
    }
  } catch (error) {
    throw toWorkbookError(error);
  }
  return ranges.filter(({ columnIndex }) => columnIndex < LIMITS.columns);
}

/** Returns the zero-based column index of a cell address such as `AB12`. */
function parseColumnIndex(address: string): number {
  let columnIndex = 0;
  for (let i = 0; address.charCodeAt(i) >= 65; i++)
    columnIndex = columnIndex * 26 + (address.charCodeAt(i) & 31);
  return columnIndex - 1;
}

class SheetReader implements XmlListener {
  private readonly workbook: Workbook;
  readonly rows: TableRow[] = [];
  private readonly textCollector = new TextCollector();
  private line = 0;
  private columnIndex = -1;
  private cells: Cell[] = [];
  private typedNumbers: boolean[] = [];
  private attributes: Record<string, string> = {};
  private isFormula = false;
  private textLength = 0;

  constructor(workbook: Workbook) {
    this.workbook = workbook;
  }

  open(tag: string, attributes: () => Record<string, string>): void {
    if (tag === "c") {
      this.attributes = attributes();
      this.columnIndex = this.attributes.r ? parseColumnIndex(this.attributes.r) : this.columnIndex + 1;
      this.isFormula = false;
    } else if (tag === "row") {
      this.line = Number(attributes().r) || this.line + 1;
      this.columnIndex = -1;
    } else {
      this.isFormula ||= tag === "f";
      this.textCollector.open(tag);
    }
  }

  text(text: string): void {
    this.textCollector.text(text);
  }

  close(tag: string): void {
    if (tag === "c") this.endCell();
    else if (tag === "row") this.endRow();
    else this.textCollector.close(tag);
  }

  private endCell(): void {
    const { cells, columnIndex } = this;
    const value = this.parseCellValue(this.textCollector.takeText());
    if (value === "") return;
    if (columnIndex >= LIMITS.columns) throw createColumnCountError();
    this.textLength += value?.length ?? 0;
    if (
      this.textLength >
      Math.max(LIMITS.recordBytes, this.workbook.archive.unpackedBytes * MAX_EXPANSION_RATIO)
    )
      throw new FileFormatError(
        `repeats its text to over ${MAX_EXPANSION_RATIO} times its unpacked size, the limit for a workbook.`,
      );
    while (cells.length < columnIndex) cells.push("");
    cells[columnIndex] = value;
  }

  private parseCellValue(stored: string): Cell {
    const { t: type = "n", s: style = 0 } = this.attributes;
    if (type === "e") return null;
    // A formula without a cached result is not reported, like an error cell.
    if (stored === "") return this.isFormula && type === "n" ? null : "";
    if (type === "s") return this.workbook.sharedStrings[Number(stored)] ?? null;
    if (type === "b") return String(stored === "1" || stored === "true");
    if (type === "d") return stored.replace(/(T00:00:00)?(\.0+)?Z?$/, "");
    if (type !== "n") return stored;
    const formatted = (this.workbook.formatters[Number(style)] ?? formatGeneral)(stored);
    if (formatted.includes(".") && !formatted.includes("T")) this.typedNumbers[this.columnIndex] = true;
    return formatted;
  }

  private endRow(): void {
    const { line, cells, typedNumbers } = this;
    if (cells.length === 0) return;
    assertRowLimits(cells, line);
    this.rows.push(createSheetRow(line, cells, typedNumbers));
    this.cells = [];
    this.typedNumbers = [];
  }
}
