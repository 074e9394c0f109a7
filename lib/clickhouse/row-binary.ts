/** ClickHouse's RowBinary format. The engine parses it about ten times faster than JSON. */

const INITIAL_BYTES = 1 << 14;
/** Below this length, a loop over an ASCII string is faster than a call into the native UTF-8 encoder. */
const MAX_SHORT_LENGTH = 48;
/** A length is stored in groups of seven bits, lowest first. This bit marks each group except the last. */
const CONTINUATION_BIT = 0x80;
const MAX_LENGTH_BYTES = 5;
const MAX_ASCII = 0x7f;
/** A string of this length is collected with the young generation. */
const TEXT_WINDOW_BYTES = 1 << 16;
const TWO_POW_32 = 2 ** 32;

/** Frees the memory of `view` now. A buffer that has left the young generation would stay until a full collection. */
export function freeBuffer(view: ArrayBufferView<ArrayBuffer>): void {
  view.buffer.transfer(0);
}

export class RowBinaryWriter {
  private buffer = Buffer.allocUnsafeSlow(INITIAL_BYTES);
  byteCount = 0;

  /** Returns the written bytes without copying them, and starts again in a new buffer. */
  takeBytes(): Buffer<ArrayBuffer> {
    const bytes = this.buffer.subarray(0, this.byteCount);
    // Pages that are never written take no memory.
    this.buffer = Buffer.allocUnsafeSlow(this.buffer.length);
    this.byteCount = 0;
    return bytes;
  }

  writeInt8(value: number): void {
    this.byteCount = this.reserveBytes(1).writeInt8(value, this.byteCount);
  }

  writeUInt16(value: number): void {
    this.byteCount = this.reserveBytes(2).writeUInt16LE(value, this.byteCount);
  }

  writeFloat64(value: number): void {
    this.byteCount = this.reserveBytes(8).writeDoubleLE(value, this.byteCount);
  }

  writeUInt32(value: number): void {
    this.byteCount = this.reserveBytes(4).writeUInt32LE(value, this.byteCount);
  }

  /** `value` must be a safe integer. This also writes a `UInt64`. */
  writeInt64(value: number): void {
    this.writeUInt32(value >>> 0);
    this.writeUInt32(Math.floor(value / TWO_POW_32) >>> 0);
  }

  writeString(text: string): void {
    const { length } = text;
    if (length <= MAX_SHORT_LENGTH) {
      const buffer = this.reserveBytes(length + 1);
      let offset = this.byteCount;
      let codeBits = 0;
      buffer[offset++] = length;
      for (let index = 0; index < length; index++) {
        const code = text.charCodeAt(index);
        codeBits |= code;
        buffer[offset++] = code;
      }
      if (codeBits <= MAX_ASCII) {
        this.byteCount = offset;
        return;
      }
    }
    const byteLength = Buffer.byteLength(text);
    this.writeLength(byteLength);
    this.byteCount += this.reserveBytes(byteLength).write(text, this.byteCount);
  }

  writeStringArray(texts: readonly string[]): void {
    this.writeLength(texts.length);
    for (const text of texts) this.writeString(text);
  }

  writeUInt16Array(values: readonly number[]): void {
    this.writeLength(values.length);
    const buffer = this.reserveBytes(values.length * 2);
    let offset = this.byteCount;
    for (const value of values) {
      buffer[offset++] = value;
      buffer[offset++] = value >> 8;
    }
    this.byteCount = offset;
  }

  /** Starts an array or a map. */
  writeLength(length: number): void {
    const buffer = this.reserveBytes(MAX_LENGTH_BYTES);
    let remainder = length;
    for (; remainder >= CONTINUATION_BIT; remainder >>>= 7)
      buffer[this.byteCount++] = remainder | CONTINUATION_BIT;
    buffer[this.byteCount++] = remainder;
  }

  /** Returns the buffer, which has room for `byteCount` more bytes. */
  private reserveBytes(byteCount: number): Buffer {
    if (this.byteCount + byteCount > this.buffer.length) {
      const previousBuffer = this.buffer;
      this.buffer = Buffer.allocUnsafeSlow(Math.max(this.byteCount + byteCount, previousBuffer.length * 2));
      previousBuffer.copy(this.buffer, 0, 0, this.byteCount);
      freeBuffer(previousBuffer);
    }
    return this.buffer;
  }
}

