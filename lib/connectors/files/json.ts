/** Reads JSON Lines and JSON arrays of objects. */
import { normalizeName } from "#lib/catalog/catalog.ts";
import { JsonRecordSplitter, JsonStructureError, type RawRecord } from "#lib/connectors/json-splitter.ts";
import type { RejectedRow } from "#lib/ingest/batch.ts";
import { assertRowLimits, FileFormatError, LIMITS } from "./errors.ts";
import { FlatJsonParser } from "./flat-json.ts";
import { parseJsonRecord } from "./json-record.ts";
import { findRecordPath, splitWrappedRecords } from "./json-wrapper.ts";
import { LineSplitter } from "./line-splitter.ts";
import type { ReadOptions } from "./options.ts";
import { RecordAligner } from "./record-aligner.ts";
import { buildEntityId, type JsonRecord, type ParsedRecord, type RecordSource } from "./records.ts";
import { splitText, type TextFile } from "./text.ts";

/** The per-record envelope of OData, which repeats the record's URL. */
const ODATA_METADATA_KEY = /^(__metadata|@odata\.\w+)$/;

export function looksLikeJson(start: string): boolean {
  return /^\s*(\{\s*["}]|\[\s*[{\]])/.test(start);
}

export function openJson(text: TextFile, options: ReadOptions): RecordSource {
  const { id = [] } = options;
  const recordPath = findRecordPath(text, options);
  // Splitting by line lets an invalid record be rejected without losing the following records.
  const byLine = !/^\s*(\[|\{[^\r\n]*(?<![}\s])[ \t]*[\r\n]+\s*"|\{\s*[\r\n])|^[^{]*[\r\n]\s*\[/.test(
    text.head.toString("latin1", 0, 1 << 12),
  );
  const aligner = new RecordAligner();
  const flatParser = new FlatJsonParser();
  const parseRawRecord = ({ raw, line }: RawRecord): ParsedRecord | RejectedRow | undefined => {
    const record = flatParser.parseRecord(raw) ?? parseRecordText(raw.toString().trim(), line, id);
    if (!record || "reason" in record) return record;
    if (raw.length > LIMITS.cellLength) assertRowLimits(record.cells, line);
    if (recordPath) record.names = record.names.map((name) => (ODATA_METADATA_KEY.test(name) ? "" : name));
    return aligner.alignRecord(record);
  };
  return {
    format: "json",
    salt: "json",
    async *readRecords(progress) {
      const chunks = recordPath
        ? splitWrappedRecords(text, recordPath, progress)
        : splitText(text, byLine ? new LineSplitter() : new JsonRecordSplitter(), progress);
      try {
        for await (const records of chunks)
          yield records.map((record) => ({
            line: record.line,
            raw: record.raw,
            parse: () => parseRawRecord(record),
          }));
      } catch (error) {
        throw error instanceof JsonStructureError ? toFormatError(error) : error;
      }
    },
    getNotices: () => [],
  };
}

function parseRecordText(
  source: string,
  line: number,
  id: readonly string[],
): JsonRecord | RejectedRow | undefined {
  if (!source) return undefined;
  const record = parseJsonRecord(source.endsWith(",") ? source.slice(0, -1) : source, line);
  return record ?? { id: recoverId(source, id), line, reason: "it is not a valid JSON object" };
}

function toFormatError({ reason, line }: JsonStructureError): FileFormatError {
  return new FileFormatError(
    reason === "truncated"
      ? `is truncated: the JSON value that is open on line ${line} is never closed. Export it again.`
      : `has something other than a JSON object on line ${line}. It should be an array of objects, or one object a line, without comments.`,
  );
}

const MEMBER = /"([^"\\]{1,200})"\s*:\s*(?:"([^"\\]{0,1000})"|(-?[\d.]{1,100})(?=\s*[,}]))/g;

/** Extracts the id from an invalid record, if possible, so that its entity is not counted as a leaver. */
function recoverId(source: string, id: readonly string[]): string {
  const members = [...source.matchAll(MEMBER)];
  return buildEntityId(
    id.map((name) => {
      const member = members.find(([, key = ""]) => normalizeName(key) === normalizeName(name));
      return member?.[2] ?? member?.[3] ?? null;
    }),
  );
}
