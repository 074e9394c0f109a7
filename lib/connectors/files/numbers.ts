/** Parses number formats into the stored form, `1234.50`, and preserves all digits. */
import { parseQuantity } from "#lib/catalog/equivalence.ts";

/** The interpretations of a number with a decimal point and with a decimal comma. */
export interface NumberInterpretations {
  point?: string;
  comma?: string;
  /** The only separators are spaces, as in `612 345 678`, which may be a phone number. */
  hasOnlySpaces?: boolean;
}

/** The pattern excludes leading zeros, because such a value is a code. */
function buildNumberPattern(mark: string, grouping: string): RegExp {
  const grouped = String.raw`[1-9]\d{0,2}([${grouping} \u00a0\u202f\u2009'’])\d{3}(?:\3\d{3})*`;
  const lakhs = mark === "." ? String.raw`|[1-9]\d?(?:,\d\d)+,\d{3}` : "";
  return new RegExp(String.raw`^([+-]?)(0|[1-9]\d*|${grouped}${lakhs})(?:[${mark}](\d+))?$`);
}
const [WITH_POINT, WITH_COMMA] = [buildNumberPattern(".", ","), buildNumberPattern(",", ".")];
/** A fast path that excludes most text. */
const NUMBER_CHARACTERS = /^[\d\s.,'’eE+-]+$/;
const EXPONENT = /^-?\d(?:[.,]\d{1,14})?E([+-]\d\d)$/i;

/** Currencies that are written with a decimal comma, so that a period before three digits separates thousands. */
const DECIMAL_COMMA_UNIT =
  /^(EUR|Euro|[DNS][KOE]K|PLN|CZK|HUF|RON|TRY|BRL|ARS|C[LO]P|IDR|VND|kr\.?|Rp\.?|TL|lei|[₺₫])$/;

/** From this exponent on, Excel rounds a number to six significant digits when it saves a CSV file. */
const MIN_ROUNDED_EXPONENT = 11;

export function isSpreadsheetRounded(text: string): boolean {
  return Number(EXPONENT.exec(text)?.[1]) >= MIN_ROUNDED_EXPONENT;
}

function matchNumber(pattern: RegExp, text: string): string | undefined {
  const match = pattern.exec(text);
  if (!match) return undefined;
  const { 1: sign, 2: whole = "", 4: fraction } = match;
  return `${sign}${whole.length > 3 ? whole.replace(/\D/g, "") : whole}${fraction ? `.${fraction}` : ""}`;
}

/**
 * An amount with a currency is stored as written, unless `parseQuantity` would read the period of `$ 950.000` or
 * `50.000 EUR` as a decimal point although it separates thousands.
 */
function parseAmount(text: string): NumberInterpretations | undefined {
  const { amount, unit = "" } = parseQuantity(text) ?? {};
  // Other letters can start a code, as in `RM 1.101`.
  const isCurrency = DECIMAL_COMMA_UNIT.test(unit) || /\p{Sc}/u.test(unit);
  const digits = isCurrency && /\d([\d.,'’\s]*\d)?/.exec(text)?.[0];
  const { point, comma } = (digits && parseNumber(digits)) || {};
  if (!digits || !(point || comma)) return undefined;
  if (!point || !comma) return { point: point && text, comma: comma && text };
  const isFraction = digits.includes(".") && amount?.includes(".");
  const grouped = isFraction ? text.replace(digits, comma) : text;
  return { point: DECIMAL_COMMA_UNIT.test(unit) ? grouped : text, comma: grouped };
}

export function parseNumber(text: string): NumberInterpretations | undefined {
  if (text.length > 40) return undefined;
  if (!NUMBER_CHARACTERS.test(text)) return parseAmount(text);
  const point = matchNumber(WITH_POINT, text);
  const comma = matchNumber(WITH_COMMA, text);
  if (point || comma) return { point, comma, hasOnlySpaces: point === comma && text.includes(" ") };
  if (!EXPONENT.test(text) || isSpreadsheetRounded(text)) return undefined;
  const plain = formatPlainNumber(Number(text.replace(",", ".")));
  return { point: plain, comma: plain };
}

/**
 * Converts `12.50` to `12.5` and `12.00` to `12`. A number with more than 15 digits is returned unchanged.
 */
export function trimTrailingZeros(number: string): string {
  if (!number.endsWith("0") || !/^[+-]?(0|[1-9]\d*)\.\d{1,40}$/.test(number)) return number;
  const short = number.replace(/\.?0{1,40}$/, "");
  return short.replace(/\D/g, "").length > 15 ? number : short;
}

/** Formats `value` without an exponent. */
export function formatPlainNumber(value: number): string {
  const text = String(value);
  return text.includes("e")
    ? value.toLocaleString("en", { useGrouping: false, maximumSignificantDigits: 17 })
    : text;
}