/** Reading past the end returns meaningless values, which `readRows` discards. */
export class RowBinaryReader {
  private readonly bytes: Buffer;
  /** The bytes from `textStart` as one character each. Slicing it is faster than decoding each ASCII string. */
  private latin1Text = "";
  private textStart = 0;
  private readonly view: DataView;
  private offset = 0;

  constructor(bytes: Buffer) {
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  get hasMoreRows(): boolean {
    return this.offset < this.bytes.length;
  }

  /** Reads the rows that are complete, up to `maxCount` of them. */
  readRows<Row>(readRow: (reader: RowBinaryReader) => Row, maxCount = Infinity): Row[] {
    const rows: Row[] = [];
    while (this.hasMoreRows && rows.length < maxCount) {
      const start = this.offset;
      const row = readRow(this);
      if (this.offset > this.bytes.length) {
        this.offset = start;
        break;
      }
      rows.push(row);
    }
    return rows;
  }

  getUnreadBytes(): Buffer {
    return this.bytes.subarray(this.offset);
  }

  readUInt8(): number {
    return this.bytes[this.offset++] ?? 0;
  }

  readUInt16(): number {
    return this.readUInt8() | (this.readUInt8() << 8);
  }

  readBoolean(): boolean {
    return this.readUInt8() === 1;
  }

  readUInt32(): number {
    this.offset += 4;
    return this.offset > this.bytes.length ? 0 : this.view.getUint32(this.offset - 4, true);
  }

  /** The value must be a safe integer. This also reads a `UInt64`. */
  readInt64(): number {
    return this.readUInt32() + (this.readUInt32() | 0) * TWO_POW_32;
  }

  readString(): string {
    const { bytes } = this;
    const length = this.readLength();
    const start = this.offset;
    const end = start + length;
    this.offset = end;
    for (let index = start; index < end; index++)
      if ((bytes[index] as number) > MAX_ASCII) return bytes.toString("utf8", start, end);
    if (start < this.textStart || end > this.textStart + this.latin1Text.length) {
      this.textStart = start;
      this.latin1Text = bytes.toString("latin1", start, Math.max(end, start + TEXT_WINDOW_BYTES));
    }
    return this.latin1Text.slice(start - this.textStart, end - this.textStart);
  }

  readStringArray(): string[] {
    const texts = new Array<string>(this.readLength());
    for (let index = 0; index < texts.length; index++) texts[index] = this.readString();
    return texts;
  }

  readUInt16Array(): number[] {
    const values = new Array<number>(this.readLength());
    for (let index = 0; index < values.length; index++) values[index] = this.readUInt16();
    return values;
  }

  readArray<Item>(readItem: () => Item): Item[] {
    const items = new Array<Item>(this.readLength());
    for (let index = 0; index < items.length; index++) items[index] = readItem();
    return items;
  }

  private readLength(): number {
    let length = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = this.readUInt8();
      length |= (byte & ~CONTINUATION_BIT) << shift;
      if ((byte & CONTINUATION_BIT) === 0) return length;
    }
  }
}

/** Small batches are garbage before they leave the heap's young generation. */
const ROWS_PER_BATCH = 500;

/** Yields the rows of `chunks` in batches. Throws if the input ends within a row. */
export async function* readBinaryRows<Row>(
  chunks: AsyncIterable<Uint8Array>,
  readRow: (reader: RowBinaryReader) => Row,
): AsyncGenerator<Row[]> {
  let remainder: Buffer = Buffer.alloc(0);
  for await (const chunk of chunks) {
    const reader = new RowBinaryReader(Buffer.concat([remainder, chunk]));
    const readBatch = (): Row[] => reader.readRows(readRow, ROWS_PER_BATCH);
    for (let rows = readBatch(); rows.length > 0; rows = readBatch()) yield rows;
    remainder = reader.getUnreadBytes();
  }
  if (remainder.length > 0) throw new Error("The last row is incomplete.");
}
