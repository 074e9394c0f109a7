/** The record types that all file formats share. */
import type { RejectedRow } from "#lib/ingest/batch.ts";
import type { Notice } from "#lib/ingest/result.ts";

/** `null` means not reported, for example a spreadsheet error. */
export type Cell = string | null;

export function isFilled(cell: Cell | undefined): cell is string {
  return Boolean(cell?.trim());
}

export interface ParsedRecord {
  /** Shared between records: the column mapping is cached by the identity of this array. */
  names: readonly string[];
  cells: Cell[];
  /** True for each cell that the file format types as a number, so its decimal mark is unambiguous. */
  typedNumbers?: readonly boolean[];
}

/** The members of one JSON object, as text. */
export interface JsonRecord {
  names: string[];
  cells: string[];
  typedNumbers?: boolean[];
}

/** A record that is parsed on demand. */
export interface LazyRecord {
  line: number;
  raw: string | Uint8Array;
  /** Returns `undefined` for a line that is not a record, such as an empty row or a footer. */
  parse(): ParsedRecord | RejectedRow | undefined;
}

/** The fraction of a file that has been read, from 0 to 1. */
export interface ReadProgress {
  fraction: number;
}

/** What the rows next to a header say about a column. */
export interface ColumnDescription {
  label?: string;
  group?: string;
}

export interface RecordSource {
  format: "csv" | "sheet" | "json";
  /** After all records are read, returns the WHATWG encoding name of a text file. */
  getEncoding?(): string;
  /** By header text. */
  descriptions?: ReadonlyMap<string, ColumnDescription>;
  separator?: string;
  /** Undefined if each record has its own keys. */
  header?: readonly string[];
  /** Every input other than the raw text that affects parsing. Part of the row hash cache key. */
  salt: unknown;
  /** Each call reads the file from the start. A record must be hashed and parsed before the next batch is requested. */
  readRecords(progress?: ReadProgress): AsyncIterable<LazyRecord[]>;
  /** Describes what was skipped in the records parsed so far. */
  getNotices(file: string): Notice[];
  /** After all records are read, returns the line at which the file appears to be truncated. */
  getTruncatedLine?(): number | undefined;
}

/** Returns the first `maxCount` valid records. Of very wide ones it returns fewer, but at least five. */
export async function readSampleRecords(source: RecordSource, maxCount: number): Promise<ParsedRecord[]> {
  const sample: ParsedRecord[] = [];
  let cellCount = 0;
  for await (const records of source.readRecords()) {
    for (const { parse } of records) {
      const record = parse();
      if (!record || "reason" in record) continue;
      cellCount += record.cells.length;
      if (sample.push(record) >= maxCount || (cellCount > 100_000 && sample.length >= 5)) return sample;
    }
  }
  return sample;
}

const COMBINING = /[\u0300-\u036f]|[\u1160-\u11ff]|[\u3099\u309a]/;

/**
 * Applies NFC to text with combining marks, which macOS writes. Other text is unchanged, because NFC also
 * replaces some kanji.
 */
export function composeUnicode(text: string): string {
  return COMBINING.test(text) ? text.normalize("NFC") : text;
}

/** Also removes the NUL characters with which fixed-width exports pad text. */
export function normalizeJsonText(text: string): string {
  return composeUnicode(text.replaceAll("\0", ""));
}

/** Converts a header cell or JSON key to a column name. */
export function toColumnName(header: string): string {
  return composeUnicode(header).trim().toWellFormed();
}

/** Converts line endings to LF and composes combining marks. */
export function normalizeText(text: string): string {
  return composeUnicode(text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text);
}

/** Zero-width and directional characters. In a pasted id they would cause a false leaver and joiner. */
const INVISIBLE = /[\0\u200b\u200e\u200f\u202a-\u202e\u2060]/g;

function stripInvisible(part: Cell | undefined): string {
  return part?.replace(INVISIBLE, "").trim() ?? "";
}

/** Joins id parts. A compound id is a JSON array, or empty if all parts are empty. */
export function buildEntityId(parts: readonly (Cell | undefined)[]): string {
  if (parts.length === 1) return stripInvisible(parts[0]);
  const trimmed = parts.map(stripInvisible);
  return trimmed.some(Boolean) && !parts.includes(null) ? JSON.stringify(trimmed) : "";
}
