/** Parses date formats into the stored ISO form: `2024-03-09`, or `2024-03-09T14:30:00`. */

import { DAY_MS } from "#lib/time.ts";
import { parseMonthName } from "./month-names.ts";

export interface DateInterpretations {
  /** The day-first and month-first interpretations. They are equal for an unambiguous date. */
  dmy?: string;
  mdy?: string;
  /** The separator is a period, as in 9.3.2024, which is conventionally day first. */
  isDotted?: boolean;
  hasShortYear?: boolean;
}

/** Fast paths: every format but OData's has two numbers, and days up to 28 exist in every month. */
const MAY_BE_DATE = /\d\D+\d|Date\(/;
const VALID_ISO_DATE = /^[1-9]\d{3}-(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])$/;
const DIGITS_AND_SEPARATORS = /^\d+[-/.]\d+[-/.]\d+$/;
const TIME = String.raw`(?:(?:[T:]|,?\s+)(\d\d?)[:.](\d\d)(?:[:.](\d\d)(\.\d+)?)?\s?([ap]\.? ?m\.?)?\s?(Z|UTC|[+-]\d\d(?::?\d\d)?)?)?$`;
const YEAR_FIRST = new RegExp(String.raw`^(\d{4})([-/.])(\d\d?|[a-z]{3})\2(\d\d?)${TIME}`, "i");
const YEAR_LAST = new RegExp(String.raw`^(\d\d?)([-/]|\. ?)(\d\d?)\2(\d{4}|\d\d)\.?${TIME}`, "i");
const DAY_AND_NAME = new RegExp(
  String.raw`^(\d\d?)(?:st|nd|rd|th|er|º|\.)?([-/ ]?)(?:de |of )?(\p{L}{3,12})\.?,?\2(?:del? )?(\d{4}|\d\d)${TIME}`,
  "iu",
);
const NAME_AND_DAY = new RegExp(
  String.raw`^(\p{L}{3,12})\.?([-/ ])(\d\d?)(?:st|nd|rd|th)?,?\2(\d{4}|\d\d)${TIME}`,
  "iu",
);
/** Chinese, Japanese, Korean and Hungarian dates: 2024年3月9日, 2024. 3. 9. */
const YEAR_FIRST_WITH_UNITS = /^(\d{4})[年년.] ?(\d\d?)[月월.] ?(\d\d?)[日일.]/;
/** Japanese eras, as in 令和6年3月9日 and R6.3.9. The first year of one is 元. */
const ERA_YEAR = /^(?:(昭和|平成|令和)(\d\d?|元)(?=年)|([SHR])(\d\d?)(?=\.\d\d?\.\d\d?$))/;
const ERA_OFFSETS: Record<string, number> = { 昭和: 1925, 平成: 1988, 令和: 2018, S: 1925, H: 1988, R: 2018 };
/** The Russian and Polish abbreviations of "year", and a weekday in brackets. */
const DATE_SUFFIX = /(?<=\d) ?[гr]\.| ?[(（]\p{L}[)）]/u;
/** Thai dates count years from 543 BC. */
const BUDDHIST_YEAR = /^2[45]\d\d$/;
/** Workday appends the tenant's UTC offset to a date. */
const DATE_WITH_OFFSET = /^(\d{4}-\d\d-\d\d)(?:Z|[+-](?:0\d|1[0-4]):[034][05])$/;
/** `03092024`, also without its leading zero, and `09 03 2024`. */
const YEAR_LAST_WITHOUT_MARKS = /^(\d\d?)( ?)(\d\d)\2((?:19|20)\d\d)$/;
const ODATA_DATE = /^\\?\/Date\((-?\d{1,15})(?:[+-]\d{4})?\)\\?\/$/;
/** The end of JavaScript's `Date` strings: `GMT+0100 (Central European Standard Time)`, or `GMT`. */
const GMT_SUFFIX = / GMT(?:([+-]\d\d):?(\d\d))?(?: \(.*\))?$/;
/** `202403091430` and `20240309143005`. As a Unix timestamp, the first would be in 1976. */
export const COMPACT_TIME = /^((?:19|20)\d\d)(0[1-9]|1[0-2])([0-3]\d)([0-2]\d)([0-5]\d)([0-5]\d)?$/;
/** Forms that are dates only in a column named as a date: `10-11-12`, `1.2.10`, `10.11.12.`, `10-GEN-01`, `MAR-10-01`. */
const CODE_WITH_SHORT_YEAR =
  /^(\d\d?-\d+-|\d\. ?\d+\. ?|\d\d\. ?\d\. ?|\d\d?\W?(?!JAN|FEB|MA[RY]|APR|JU[NL]|AUG|SEP|OCT|NOV|DEC)[A-Z]{3}\W?|\p{L}+\W+\d\d?[a-z]*,?[-/ ])\d\d$|^\d\d?\.\d+\.\d\d\.$/u;
