import { parseIsoTime } from "#lib/time.ts";
import { parseDate } from "./dates.ts";
import { parseMonthName } from "./month-names.ts";
import type { FileOptions, ReadOptions } from "./options.ts";

const YEAR = String.raw`((?:19|20)\d\d)`;
const buildPattern = (pattern: string): RegExp => new RegExp(String.raw`(?<!\d)${pattern}(?!\d)`, "giu");
const WORD = String.raw`(?<!\p{L})(\p{L}{3,12})(?!\p{L})`;
const GAP = "[-_., ]{0,2}";
const DAY = String.raw`(\d\d?)(?:st|nd|rd|th)?`;
/** Excludes digits that belong to a label: "v2 March" and "FY24 March" have no day, but "staff15Mar" does. */
const NO_LABEL = String.raw`(?!(?<=(?<![a-z])[a-z]{1,3}|#)\d+[-_., ])`;

/** A time directly after a date: `09-15`, `0915`, `09h15`, `09.15.30Z` or `at 9.15 AM`. The year of a second date is not one. */
const TIME = String.raw`(?:T|[-_ .]|[_ ]at[_ ]|(?<=\d{8}))(?!20\d\d[-_.]\d\d[-_.]\d\d(?!\d))([01]\d|2[0-3]|\d(?=[.:h]))[-_.:h]?([0-5]\d)(?:[-_.:]?([0-5]\d))?(?:[_ \u202f]?([ap])m(?!\p{L}))?(?:(?:[-.]\d{3})?(Z|[-_ ]?UTC)(?!\p{L}))?`;

type DateParser = (parts: string[], order: FileOptions["dateOrder"]) => string | undefined;

const formatDate = (year = "", month: string | number = "", date = "1"): string | undefined =>
  parseDate(`${year}-${month}-${date}`)?.dmy;

const parseYearLastDate: DateParser = ([first, mark, second, year], order) => {
  const interpretations = parseDate(`${first}/${second}/${year}`) ?? {};
  const { dmy, mdy } = interpretations;
  if (!dmy || !mdy || dmy === mdy) return dmy ?? mdy ?? "?";
  return order ? interpretations[order] : mark === "." ? dmy : "?";
};

/** `order` names the groups of `pattern`: day, month and year. */
function buildMonthNameRule(pattern: string, order: string): readonly [RegExp, DateParser] {
  const [d = -1, m = -1, y = -1] = [..."dmy"].map((part) => order.indexOf(part));
  const parse: DateParser = (parts) =>
    formatDate(parts[y], parseMonthName(parts[m] ?? "", "file-name"), parts[d]);
  return [buildPattern(pattern), parse];
}

/** Patterns in order of precedence. A parser returns `"?"` for an ambiguous or invalid date. */
const NAME_PATTERNS: readonly (readonly [RegExp, DateParser])[] = [
  [
    buildPattern(String.raw`${YEAR}([-_.]?)(\d\d)\2(\d\d)${TIME}`),
    ([y, , m, d, hour, minute, second = "00", meridiem, utcSuffix]) =>
      parseDate(
        `${y}-${m}-${d} ${hour}:${minute}:${second}${meridiem ? `${meridiem}m` : ""}${utcSuffix ? "Z" : ""}`,
      )
        // Midnight is a time here, so that it sorts among the times of other files.
        ?.dmy?.replace(/^[\d-]+$/, "$&T00:00"),
  ],
  [
    buildPattern(String.raw`${YEAR}[年년] ?(\d\d?)[月월](?: ?(\d\d?)[日일])?`),
    ([y, m, d]) => formatDate(y, m, d),
  ],
  [buildPattern(String.raw`${YEAR}([-_. ])(\d\d?)\2(\d\d?)`), ([y, , m, d]) => formatDate(y, m, d) ?? "?"],
  [buildPattern(String.raw`${YEAR}(\d\d)(\d\d)(?:\d{4}|\d{6})?`), ([y, m, d]) => formatDate(y, m, d)],
  [buildPattern(String.raw`(\d\d?)([-_.])(\d\d?)\2${YEAR}`), parseYearLastDate],
  buildMonthNameRule(`${NO_LABEL}${DAY}${GAP}${WORD}${GAP}${YEAR}`, "dmy"),
  buildMonthNameRule(`${WORD}${GAP}${DAY}[-_., ]{1,2}${YEAR}`, "mdy"),
  buildMonthNameRule(`${YEAR}${GAP}${WORD}${GAP}${DAY}`, "ymd"),
  buildMonthNameRule(`${WORD}${GAP}${YEAR}`, "my"),
  buildMonthNameRule(`${YEAR}${GAP}${WORD}(?!${GAP}\\d)`, "ym"),
  [buildPattern(String.raw`${YEAR}[-_.](\d\d)(?![-_.]\d)`), ([y, m]) => formatDate(y, m)],
  [buildPattern(String.raw`(\d\d)()(\d\d)${YEAR}`), parseYearLastDate],
];

/**
 * Returns the time in a file name, or `undefined` unless there is exactly one. A month without a day means
 * its first day.
 */
export function parseFileNameDate(
  name: string,
  { dateOrder, timeZone }: ReadOptions = {},
): number | undefined {
  for (const [pattern, parse] of NAME_PATTERNS) {
    const dates = new Set(
      [...name.normalize("NFC").matchAll(pattern)].flatMap((match) => parse(match.slice(1), dateOrder) ?? []),
    );
    if (dates.size > 0) return dates.size === 1 ? parseIsoTime([...dates].join(), timeZone)?.at : undefined;
  }
  return undefined;
}

/** True if the date in a file name needs `dateOrder`, as `05-01-2024` does. */
export function hasAmbiguousDate(name: string): boolean {
  return parseFileNameDate(name) === undefined && parseFileNameDate(name, { dateOrder: "mdy" }) !== undefined;
}
