/** Detects a file's format from its content, because extensions such as `.xls` and `.txt` are unreliable. */

import { basename } from "node:path/posix";
import { isImportableFileName } from "#lib/connectors/importable-files.ts";
import { formatQuotedList } from "#lib/errors.ts";
import {
  type ByteSource,
  createGunzipSource,
  openFileSource,
  readAllBytes,
  readFirstChunk,
} from "./byte-source.ts";
import { openCsv } from "./csv.ts";
import { createInMemorySizeError, FileFormatError, LIMITS } from "./errors.ts";
import { looksLikeJson, openJson } from "./json.ts";
import { expandJsonColumn } from "./json-column.ts";
import type { ReadOptions } from "./options.ts";
import type { RecordSource } from "./records.ts";
import { openText } from "./text.ts";
import type { ZipArchive } from "./zip-archive.ts";

export interface InputFile {
  path: string;
  /** The name shown in messages and in the snapshot list. */
  name: string;
  at?: number | "now";
}

const [ZIP_SIGNATURE, GZIP_SIGNATURE, XLS_SIGNATURE, PDF_SIGNATURE] = [
  "504b0304",
  "1f8b",
  "d0cf11e0",
  "25504446",
];
/** Allows a workbook inside a zip file inside a gzip file. */
const MAX_ARCHIVE_DEPTH = 3;
const MHTML_START =
  /^\s*(MIME-Version:|(From|Subject|Date|X-[\w-]+): [\s\S]*^Content-Type: multipart\/related)/im;

const loadSpreadsheetReader = () => import("./spreadsheet/open-spreadsheet.ts");

export async function openRecords({ path, name }: InputFile, options: ReadOptions): Promise<RecordSource> {
  return expandJsonColumn(await openSource(await openFileSource(path), name, options, 0), options);
}

async function openSource(
  source: ByteSource,
  name: string,
  options: ReadOptions,
  depth: number,
): Promise<RecordSource> {
  if (depth > MAX_ARCHIVE_DEPTH)
    throw new FileFormatError("has archives nested inside archives. Unpack it first.");
  const signature = (await readFirstChunk(source)).toString("hex", 0, 4);
  if (signature.startsWith(GZIP_SIGNATURE))
    return openSource(createGunzipSource(source), name.replace(/\.gz$/i, ""), options, depth + 1);
  if (signature === PDF_SIGNATURE) throw new FileFormatError("is a PDF. Export the report as CSV or .xlsx.");
  if (signature === XLS_SIGNATURE)
    return (await loadSpreadsheetReader()).openBinarySpreadsheet(source, options);
  if (signature !== ZIP_SIGNATURE) return openTextSource(source, name, options);

  const archive = await (await import("./zip-archive.ts")).ZipArchive.open(source);
  if (archive.getSize("content.xml") || archive.getSize("xl/workbook.bin")) {
    if (archive.unpackedBytes > LIMITS.inMemoryBytes) throw createInMemorySizeError("unpacks to more than");
    return (await loadSpreadsheetReader()).openBinarySpreadsheet(source, options);
  }
  if (archive.getSize("_rels/.rels")) return (await import("./xlsx/xlsx.ts")).openXlsx(archive, options);
  const entryName = findExportEntry(archive);
  return openSource(archive.getSource(entryName), entryName, options, depth + 1);
}

function findExportEntry(archive: ZipArchive): string {
  const files = archive.listNames().filter((name) => !/\/$|(^|\/)(\.|__MACOSX)/.test(name));
  const exports = files.length === 1 ? files : files.filter((name) => isImportableFileName(basename(name)));
  if (exports.length === 1) return exports[0] as string;
  throw new FileFormatError(
    exports.length === 0
      ? "is a zip file without an export in it."
      : `contains several exports: ${formatQuotedList(exports)}. Unpack it, and import the directory.`,
  );
}

async function openTextSource(source: ByteSource, name: string, options: ReadOptions): Promise<RecordSource> {
  const text = await openText(source, options.encoding);
  const start = text.head.toString("utf8", 0, 4096);
  // Text has few control characters other than whitespace, escape codes and the ASCII separators.
  const controlCount = [...start].filter((character) => character < "\x1b" && /\S/.test(character)).length;
  if (controlCount > 1 + start.length / 25)
    throw new FileFormatError(
      "is not a table: it is not text or a workbook. Export the data as CSV or .xlsx.",
    );
  if (start.startsWith("-----BEGIN PGP MESSAGE"))
    throw new FileFormatError("is encrypted with PGP. Decrypt it first.");
  if (/^\s*(<\?xml[^>]*>\s*)?<(\w+:)?Report_Data\b/.test(start))
    throw new FileFormatError(
      "is Workday XML, which is not read. Add format=csv to the report's URL, or export the report as CSV or .xlsx.",
    );
  if (MHTML_START.exec(start)?.index === 0) return (await loadSpreadsheetReader()).openMhtml(source, options);
  if (/^\s*<[?!a-z]/i.test(start)) {
    const markup = await readAllBytes(text);
    return {
      ...(await (await loadSpreadsheetReader()).openMarkup(markup.toString(), options)),
      getEncoding: text.getEncoding,
    };
  }
  const isJson =
    looksLikeJson(start) || (/\.(json|jsonl|ndjson)$/i.test(name) && /\{|^\s*(\[|$)/.test(start));
  return { ...(isJson ? openJson(text, options) : openCsv(text, options)), getEncoding: text.getEncoding };
}
