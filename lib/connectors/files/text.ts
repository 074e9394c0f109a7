/** Reads a text file as UTF-8 and splits it into records. Records stay as bytes, because most are only hashed. */
import { isAscii, isUtf8 } from "node:buffer";
import type { RawRecord } from "#lib/connectors/json-splitter.ts";
import { type ByteSource, CHUNK_BYTES, readFirstChunk } from "./byte-source.ts";
import { FileFormatError, formatByteSize, LIMITS } from "./errors.ts";
import type { ReadProgress } from "./records.ts";

const ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "windows-1252"];
const REGIONAL_ENCODINGS = ["windows-1250", "windows-1251", "mac-roman", "cp932", "gb18030", "cp949"];
/** Given the regional encodings, the detector mistakes Spanish and Italian names for Czech: Muñoz for Muńoz. */
const BEYOND_SPANISH_AND_ITALIAN = /[^\0-\x7fáéíóúñüàèìòùÁÉÍÓÚÑÜÀÈÌÒÙªº£\x80\x92\xa0]|£\p{L}|[\x80-\xff]{3}/u;
/** One of `üéâäçèöíóñã` in CP850, inside a name. Given CP850 for any file, the detector mistakes Windows-1252's `®` and `…` for it. */
const DOS_LETTER_IN_NAME = /\b[A-Z][a-z]*[\x81-\x84\x87\x8a\x94\xa1\xa2\xa4\xc6][a-z]/;
/** WHATWG labels for the names that the detector or users give otherwise. */
const DECODER_LABELS: Record<string, string> = {
  cp932: "shift_jis",
  cp949: "euc-kr",
  macroman: "macintosh",
  "utf-8-sig": "utf-8",
  ascii: "utf-8",
};

/** Callers wrap each record of a batch in objects, which the young-generation collector frees if the batch is small. */
const BATCH_BYTES = 1 << 17;

export interface TextFile extends ByteSource {
  /** Returns the name of the file's encoding, as far as the chunks read so far show it. */
  getEncoding(): string;
  /** Approximately the first megabyte. */
  head: Buffer;
  /** True if `head` is the whole file. */
  isHeadComplete: boolean;
}

/** The DOS code pages that the WHATWG standard omits, such as that of Excel's "CSV (MS-DOS)". */
const DOS_CODE_PAGE = /^(?:cp|ibm)-?(437|737|775|85[02578]|86[0-59])$/i;

function resolveEncoding(name: string): string {
  if (DOS_CODE_PAGE.test(name)) return name.replace(DOS_CODE_PAGE, "cp$1");
  try {
    return new TextDecoder(DECODER_LABELS[name.toLowerCase()] ?? name).encoding;
  } catch {
    throw new FileFormatError(
      `cannot be read with --encoding "${name}". Use a name such as windows-1250, cp850 or shift_jis.`,
    );
  }
}

async function createDecoder(encoding: string): Promise<(chunk: Buffer) => string> {
  if (DOS_CODE_PAGE.test(encoding)) {
    const { default: iconv } = await import("iconv-lite");
    return (chunk) => iconv.decode(chunk, encoding);
  }
  const decoder = new TextDecoder(encoding);
  return (chunk) => decoder.decode(chunk, { stream: true });
}

function isPlainAscii(chunk: Buffer): boolean {
  return isAscii(chunk) && !chunk.includes(0);
}

/** Returns the first chunk that is not plain ASCII, which is the first that shows the encoding. */
async function readEncodingSample(source: ByteSource): Promise<Buffer | undefined> {
  let sample: Buffer | undefined;
  for await (const chunk of source.readChunks()) {
    if (sample) {
      // The next chunk completes a character that starts at the end of the sample.
      const asciiIndex = chunk.findIndex((byte) => byte < 0x80);
      return Buffer.concat([sample, chunk.subarray(0, asciiIndex < 0 ? chunk.length : asciiIndex + 1)]);
    }
    if (!isPlainAscii(chunk)) sample = Buffer.from(chunk);
  }
  return sample;
}

