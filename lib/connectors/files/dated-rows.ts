/** Reads rows that have their own timestamps: effective-dated tables, and dbt and Fivetran history tables. */
import { splitNameIntoWords } from "#lib/catalog/name-patterns.ts";
import { getMaxGap, type RejectedRow, type Row, type TimedRow } from "#lib/ingest/batch.ts";
import { DAY_MS, parseIsoTime } from "#lib/time.ts";
import type { ColumnMapping } from "./columns.ts";
import { COMPACT_TIME, parseDate } from "./dates.ts";
import type { HistoryRole } from "./history-columns.ts";
import type { Cell } from "./records.ts";

type DatedRow = TimedRow & { at: number };

/** An end date at or after this time, such as 9999-12-31, marks a current row. */
const OPEN_END_TIME = Date.UTC(2900, 0);
const MAX_CACHED_TIMES = 10_000;
const TRUE_FLAG = /^\s*(true|t|1|y|yes|x)\s*$/i;

const UNIX_TIMESTAMP = /^(\d{9,10}|\d{12,13})$/;

function normalizeTimeCell(cell: Cell | undefined): string {
  return (cell?.trim() ?? "").replace(
    COMPACT_TIME,
    (_, year, month, day, hour, minute, second = "00") =>
      `${year}-${month}-${day} ${hour}:${minute}:${second}`,
  );
}

/** Parses a normalized date, `20240309`, a compact time, or a Unix timestamp in seconds or milliseconds. */
export function parseRowTime(cell: Cell | undefined, timeZone?: string): number | undefined {
  if (!cell) return undefined;
  const text = normalizeTimeCell(cell);
  if (UNIX_TIMESTAMP.test(text)) return Number(text) * (text.length > 10 ? 1 : 1000);
  const { dmy, mdy } = parseDate(text.replace(/^(\d{4})(\d\d)(\d\d)$/, "$1-$2-$3")) ?? {};
  return dmy && dmy === mdy
    ? parseIsoTime(dmy.replace(/(:\d\d(?:\.\d+)?[+-]\d\d)$/, "$1:00"), timeZone)?.at
    : undefined;
}

/** True for a Unix timestamp, and for a normalized time with `Z` or an offset. */
export function hasUtcOffset(cell: Cell | undefined): boolean {
  return /^\d{9,}$|T[\d:.]+[Z+-]/.test(normalizeTimeCell(cell));
}

/** Warehouse tools write UTC without an offset. */
export function isUtcColumn(name: string): boolean {
  return /\b(dbt|fivetran|airbyte|sdc|utc|gmt)\b/.test(splitNameIntoWords(name));
}

/** `start` and `end` ignore the time zone, so that 23:59:59 is adjacent to the next date. */
interface Period {
  start: number;
  end: number;
  /** `end`, read in the time zone. Undefined if the row is a deletion, or its end is a spreadsheet error. */
  endAt?: number;
  hasOffset: boolean;
  line?: number;
}

export class DatedRowParser {
  private readonly column: string;
  private readonly isUtc: boolean;
  private readonly timeZone?: string;
  /** Each id's validity periods. Collected only if the table may have an end column. */
  private readonly periods = new Map<string, Period[]>();
  /** By cell. Most tables have few distinct dates. */
  private readonly timeCache = new Map<Cell | undefined, { at?: number; hasOffset: boolean }>();

  constructor(column: string, timeZone?: string) {
    this.column = column;
    this.isUtc = isUtcColumn(column);
    this.timeZone = this.isUtc ? "UTC" : timeZone;
  }

  /** `isOpen` is true for JSON, in which a current row may omit the end key. */
  parseRow(
    row: Row,
    cells: readonly Cell[],
    { timeIndex, roleIndexes }: ColumnMapping,
    isOpen: boolean,
  ): DatedRow | RejectedRow {
    const getCell = (role: HistoryRole): Cell | undefined => cells[roleIndexes[role] ?? cells.length];
    const { id, line } = row;
    if (this.timeCache.size >= MAX_CACHED_TIMES) this.timeCache.clear();
    const { at, hasOffset } = this.timeCache.getOrInsertComputed(cells[timeIndex], (cell) => ({
      at: parseRowTime(cell, this.timeZone),
      hasOffset: this.isUtc || hasUtcOffset(cell),
    }));
    if (at === undefined) return { id, line, reason: `"${this.column}" holds no date` };
    const deletedAt = parseRowTime(getCell("deleted"), this.timeZone);
    const deleted = TRUE_FLAG.test(getCell("deleted") ?? "") || (deletedAt !== undefined && deletedAt <= at);
    const parseEnd = (timeZone?: string): number =>
      parseRowTime(getCell("end"), timeZone) ?? parseRowTime(getCell("deleted"), timeZone) ?? OPEN_END_TIME;
    const hasEnd = isOpen || roleIndexes.end !== undefined || roleIndexes.deleted !== undefined;
    const endAt = hasEnd && !deleted && getCell("end") !== null ? parseEnd(this.timeZone) : undefined;
    if (id && hasEnd) {
      const start = parseRowTime(getCell("start")) ?? parseRowTime(cells[timeIndex]) ?? at;
      this.periods.getOrInsertComputed(id, () => []).push({ start, end: parseEnd(), endAt, hasOffset, line });
    }
    const sequenceText = getCell("sequence")?.trim() ?? "";
    const sequence = /^\d{1,9}(\.0+)?$/.test(sequenceText) ? Number(sequenceText) : undefined;
    return {
      ...row,
      at,
      hasOffset,
      endAt: getCell("end") === null ? null : endAt,
      ...(deleted && { deleted }),
      ...(sequence !== undefined && { sequence }),
    };
  }

  /** Returns a deletion for each end that no other period continues, which is how these tables record one. */
  getDeletions(): DatedRow[] {
    return [...this.periods].flatMap(([id, periods]) => {
      periods.sort((a, b) => a.start - b.start || a.end - b.end);
      // A row without an end is superseded by the next row, so only the latest row before a gap can end the record.
      const finalPeriods = periods.filter(
        ({ start, end, endAt }, index) =>
          endAt !== undefined &&
          end >= start &&
          end < OPEN_END_TIME &&
          (periods[index + 1]?.start ?? Infinity) > end + getMaxGap(end),
      );
      return finalPeriods.map(({ start, end, endAt = end, hasOffset, line }) => ({
        id,
        line,
        hasOffset,
        // A period that is valid for one day ends after that day.
        at: end === start ? endAt + DAY_MS : endAt,
        columns: [],
        values: [],
        deleted: true,
        isEnd: true,
      }));
    });
  }
}
