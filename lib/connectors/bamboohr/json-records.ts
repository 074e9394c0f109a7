import { createInvalidJsonError } from "#lib/connectors/http.ts";
import { JsonRecordSplitter, JsonStructureError, type RawRecord } from "#lib/connectors/json-splitter.ts";
import { parseLosslessJson } from "#lib/connectors/lossless-json.ts";

export type JsonRecord = Readonly<Record<string, unknown>>;

/** Far above the size of any record, and of the envelope around the records. */
const MAX_BUFFERED_BYTES = 16 * 2 ** 20;

/**
 * Passes each element of the array at `arrayKey` to `onRecord`, and returns the response with that array
 * emptied. If `arrayKey` is undefined, the response is the array.
 */
export async function readJsonRecords(
  service: string,
  body: AsyncIterable<Uint8Array>,
  arrayKey: string | undefined,
  onRecord: (record: JsonRecord) => void,
): Promise<unknown> {
  const envelopeChunks: Buffer[] = [];
  let envelopeBytes = 0;
  const splitter = new JsonRecordSplitter({
    isRecordArray: (path) => path.length <= 1 && path[0] === arrayKey,
    onEnvelope(bytes) {
      envelopeChunks.push(bytes);
      envelopeBytes += bytes.length;
    },
  });
  let remainder: Buffer = Buffer.alloc(0);
  try {
    for await (const chunk of body) {
      const bytes = Buffer.concat([remainder, chunk]);
      const records: RawRecord[] = [];
      remainder = bytes.subarray(splitter.splitRecords(bytes, false, records));
      for (const { raw } of records) onRecord(parseLosslessJson(raw.toString()) as JsonRecord);
      if (remainder.length + envelopeBytes > MAX_BUFFERED_BYTES) throw createInvalidJsonError(service);
    }
    splitter.splitRecords(remainder, true, []);
    return JSON.parse(new TextDecoder().decode(Buffer.concat(envelopeChunks)));
  } catch (error) {
    const isInvalidJson = error instanceof SyntaxError || error instanceof JsonStructureError;
    throw isInvalidJson ? createInvalidJsonError(service) : error;
  }
}
