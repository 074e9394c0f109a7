/** Finds the array of records inside a wrapper object, as in Workday's `Report_Entry` or OData's `d.results`. */
import { isDeepStrictEqual } from "node:util";
import { normalizeName } from "#lib/catalog/catalog.ts";
import { JsonRecordSplitter, type RawRecord } from "#lib/connectors/json-splitter.ts";
import { createChoiceError, FileFormatError } from "./errors.ts";
import { parseJsonRecord } from "./json-record.ts";
import type { ReadOptions } from "./options.ts";
import type { ReadProgress } from "./records.ts";
import { splitText, type TextFile } from "./text.ts";

const WRAPPER_KEY =
  /^(report_?entry|value|results?|data|items|records|rows|elements|resources|employees|workers|users|people)$/i;
const MAX_WRAPPER_DEPTH = 4;
const MAX_CANDIDATES = 20;
const MAX_ENVELOPE_BYTES = 1 << 20;
/** The keys with which OData, Salesforce, Oracle and other APIs announce a further page. */
const NEXT_PAGE_KEY = /^(__|@?odata\.)?(next_?(link|url|cursor|page|page_?token|records_?url)?|has_?more)$/i;
/** The values of those keys on a last page. A date is that of the next export. */
const NO_NEXT_PAGE = /^(|false|0|-1|\{\}|\[\]|\d{4}-\d\d-\d\d)$/i;

type JsonPath = readonly string[];

function createWrapperSplitter(path: JsonPath, onEnvelope?: (bytes: Buffer) => void): JsonRecordSplitter {
  return new JsonRecordSplitter({
    isRecordArray: (candidate) => isDeepStrictEqual(candidate, path),
    onEnvelope,
  });
}

/** Yields the records at `path`. Throws after the last one if they are one page of a longer listing. */
export async function* splitWrappedRecords(
  text: TextFile,
  path: JsonPath,
  progress?: ReadProgress,
): AsyncGenerator<RawRecord[]> {
  let [envelope, recordCount] = ["", 0];
  const splitter = createWrapperSplitter(path, (bytes) => {
    if (envelope.length < MAX_ENVELOPE_BYTES) envelope += bytes.toString();
  });
  for await (const records of splitText(text, splitter, progress)) {
    recordCount += records.length;
    yield records;
  }
  const key = findNextPageKey(envelope, path, recordCount);
  if (key)
    throw new FileFormatError(
      `is one page of a longer listing, as its "${key}" shows. Export all records in one response, or concatenate the pages. If it is complete, delete that key.`,
    );
}

/** Concatenated pages are not one JSON object, so they have no such key. */
function findNextPageKey(envelope: string, path: JsonPath, recordCount: number): string | undefined {
  const { names = [], cells = [] } = parseJsonRecord(envelope, 1) ?? {};
  const [childKey = "", ...childPath] = path;
  const key = names.find((name, index) =>
    // Workday's REST API has no link, but a count beside `data`.
    name === "total" && childKey === "data"
      ? /^\d+$/.test(cells[index] ?? "") && Number(cells[index]) > recordCount
      : NEXT_PAGE_KEY.test(name) && !NO_NEXT_PAGE.test(cells[index] ?? ""),
  );
  if (key || childPath.length === 0) return key;
  return findNextPageKey(cells[names.indexOf(childKey)] ?? "", childPath, recordCount);
}

function splitHead({ head }: TextFile, splitter: JsonRecordSplitter): RawRecord[] {
  const records: RawRecord[] = [];
  try {
    splitter.splitRecords(head, false, records);
  } catch {
    // A real syntax error is thrown again when the records are read.
  }
  return records;
}

function listKeys(record: RawRecord | undefined): string[] {
  return (record && parseJsonRecord(record.raw.toString(), record.line)?.names.map(normalizeName)) ?? [];
}

/** Returns the keys that lead to the records, or `undefined` if the top-level objects are the records. */
export function findRecordPath(text: TextFile, { id = [], sheet }: ReadOptions): JsonPath | undefined {
  if (!/^\s*\{/.test(text.head.toString("latin1", 0, 4096))) return undefined;
  const topLevel = splitHead(text, new JsonRecordSplitter());
  const hasId = (keys: readonly string[]): boolean => id.every((name) => keys.includes(normalizeName(name)));
  const isTopLevelRecord = id.length > 0 && hasId(listKeys(topLevel[0]));
  if (isTopLevelRecord && topLevel.length > 1) return undefined;

  const paths = new Map<string, JsonPath>();
  const collectPath = (path: JsonPath): boolean => {
    if (path.length <= MAX_WRAPPER_DEPTH && !path.includes("") && paths.size < MAX_CANDIDATES)
      paths.set(path.join("."), [...path]);
    return false;
  };
  splitHead(text, new JsonRecordSplitter({ isRecordArray: collectPath }));
  const candidates = [...paths].flatMap(([name, path]) => {
    const keys = listKeys(splitHead(text, createWrapperSplitter(path))[0]);
    const isKnown = WRAPPER_KEY.test(path.at(-1) ?? "");
    const isPlausible = isKnown || (!isTopLevelRecord && topLevel.length <= 1);
    return isPlausible && (keys.length > 0 || (isKnown && !isTopLevelRecord))
      ? { name, path, keys, isKnown }
      : [];
  });
  const withId = candidates.filter(({ keys }) => keys.length > 0 && hasId(keys));
  const preferred = [
    withId.filter(({ name }) => name === sheet),
    withId.filter(({ isKnown }) => isKnown),
    withId,
    isTopLevelRecord ? [] : candidates.slice(0, 1),
  ].find(({ length }) => length > 0);
  if (!preferred || preferred.length === 1) return preferred?.[0]?.path;
  const choices = preferred.map(({ name }) => name);
  throw createChoiceError("has more than one array of records:", "sheet", choices, " Name one with --sheet.");
}
