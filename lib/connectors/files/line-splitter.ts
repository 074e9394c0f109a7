import type { RawRecord } from "#lib/connectors/json-splitter.ts";
import { FileFormatError } from "./errors.ts";
import type { RecordSplitter } from "./text.ts";

const [LF, CR, SPACE, QUOTE] = [10, 13, 32, 34];

export interface CsvDialect {
  separator: string;
  /** The header's cell count, once it is known. */
  cellCount?: number;
}

/** Programs that separate by neither commas nor semicolons often do not quote, so a quote may be part of a value. */
export function hasLiteralQuotes({ separator }: CsvDialect): boolean {
  return separator !== "," && separator !== ";";
}

/**
 * Returns a function that gives the next index of `byte` at or after `from`, or `bytes.length`. It caches the
 * result, so each byte is scanned once.
 */
function createByteFinder(bytes: Buffer, byte: number): (from: number) => number {
  let found = -1;
  return (from) => {
    if (found < from) {
      found = bytes.indexOf(byte, from);
      if (found < 0) found = bytes.length;
    }
    return found;
  };
}

/** Splits at LF, CR and CRLF. If `dialect` is given, line breaks inside quoted cells do not split. */
export class LineSplitter implements RecordSplitter {
  private readonly dialect?: CsvDialect;
  private readonly separator?: number;
  line = 1;
  /** The number of line breaks in the current record. */
  private lineBreakCount = 0;

  constructor(dialect?: CsvDialect) {
    this.dialect = dialect;
    this.separator = dialect?.separator.charCodeAt(0);
  }

  splitRecords(bytes: Buffer, isLastChunk: boolean, records: RawRecord[]): number {
    const [findLf, findCr, findQuote] = [
      createByteFinder(bytes, LF),
      createByteFinder(bytes, CR),
      createByteFinder(bytes, QUOTE),
    ];
    let start = 0;
    while (start < bytes.length) {
      this.lineBreakCount = 0;
      let from = start;
      let end = Math.min(findLf(from), findCr(from));
      while (this.separator !== undefined) {
        // Fast path for files in which every cell is quoted: the next quote is adjacent, so no search is
        // needed.
        const next = bytes[from] === this.separator && bytes[from + 1] === QUOTE ? from + 1 : findQuote(from);
        if (next >= end) break;
        from =
          (this.opensCell(bytes, start, next)
            ? this.findClosingQuote(bytes, start, next, isLastChunk)
            : next) + 1;
        if (from > end) end = Math.min(findLf(from), findCr(from));
      }
      // A trailing CR needs the next byte to be distinguished from CRLF.
      if (!isLastChunk && end >= bytes.length - (bytes[end] === CR ? 1 : 0)) break;
      if (end > start)
        records.push({
          line: this.line,
          raw: bytes.subarray(start, end),
          isUnterminated: end === bytes.length,
        });
      this.line += this.lineBreakCount + 1;
      start = end + (bytes[end] === CR && bytes[end + 1] === LF ? 2 : 1);
    }
    return start;
  }

  private opensCell(bytes: Buffer, start: number, quote: number): boolean {
    let i = quote - 1;
    while (i >= start && bytes[i] === SPACE) i--;
    return i < start || bytes[i] === this.separator;
  }

  /** Returns `opening` if that quote is a literal character. */
  private findClosingQuote(bytes: Buffer, start: number, opening: number, isLastChunk: boolean): number {
    const before = this.lineBreakCount;
    let mustReject = false;
    let i = opening + 1;
    for (; i < bytes.length; i++) {
      const byte = bytes[i] as number;
      if (byte > QUOTE) continue;
      if (byte === QUOTE) {
        if (bytes[i + 1] !== QUOTE) break;
        i++;
      } else if (byte === LF || (byte === CR && bytes[i + 1] !== LF)) {
        if (this.lineBreakCount++ > 0 || !this.dialect?.cellCount) continue;
        // If the quote spans lines that are complete records, it does not delimit a cell.
        const isLiteral = hasLiteralQuotes(this.dialect);
        const spansRecords = this.startsWithRecords(bytes, start, isLiteral ? 2 : 3, isLastChunk);
        if (spansRecords === undefined) return bytes.length;
        if (spansRecords && isLiteral) {
          this.lineBreakCount = 0;
          return opening;
        }
        mustReject = spansRecords;
      }
    }
    if (
      i >= bytes.length &&
      isLastChunk &&
      this.lineBreakCount === 0 &&
      this.dialect &&
      hasLiteralQuotes(this.dialect) &&
      this.startsWithRecords(bytes, start, 1, true)
    )
      return opening;
    // An unclosed quote would consume the following rows, and their entities would be counted as leavers.
    const isUnclosed =
      i >= bytes.length
        ? isLastChunk
        : this.lineBreakCount > before &&
          (!this.endsCell(bytes, i + 1) || (mustReject && this.lineBreakCount > 1));
    if (!isUnclosed) return i;
    throw new FileFormatError(
      `has a quote on line ${this.line + before} that is never closed. Close it, or write a quote that is part of a value twice.`,
    );
  }

  /**
   * True if each of the next `lineCount` lines, or each up to the end of the file, has the header's cell count and
   * a non-empty first cell. Returns `undefined` if that depends on the next chunk.
   */
  private startsWithRecords(
    bytes: Buffer,
    start: number,
    lineCount: number,
    isLastChunk: boolean,
  ): boolean | undefined {
    let index = start;
    for (let line = 0; line < lineCount && index < bytes.length; line++) {
      let cellCount = 1;
      if (bytes[bytes[index] === QUOTE ? index + 1 : index] === this.separator) return false;
      for (; index < bytes.length && bytes[index] !== LF && bytes[index] !== CR; index++)
        if (bytes[index] === this.separator) cellCount++;
      if (index >= bytes.length - 2 && !isLastChunk) return undefined;
      if (cellCount !== this.dialect?.cellCount) return false;
      index += bytes[index] === CR && bytes[index + 1] === LF ? 2 : 1;
    }
    return true;
  }

  private endsCell(bytes: Buffer, from: number): boolean {
    let i = from;
    while (bytes[i] === SPACE) i++;
    return [this.separator, LF, CR, undefined].includes(bytes[i]);
  }
}
