/**
 * Finds the records in a JSON stream without parsing them. Files hash raw records before parsing, and a
 * tokenizing parser would be many times slower than `JSON.parse` on a gigabyte API response.
 */
const [LF, CR, SPACE, QUOTE, BACKSLASH, COMMA] = [10, 13, 32, 34, 92, 44];
const [OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = [91, 93, 123, 125];
const MAX_ENVELOPE_DEPTH = 64;

export interface RawRecord {
  line: number;
  raw: Buffer;
  /** True for the last line of a text file if it has no line ending. */
  isUnterminated?: boolean;
}

export class JsonStructureError extends Error {
  readonly reason: "truncated" | "not-an-object";
  readonly line: number;

  constructor(reason: JsonStructureError["reason"], line: number) {
    super(`Invalid JSON on line ${line}: ${reason}`);
    this.reason = reason;
    this.line = line;
  }
}

export interface JsonSplitterOptions {
  /**
   * Selects the array of records inside a wrapper object by its keys, such as `["d", "results"]`. Without it,
   * the records are the top-level objects, or those of top-level arrays.
   */
  isRecordArray?(path: readonly string[]): boolean;
  /** Receives the bytes of the wrapper object, without the contents of the record array. */
  onEnvelope?(bytes: Buffer): void;
}

export class JsonRecordSplitter {
  /** The line number at which the unconsumed bytes start. */
  line = 1;
  private readonly options: JsonSplitterOptions;
  private isInRecordArray = false;
  /** For each open container of the wrapper: an object's latest string, which is a key when a value opens. */
  private readonly path: string[] = [];

  constructor(options: JsonSplitterOptions = {}) {
    this.options = options;
  }

  /**
   * Appends each complete record in `bytes` to `records`. Returns the number of bytes consumed; the caller
   * prepends the remainder to the next chunk.
   */
  splitRecords(bytes: Buffer, isLastChunk: boolean, records: RawRecord[]): number {
    let index = 0;
    while (index < bytes.length) {
      // A trailing CR needs the next byte to be distinguished from CRLF.
      if (bytes[index] === CR && index === bytes.length - 1 && !isLastChunk) break;
      const isInEnvelope = this.options.isRecordArray && !this.isInRecordArray;
      const end = isInEnvelope
        ? this.readEnvelopeToken(bytes, index)
        : this.readRecordToken(bytes, index, records);
      if (end < 0) break;
      if (isLineBreak(bytes, index)) this.line++;
      if (this.options.isRecordArray && (isInEnvelope || !this.isInRecordArray))
        this.options.onEnvelope?.(bytes.subarray(index, end));
      index = end;
    }
    if (isLastChunk && (index < bytes.length || this.isInRecordArray || this.path.length > 0))
      throw new JsonStructureError("truncated", this.line);
    return index;
  }

  /** Returns the index after the token at `start`, or -1 if it is incomplete. */
  private readEnvelopeToken(bytes: Buffer, start: number): number {
    const { path } = this;
    const byte = bytes[start];
    if (byte === QUOTE) {
      const end = findStringEnd(bytes, start);
      if (end < bytes.length && path.length > 0)
        path[path.length - 1] = bytes.toString("utf8", start + 1, Math.min(end, start + 1000));
      return end < bytes.length ? end + 1 : -1;
    }
    if (byte === OPEN_ARRAY && this.options.isRecordArray?.(path)) this.isInRecordArray = true;
    else if (byte === OPEN_ARRAY || byte === OPEN_OBJECT) path.push("");
    else if (byte === CLOSE_ARRAY || byte === CLOSE_OBJECT) path.pop();
    if (path.length > MAX_ENVELOPE_DEPTH) throw new JsonStructureError("not-an-object", this.line);
    return start + 1;
  }

  private readRecordToken(bytes: Buffer, start: number, records: RawRecord[]): number {
    const byte = bytes[start] as number;
    if (byte === OPEN_OBJECT) return this.readObject(bytes, start, records);
    if (byte === (this.isInRecordArray ? CLOSE_ARRAY : OPEN_ARRAY))
      this.isInRecordArray = !this.isInRecordArray;
    else if (byte > SPACE && byte !== COMMA) throw new JsonStructureError("not-an-object", this.line);
    return start + 1;
  }

  private readObject(bytes: Buffer, start: number, records: RawRecord[]): number {
    let depth = 0;
    let lineBreakCount = 0;
    for (let index = start; index < bytes.length; index++) {
      const byte = bytes[index] as number;
      if (byte === QUOTE) {
        index = findStringEnd(bytes, index);
      } else if (byte === OPEN_OBJECT) {
        depth++;
      } else if (byte === CLOSE_OBJECT && --depth === 0) {
        records.push({ line: this.line, raw: bytes.subarray(start, index + 1) });
        this.line += lineBreakCount;
        return index + 1;
      } else if (byte <= CR && isLineBreak(bytes, index)) {
        lineBreakCount++;
      }
    }
    return -1;
  }
}

function isLineBreak(bytes: Buffer, index: number): boolean {
  return bytes[index] === LF || (bytes[index] === CR && bytes[index + 1] !== LF);
}

/** Returns the index of the closing quote, or an index past the end if the string is incomplete. */
function findStringEnd(bytes: Buffer, start: number): number {
  let index = start + 1;
  while (index < bytes.length && bytes[index] !== QUOTE) index += bytes[index] === BACKSLASH ? 2 : 1;
  return index;
}
