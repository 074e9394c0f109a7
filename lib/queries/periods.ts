/** Calendar days, and the calendar periods that charts group them into. */
import { MAX_TIME, MIN_TIME } from "#lib/clickhouse/query.ts";
import { DAY_MS, formatIsoDate } from "#lib/time.ts";

/** An inclusive range. A missing bound is unbounded. */
export interface DateRange {
  from?: string | null;
  to?: string | null;
}

export function getDayEnd(day: string): number {
  return Date.parse(day) + DAY_MS - 1;
}

export function addDays(day: string, days = 1): string {
  return formatIsoDate(Date.parse(day) + days * DAY_MS);
}

export function toTimeRange({ from, to }: DateRange): { since: number; until: number } {
  return { since: from ? Date.parse(from) : MIN_TIME, until: to ? getDayEnd(to) : MAX_TIME };
}

export type PeriodUnit = "day" | "week" | "month" | "quarter" | "year" | "decade" | "century";

export interface Period {
  unit: PeriodUnit;
  from: string;
  to: string;
}

function createMonthStepper(months: number): (at: number) => number {
  return (at) => {
    const date = new Date(at);
    const month = date.getUTCFullYear() * 12 + date.getUTCMonth();
    return date.setUTCFullYear(0, month - (month % months) + months, 1);
  };
}

/** Each function returns the start of the period after the one that contains `at`. Weeks start on Monday. */
const PERIOD_STEPPERS: [PeriodUnit, (at: number) => number][] = [
  ["day", (at) => at + DAY_MS],
  ["week", (at) => at + (7 - ((new Date(at).getUTCDay() + 6) % 7)) * DAY_MS],
  ["month", createMonthStepper(1)],
  ["quarter", createMonthStepper(3)],
  ["year", createMonthStepper(12)],
  ["decade", createMonthStepper(120)],
  ["century", createMonthStepper(1200)],
];

/** Splits a range by the shortest unit that yields at most `maxCount` periods, and clamps them to the range. */
export function splitIntoPeriods(
  from: string,
  to: string,
  maxCount: number,
  minUnit: PeriodUnit = "day",
): Period[] {
  const last = Date.parse(to);
  let periods: Period[] = [];
  for (const [unit, next] of PERIOD_STEPPERS.slice(PERIOD_STEPPERS.findIndex(([name]) => name === minUnit))) {
    periods = [];
    const hasTooMany = (): boolean => periods.length > maxCount && unit !== "century";
    for (let at = Date.parse(from); at <= last && !hasTooMany(); at = next(at))
      periods.push({ unit, from: formatIsoDate(at), to: formatIsoDate(Math.min(last, next(at) - DAY_MS)) });
    if (!hasTooMany()) break;
  }
  return periods;
}

/** Sums `column` over the rows whose `day` is within `dates`. */
export function sumInRange<Column extends string>(
  days: readonly Record<Column | "day", number>[],
  column: Column,
  dates: DateRange = {},
): number {
  const { since, until } = toTimeRange(dates);
  return days.reduce((sum, row) => (row.day >= since && row.day <= until ? sum + row[column] : sum), 0);
}

export const RANGE_PRESETS = ["30d", "12m", "5y", "all"] as const;
export type RangePreset = (typeof RANGE_PRESETS)[number];

/** Returns the range that ends on `to` and starts no earlier than `first`. Only its last month can be partial. */
export function resolveRangePreset(
  range: RangePreset,
  first: string,
  to: string,
): { from: string; to: string } {
  const getEarlierMonthStart = (months: number): string =>
    formatIsoDate(new Date(to).setUTCMonth(new Date(to).getUTCMonth() - months, 1));
  const from = {
    "30d": addDays(to, -29),
    "12m": getEarlierMonthStart(11),
    "5y": getEarlierMonthStart(57 + (new Date(to).getUTCMonth() % 3)),
    all: first,
  }[range];
  return { from: from > first ? from : first, to };
}