/** Includes the years with which systems write "no date", such as Oracle's 4712. */
const PLAUSIBLE_YEAR = /^(19|2[01]|1753|1800|1899|[23]000|[29]999|4712)/;
const WEEKDAY =
  /^(mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?\.?,? |^\p{L}[\p{L}-]{4,13}, (?=\d\d?\D)/iu;

export interface DateContext {
  /** The latest year that a two-digit year can mean (default: 2039). */
  maxYear?: number;
  /** The column is named as a date, so `1.2.10` and `10-11-12` are dates and not a version and a code. */
  isDateColumn?: boolean;
  /** The column is named as a code, so `10.11.12`, `10-MAR-01` and `2010.01.02` are not dates. */
  isCodeColumn?: boolean;
  /** The column may give the times of rows, so a Unix timestamp at midnight is an instant and not a date. */
  isRowTime?: boolean;
}

export const DEFAULT_MAX_YEAR = 2039;

/** Converts a spreadsheet serial number to an ISO date, with a time if the number has a fraction. */
export function convertSerialDate(serial: number, from1904 = false): string | undefined {
  // Excel treats 1900 as a leap year, so serial numbers below 60 are offset by one day.
  const days = from1904 ? serial - 24_107 : serial - (serial > 0 && serial < 60 ? 25_568 : 25_569);
  return formatEpochDate(Math.round(days * DAY_MS));
}

/** Formats midnight as a date, and any other time without an offset. */
export function formatEpochDate(epochMs: number): string | undefined {
  const date = new Date(epochMs);
  if (!(date.getUTCFullYear() >= 1 && date.getUTCFullYear() <= 9999)) return undefined;
  return date.toISOString().replace(/(T00:00:00)?\.000Z$|Z$/, "");
}

/** Parses `20240309`, or a serial number from 1927 to 2064. Use only for columns that are named as dates. */
export function parseNumericDate(text: string): string | undefined {
  if (/^[1-5]\d{4}([.,]\d+)?$/.test(text)) {
    const seconds = Math.round(Number(text.replace(",", ".")) * 86_400);
    return convertSerialDate(seconds / 86_400);
  }
  const [, year, month, day] = /^(19\d\d|20\d\d|9999)(\d\d)(\d\d)$/.exec(text) ?? [];
  return year && parseDate(`${year}-${month}-${day}`)?.dmy;
}

/** Parses epoch milliseconds. Fewer than 13 digits may be seconds, so they must be a midnight in some time zone. */
function parseEpochDate(text: string): string | undefined {
  if (!/^-?[1-9]\d{7,14}$/.test(text) || COMPACT_TIME.test(text)) return undefined;
  const resolutionMs = /^\d{13}$/.test(text) ? 1 : /^-?\d{11,13}$/.test(text) ? 15 * 60_000 : DAY_MS;
  return Number(text) % resolutionMs === 0 ? formatUtcDate(Number(text)) : undefined;
}

function formatUtcDate(epochMs: number): string | undefined {
  return formatEpochDate(epochMs)?.replace(/T.*/, "$&Z");
}

export function parseDate(
  value: string,
  { maxYear = DEFAULT_MAX_YEAR, isDateColumn, isCodeColumn, isRowTime }: DateContext = {},
): DateInterpretations | undefined {
  const epochDate = isDateColumn && !isRowTime && parseEpochDate(value);
  if (epochDate) return toUnambiguousDate(epochDate);
  const input = isDateColumn ? value.replace(YEAR_LAST_WITHOUT_MARKS, "$1/$3/$4") : value;
  if (input.length < 6 || input.length > 90 || !MAY_BE_DATE.test(input)) return undefined;
  if (VALID_ISO_DATE.test(input)) return toUnambiguousDate(input);
  const parseYear = (year = ""): number => {
    if (year.length === 2) return isCodeColumn ? 0 : maxYear - ((maxYear - Number(year)) % 100);
    if (isDateColumn && BUDDHIST_YEAR.test(year)) return Number(year) - 543;
    return isDateColumn || PLAUSIBLE_YEAR.test(year) ? Number(year) : 0;
  };
  const text = DIGITS_AND_SEPARATORS.test(input) ? input : removeDecorations(input, isDateColumn);
  if (!isDateColumn && CODE_WITH_SHORT_YEAR.test(text)) return undefined;
  let match = YEAR_FIRST.exec(text);
  if (match) {
    const { 1: year, 2: mark, 3: month = "", 4: day } = match;
    if (isCodeColumn && mark === ".") return undefined;
    // In other columns, 1000-GEN-01 is an account and not a date in Italian.
    const monthNumber = /\d/.test(month) ? month : isDateColumn ? parseMonthName(month) : 0;
    return toUnambiguousDate(formatIsoDate(parseYear(year), monthNumber, day, match));
  }
  match = YEAR_LAST.exec(text);
  if (match) {
    const { 1: first = "", 2: mark = "", 3: second = "", 4: yearText = "" } = match;
    const isDotted = mark.startsWith(".");
    const hasShortYear = yearText.length === 2;
    const year = parseYear(yearText);
    const [dmy, mdy] = [formatIsoDate(year, second, first, match), formatIsoDate(year, first, second, match)];
    return dmy || mdy ? { dmy, mdy, isDotted, hasShortYear } : undefined;
  }
  const dayFirstMatch = DAY_AND_NAME.exec(text);
  match = dayFirstMatch ?? NAME_AND_DAY.exec(text);
  if (match) {
    const [day, name = ""] = dayFirstMatch ? [match[1], match[3]] : [match[3], match[1]];
    const date = formatIsoDate(parseYear(match[4]), parseMonthName(name), day, match);
    return toUnambiguousDate(date, match[4]?.length === 2);
  }
  match = ODATA_DATE.exec(text);
  return match ? toUnambiguousDate(formatUtcDate(Number(match[1]))) : undefined;
}

function removeDecorations(text: string, isDateColumn = false): string {
  const toWesternYear = (
    match: string,
    name?: string,
    year?: string,
    letter = "",
    letterYear = "",
  ): string =>
    // In other columns, R6.3.9 is a version.
    name || isDateColumn
      ? `${(ERA_OFFSETS[name ?? letter] ?? 0) + (Number(year ?? letterYear) || 1)}`
      : match;
  return text
    .replace(ERA_YEAR, toWesternYear)
    .replace(DATE_SUFFIX, "")
    .replace(/[ \u00a0\u202f]+/g, " ")
    .replace(WEEKDAY, "")
    .replace(/ 00:00:00 GMT.*/, "")
    .replace(GMT_SUFFIX, (_, hours, minutes) => (hours ? `${hours}:${minutes}` : "Z"))
    .replace(YEAR_FIRST_WITH_UNITS, "$1-$2-$3")
    .replace(DATE_WITH_OFFSET, "$1");
}

function toUnambiguousDate(iso: string | undefined, hasShortYear = false): DateInterpretations | undefined {
  return iso ? { dmy: iso, mdy: iso, hasShortYear } : undefined;
}

type Part = string | number | undefined;
const padTwoDigits = (value: number): string => (value < 10 ? `0${value}` : `${value}`);

function formatIsoDate(year: number, month: Part, day: Part, match: RegExpExecArray): string | undefined {
  const [m, d] = [Number(month), Number(day)];
  if (year < 1000 || m < 1 || m > 12 || d < 1) return undefined;
  if (d > 28 && Date.UTC(year, m - 1, d) >= Date.UTC(year, m)) return undefined;
  const date = `${year}-${padTwoDigits(m)}-${padTwoDigits(d)}`;
  if (match[5] === undefined) return date;

  const [hourText, minute, second = "00", fraction = "", meridiem, zone = ""] = match.slice(5);
  const hour = meridiem ? (Number(hourText) % 12) + (/p/i.test(meridiem) ? 12 : 0) : Number(hourText);
  if (hour > 23 || Number(minute) > 59 || Number(second) > 59) return undefined;
  const time = `T${padTwoDigits(hour)}:${minute}:${second}${fraction}${zone.toUpperCase().replace("UTC", "Z")}`;
  // Spreadsheets and databases append midnight to date-only values.
  return /^T00:00:00(\.0+)?$/.test(time) ? date : date + time;
}