/** `override` applies unless the file is UTF-8 or UTF-16, since a source stores it for all its files. */
async function detectEncoding(source: ByteSource, override: string | undefined): Promise<string> {
  const sample = await readEncodingSample(source);
  // The detector takes a second per megabyte, and other encodings are practically never valid UTF-8.
  if (!sample || (!sample.includes(0) && isUtf8(sample))) return "utf-8";
  const { chardet } = await import("jschardet");
  const text = sample.toString("latin1");
  const { encoding } = chardet.detect(sample, {
    includeEncodings: ENCODINGS.concat(
      BEYOND_SPANISH_AND_ITALIAN.test(text) ? REGIONAL_ENCODINGS : [],
      DOS_LETTER_IN_NAME.test(text) ? "cp850" : [],
    ),
    // Below the length of a sample that was cut, so that the detector allows a character that the limit cuts off.
    maxBytes: CHUNK_BYTES,
  });
  const detected =
    encoding === "UTF-16" && sample[0] === 0xfe
      ? "utf-16be"
      : resolveEncoding(encoding?.replace(/-(?=[lb]e$)/i, "") ?? "utf-8");
  return override && !detected.startsWith("utf") ? override : detected;
}

export async function openText(source: ByteSource, legacyEncoding?: string): Promise<TextFile> {
  const override = legacyEncoding && resolveEncoding(legacyEncoding);
  // Undefined while all chunks are plain ASCII, so that such a file is not read once more to detect it.
  let encoding: string | undefined;
  async function* readChunks(progress?: ReadProgress): AsyncGenerator<Buffer> {
    let decode: ((chunk: Buffer) => string) | undefined;
    let isFirstChunk = true;
    for await (const chunk of source.readChunks(progress)) {
      if (!encoding && !isPlainAscii(chunk)) encoding = await detectEncoding(source, override);
      if (encoding && encoding !== "utf-8") decode ??= await createDecoder(encoding);
      if (decode) yield Buffer.from(decode(chunk));
      else yield isFirstChunk && chunk.toString("hex", 0, 3) === "efbbbf" ? chunk.subarray(3) : chunk;
      isFirstChunk = false;
    }
  }
  const isHeadComplete = (await readFirstChunk(source)).length < CHUNK_BYTES;
  const head = await readFirstChunk({ readChunks });
  return { getEncoding: () => encoding ?? "utf-8", head, isHeadComplete, readChunks };
}

export interface RecordSplitter {
  /** The line number at which the unconsumed bytes start. */
  readonly line: number;
  /**
   * Appends each complete record in `bytes` to `records`. Returns the number of bytes consumed; the caller
   * prepends the remainder to the next chunk.
   */
  splitRecords(bytes: Buffer, isLastChunk: boolean, records: RawRecord[]): number;
}

/** Requesting the next batch may overwrite the bytes of the previous one. */
export async function* splitText(
  text: TextFile,
  splitter: RecordSplitter,
  progress?: ReadProgress,
): AsyncGenerator<RawRecord[]> {
  let remainder: Buffer = Buffer.alloc(0);
  const splitChunk = (bytes: Buffer, isLastChunk: boolean): RawRecord[] => {
    const records: RawRecord[] = [];
    const consumedCount = splitter.splitRecords(bytes, isLastChunk, records);
    remainder = bytes.subarray(consumedCount);
    const invalidRecord = isUtf8(bytes.subarray(0, consumedCount))
      ? undefined
      : records.find(({ raw }) => !isUtf8(raw));
    if (invalidRecord)
      throw new FileFormatError(
        `starts as UTF-8, but line ${invalidRecord.line} is in another encoding. Save it as UTF-8.`,
      );
    if (remainder.length <= LIMITS.recordBytes) return records;
    throw new FileFormatError(
      `has a record of over ${formatByteSize(LIMITS.recordBytes)}, the limit, on line ${splitter.line}. A closing quote or bracket may be missing there.`,
    );
  };
  let buffer = remainder;
  for await (const chunk of text.readChunks(progress)) {
    for (let start = 0; start < chunk.length;) {
      // A long record doubles the slice, so that it is not scanned again for each one.
      const slice = chunk.subarray(start, start + Math.max(BATCH_BYTES, remainder.length));
      const length = remainder.length + slice.length;
      if (buffer.length < length) buffer = Buffer.allocUnsafe(length * 2);
      start += slice.copy(buffer, remainder.copy(buffer));
      yield splitChunk(buffer.subarray(0, length), false);
    }
  }
  yield splitChunk(remainder, true);
}
