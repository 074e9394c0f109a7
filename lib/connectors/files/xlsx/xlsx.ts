/**
 * Reads XLSX workbooks. A custom streaming reader is needed because libraries drop error cells and formatted
 * leading zeros, or hold the whole sheet in memory.
 */
import type { ReadOptions } from "../options.ts";
import type { ReadProgress, RecordSource } from "../records.ts";
import { openSheets } from "../sheets.ts";
import type { ZipArchive } from "../zip-archive.ts";
import { readMergedRanges, readSheetRows } from "./sheet.ts";
import { openWorkbook } from "./workbook.ts";

export async function openXlsx(archive: ZipArchive, options: ReadOptions): Promise<RecordSource> {
  const workbook = await openWorkbook(archive);
  const sheets = workbook.sheets.map(({ name, isHidden, part }) => ({
    name,
    isHidden,
    readRows: (progress?: ReadProgress) => readSheetRows(workbook, part, progress),
    readMergedRanges: () => readMergedRanges(archive, part),
  }));
  return openSheets(sheets, options);
}
