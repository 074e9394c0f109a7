/** Reads the spreadsheet formats that cannot be streamed, through `parse-process.ts`. */

import { type ExecFileException, execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { promisify } from "node:util";
import { decodeHTML, escapeText } from "entities";
import { getPackageRoot } from "#lib/package-root.ts";
import { type ByteSource, createStreamSource, readAllBytes } from "../byte-source.ts";
import { assertRowLimits, FileFormatError, formatByteSize, LIMITS } from "../errors.ts";
import type { ReadOptions } from "../options.ts";
import { normalizeText, type RecordSource } from "../records.ts";
import { createSheetRow, openSheets } from "../sheets.ts";
import { openText } from "../text.ts";
import type { ParsedSheet } from "./parse-process.ts";

const TIMEOUT_MS = 120_000;
const ROWS_PER_CHUNK = 1000;

/** An installed package has only the bundle. */
function getParserPath(): string {
  const sourcePath = join(getPackageRoot(), "lib/connectors/files/spreadsheet/parse-process.ts");
  return existsSync(sourcePath) ? sourcePath : join(getPackageRoot(), "dist/parse-process.js");
}

function toParseError({ code, signal, stderr }: ExecFileException): FileFormatError {
  if (signal || code === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER" || /RangeError/.test(String(stderr))) {
    const limit = `${formatByteSize(LIMITS.parserHeapBytes)} of memory or ${TIMEOUT_MS / 1000} seconds`;
    return new FileFormatError(
      `needs more than ${limit} to read, the limit for its format. Save it as CSV or .xlsx.`,
    );
  }
  return new FileFormatError(
    /password|encrypt/i.test(/^\w*Error: .*/m.exec(String(stderr))?.[0] ?? "")
      ? "has a password. Save it without one."
      : "is damaged, or has no table. Export the data as CSV or .xlsx.",
  );
}

async function parseSheets(input: Buffer | string): Promise<ParsedSheet[]> {
  const heapOption = `--max-old-space-size=${LIMITS.parserHeapBytes / 2 ** 20}`;
  const args = [heapOption, getParserPath(), typeof input === "string" ? "markup" : "binary"];
  const execution = promisify(execFile)(process.execPath, args, {
    timeout: TIMEOUT_MS,
    maxBuffer: 2 * LIMITS.inMemoryBytes,
  });
  // If the process exits before it has read its input, the exit status gives the cause.
  execution.child.stdin?.on("error", () => undefined).end(input);
  const { stdout } = await execution.catch((error: ExecFileException) => {
    throw toParseError(error);
  });
  return JSON.parse(stdout) as ParsedSheet[];
}

async function openParsedSheets(input: Buffer | string, options: ReadOptions): Promise<RecordSource> {
  const sheets = (await parseSheets(input)).map(({ name, isHidden, rows, mergedRanges }) => ({
    name,
    isHidden,
    readMergedRanges: async () => mergedRanges,
    async *readRows(progress = { fraction: 0 }) {
      for (let start = 0; start < rows.length; start += ROWS_PER_CHUNK) {
        progress.fraction = start / rows.length;
        yield rows.slice(start, start + ROWS_PER_CHUNK).map(({ line, cells, typedNumbers }) => {
          assertRowLimits(cells, line);
          return createSheetRow(
            line,
            cells.map((cell) => cell && normalizeText(cell)),
            typedNumbers,
          );
        });
      }
    },
  }));
  return openSheets(sheets, options);
}

export async function openBinarySpreadsheet(source: ByteSource, options: ReadOptions): Promise<RecordSource> {
  return openParsedSheets(await readAllBytes(source), options);
}

/** Reads SpreadsheetML or the tables of an HTML page. */
export function openMarkup(markup: string, options: ReadOptions): Promise<RecordSource> {
  if (
    /urn:schemas-microsoft-com:office:spreadsheet|<office:document\b/.test(markup) &&
    !/<html\b/i.test(markup.slice(0, 4096))
  )
    return openParsedSheets(markup, options);
  const start = markup.search(/<table\b/i);
  if (start < 0)
    throw new FileFormatError("is a web page or XML without a table. Export the data as CSV or .xlsx.");
  // SheetJS needs the end tag of each cell, which HTML lets a table omit.
  const tables = markup
    .slice(start)
    .replace(/<t[dh][\s>][\s\S]*?(?=<\/?(?:t[dhr]|table)[\s>]|$)/gi, "$&</td>");
  // SheetJS decodes only a few character references, including those of markup characters.
  const html = tables.replace(/&#?\w+;/g, (reference) => escapeText(decodeHTML(reference)));
  return openParsedSheets(`<html><body>${html}`, options);
}

/** Reads the HTML parts of a single-file web page (RFC 2557). */
export async function openMhtml(source: ByteSource, options: ReadOptions): Promise<RecordSource> {
  const message = (await readAllBytes(source)).toString("latin1");
  const boundary = /boundary="?([^"\r\n;]+)/i.exec(message)?.[1];
  const htmlParts = (boundary ? message.split(`--${boundary}`).slice(1) : [message]).flatMap((part) => {
    const bodyStart = part.search(/\r?\n\r?\n/);
    const [headers, body] = [part.slice(0, bodyStart), part.slice(bodyStart)];
    if (!/^Content-Type:\s*text\/html/im.test(headers)) return [];
    if (/^Content-Transfer-Encoding:\s*base64/im.test(headers)) return Buffer.from(body, "base64");
    const isQuotedPrintable = /^Content-Transfer-Encoding:\s*quoted-printable/im.test(headers);
    return Buffer.from(isQuotedPrintable ? decodeQuotedPrintable(body) : body, "latin1");
  });
  const text = await openText(
    createStreamSource(() => Readable.from(htmlParts)),
    options.encoding,
  );
  return openMarkup((await readAllBytes(text)).toString(), options);
}

function decodeQuotedPrintable(text: string): string {
  return text.replace(/=(?:\r?\n|([\da-f]{2}))/gi, (_, code?: string) =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : "",
  );
}
