/** Display formats. Except in `formatUtcTime`, the query layer has already converted a time to the collection's zone. */
import type { ChangeTimeRange } from "#lib/queries/change-time-range.ts";
import { DAY_MS, toLocalTime } from "#lib/time.ts";

const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const numbers = new Intl.NumberFormat("en");
const integers = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const decimals = new Intl.NumberFormat("en", { minimumFractionDigits: 2, maximumFractionDigits: 2 });
const percentages = new Intl.NumberFormat("en", { style: "percent", minimumFractionDigits: 1 });

/** `9 Mar 2024` */
export function formatDate(at: number): string {
  const date = new Date(at);
  return `${date.getUTCDate()} ${MONTHS[date.getUTCMonth()]} ${date.getUTCFullYear()}`;
}

/** Like `formatDate`, for a calendar date such as `2024-03-09`. */
export function formatDay(day: string): string {
  return formatDate(Date.parse(day));
}

/** Formats the start of a date range, omitting the month and year that it shares with `to`. */
function formatStart(from: number, to: number): string {
  const [start, end] = [new Date(from), new Date(to)];
  if (start.getUTCFullYear() !== end.getUTCFullYear()) return formatDate(from);
  const month = start.getUTCMonth();
  return `${start.getUTCDate()}${month === end.getUTCMonth() ? "" : ` ${MONTHS[month]}`}`;
}

/** `14:05` */
function formatClock(at: number): string {
  return new Date(at).toISOString().slice(-13, -8);
}

/** `3 – 9 Mar 2024` */
export function formatDayRange({ from, to }: { from: string; to: string }): string {
  return from === to ? formatDay(to) : `${formatStart(Date.parse(from), Date.parse(to))} – ${formatDay(to)}`;
}

/** `Intl` identifies these zones by a former name, which is also the stored one. */
const CURRENT_ZONE_NAMES: Record<string, string> = {
  "Africa/Asmera": "Africa/Asmara",
  "America/Godthab": "America/Nuuk",
  "Asia/Calcutta": "Asia/Kolkata",
  "Asia/Katmandu": "Asia/Kathmandu",
  "Asia/Rangoon": "Asia/Yangon",
  "Asia/Saigon": "Asia/Ho_Chi_Minh",
  "Atlantic/Faeroe": "Atlantic/Faroe",
  "Europe/Kiev": "Europe/Kyiv",
};

export function getTimeZoneName(timeZone: string): string {
  return CURRENT_ZONE_NAMES[timeZone] ?? timeZone;
}

/** `UTC` or `Los Angeles time` */
export function formatTimeZone(timeZone: string): string {
  return timeZone === "UTC"
    ? timeZone
    : `${getTimeZoneName(timeZone).replace(/.*\//, "").replaceAll("_", " ")} time`;
}

/** `9 Mar 2024, 14:05 UTC`, or the date alone at midnight. `at` is a wall-clock time in `timeZone`. */
export function formatTime(at: number, timeZone = "UTC"): string {
  if (at % DAY_MS === 0) return formatDate(at);
  return `${formatDate(at)}, ${formatClock(at)} ${formatTimeZone(timeZone)}`;
}

/** Like `formatTime`, for a UTC time that is displayed in `timeZone`. */
export function formatUtcTime(utcAt: number, timeZone: string): string {
  return formatTime(toLocalTime(utcAt, timeZone), timeZone);
}

/** Formats a stated time exactly, and an observed one as `between 3 and 10 Mar 2024` or `by 10 Mar 2024`. */
export function formatChangeTime({ at, stated, after, timeZone }: ChangeTimeRange): string {
  if (stated) return formatTime(at, timeZone);
  if (after === undefined) return `by ${formatDate(at)}`;
  if (Math.floor(after / DAY_MS) !== Math.floor(at / DAY_MS))
    return `between ${formatStart(after, at)} and ${formatDate(at)}`;
  if (formatTime(after) === formatTime(at)) return formatTime(at, timeZone);
  return `between ${formatClock(after)} and ${formatClock(at)} ${formatTimeZone(timeZone)} on ${formatDate(at)}`;
}

/** `2 years 3 months`, `5 months`, `12 days`: whole calendar units, in UTC. */
export function formatTimeSpan(from: number, to: number): string {
  const [start, end] = [new Date(from), new Date(to)];
  const months =
    (end.getUTCFullYear() - start.getUTCFullYear()) * 12 +
    (end.getUTCMonth() - start.getUTCMonth()) -
    (end.getUTCDate() < start.getUTCDate() ? 1 : 0);
  const formatUnits = (count: number, one: string): string =>
    count >= 1 ? formatQuantity(Math.floor(count), one) : "";
  if (months >= 2) return `${formatUnits(months / 12, "year")} ${formatUnits(months % 12, "month")}`.trim();
  const ms = to - from;
  return (
    formatUnits(ms / DAY_MS, "day") ||
    formatUnits(ms / 3_600_000, "hour") ||
    formatUnits(ms / 60_000, "minute") ||
    (ms > 0 ? "under a minute" : "0 days")
  );
}

/** Converts `employees` to `Employees`. */
export function capitalize(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** `1,250` or `12.50`: two decimals unless the number is whole. */
export function formatNumber(value: number): string {
  return (Math.abs(value - Math.round(value)) < 0.005 ? integers : decimals).format(value);
}

/** `85,000 USD` or `$12.50`. `amount` is a decimal string, and no significant digit of it is dropped. */
export function formatMoney({ amount, unit }: { amount: string; unit: string }): string {
  const [, sign = "", whole = "", fraction = ""] = /^(-?)(\d*)\.?(\d*?)0*$/.exec(amount) ?? [];
  const digits = `${numbers.format(BigInt(whole))}${fraction && `.${fraction.padEnd(2, "0")}`}`;
  return /\p{Sc}$/u.test(unit) ? `${sign}${unit}${digits}` : `${sign}${digits} ${unit}`.trim();
}

/** `0.125` as `12.5%`, and a dash if the rate is undefined. */
export function formatRate(rate: number | null): string {
  return rate === null ? "–" : percentages.format(rate);
}

/** `+12`, `−3` or `0` */
export function formatSigned(value: number): string {
  return `${value > 0 ? "+" : value < 0 ? "−" : ""}${formatNumber(Math.abs(value))}`;
}

export function formatCount(count: number): string {
  return numbers.format(count);
}

/** A string is a singular whose plural adds an `s`. */
export type Noun = string | { one: string; many: string };

/** `1 employee`, `2,000 employees` */
export function formatQuantity(count: number, noun: Noun): string {
  const { one, many } = typeof noun === "string" ? { one: noun, many: `${noun}s` } : noun;
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}
