/** Selects the sheet of records in a workbook of any format. */
import { normalizeName } from "#lib/catalog/catalog.ts";
import { createChoiceError, FileFormatError } from "./errors.ts";
import { getIdPattern } from "./footers.ts";
import { findHeader, HEAD_ROW_COUNT, type Header, type TableRow } from "./header.ts";
import { fillMergedCells, type MergedRange } from "./merged-cells.ts";
import type { ReadOptions } from "./options.ts";
import { type Cell, isFilled, type ReadProgress, type RecordSource } from "./records.ts";
import { createTableSource } from "./table.ts";

export interface Sheet {
  name: string;
  isHidden: boolean;
  /** Yields the non-empty rows, without trailing empty cells. */
  readRows(progress?: ReadProgress): AsyncIterable<TableRow[]>;
  readMergedRanges(): Promise<MergedRange[]>;
}

export function createSheetRow(line: number, cells: Cell[], typedNumbers?: readonly boolean[]): TableRow {
  return {
    line,
    getRaw: () => JSON.stringify([cells, typedNumbers]),
    read: () => ({ cells: [...cells], typedNumbers }),
  };
}

export async function openSheets(sheets: readonly Sheet[], options: ReadOptions): Promise<RecordSource> {
  const tables = [];
  for (const sheet of listCandidateSheets(sheets, options)) {
    const head = await readHeadRows(sheet);
    tables.push({ sheet, head, header: findHeader(head, options) });
  }
  const withKeyColumns = tables.filter(({ header }) => header?.hasKeyColumns);
  const tabular = tables.filter(({ header, head }) => head.length > 1 && (header?.width ?? 0) > 1);
  const candidates = [withKeyColumns, tabular, tables.slice(0, 1)].find(({ length }) => length > 0) ?? [];
  const [table] = candidates;
  if (!table) throw new FileFormatError("has no visible sheet. Name one with --sheet.");
  if (candidates.length > 1 && (withKeyColumns.length > 0 || !options.id?.length)) {
    const choices = candidates.map(({ sheet }) => sheet.name);
    throw createChoiceError(
      "has more than one sheet of records:",
      "sheet",
      choices,
      " Name one with --sheet.",
    );
  }
  const { sheet, head, header } = table;
  const ranges = (await sheet.readMergedRanges()).filter(
    ({ firstLine, lastLine }) => firstLine > (header?.line ?? 0) && lastLine > firstLine,
  );
  const readRows = (progress?: ReadProgress) => fillMergedCells(sheet.readRows(progress), ranges);
  const filledHead = ranges.length > 0 ? await readHeadRows({ readRows }) : head;
  const source = { ...createTableSource(filledHead, header, options, readRows), format: "sheet" as const };
  const nextSheet = sheets.slice(sheets.indexOf(sheet) + 1).find(({ isHidden }) => !isHidden);
  if (!nextSheet || !header || !continuesTable(await readHeadRows(nextSheet), head, header, options))
    return source;
  const message = `has a sheet "${nextSheet.name}" without a header, whose rows appear to continue "${sheet.name}". Move them to that sheet`;
  if (normalizeName(options.sheet ?? "") !== normalizeName(sheet.name))
    throw createChoiceError(`${message}, or skip them with --sheet`, "sheet", [sheet.name]);
  return {
    ...source,
    getNotices: (file) => [
      ...source.getNotices(file),
      { code: "skipped-sheet", message: `${file} ${message} if they belong to it. They were skipped.` },
    ],
  };
}

/** True if the first row of `nextHead` below any titles resembles a record of `head`, and so is not a header. */
function continuesTable(
  nextHead: readonly TableRow[],
  head: readonly TableRow[],
  header: Header,
  { id = [] }: ReadOptions,
): boolean {
  const idIndex = id[0] ? header.names.map(normalizeName).indexOf(normalizeName(id[0])) : -1;
  const row = nextHead
    .map(({ read }) => read().cells)
    .find((cells) => cells.filter(isFilled).length >= Math.min(2, header.width));
  const rowId = row?.[idIndex];
  if (!row || !rowId || row.length > header.names.length) return false;
  return head.some(({ line, read }) => {
    const { cells } = read();
    if (line <= header.line || getIdPattern(cells[idIndex] ?? "") !== getIdPattern(rowId)) return false;
    const pairs = cells.flatMap((cell, index) => (cell && row[index] ? [[cell, row[index]] as const] : []));
    const similarCount = pairs.filter(([a, b]) => /\d/.test(a) === /\d/.test(b)).length;
    // An id that is a word may be a column name, so a value must repeat too.
    const isRecord = /[\d@]/.test(rowId) || pairs.some(([a, b]) => a === b);
    return (
      isRecord &&
      similarCount >=
        0.75 * Math.max(cells.filter(isFilled).length, row.filter(isFilled).length, header.width / 2)
    );
  });
}

/** Sheet names often contain the month, so a stored `sheet` option that matches no sheet is not an error. */
function listCandidateSheets(sheets: readonly Sheet[], { sheet, given }: ReadOptions): Sheet[] {
  const named =
    sheets.find(({ name }) => name === sheet) ??
    sheets.find(({ name }) => normalizeName(name) === normalizeName(sheet ?? ""));
  if (named) return [named];
  if (!given?.sheet) return sheets.filter(({ isHidden }) => !isHidden);
  const choices = sheets.map(({ name }) => name);
  throw createChoiceError(`has no sheet "${sheet}". --sheet takes one of`, "sheet", choices);
}

async function readHeadRows(sheet: Pick<Sheet, "readRows">): Promise<TableRow[]> {
  const head: TableRow[] = [];
  for await (const rows of sheet.readRows()) if (head.push(...rows) >= HEAD_ROW_COUNT) break;
  return head.slice(0, HEAD_ROW_COUNT);
}
