/** Decides whether the values of a field differ only in formatting. */
import type { Field, FieldType } from "./catalog.ts";

const UNIT = String.raw`(?:[A-Z]{3}|[A-Z]{0,2}\p{Sc}|kr\.?|zł|Kč|Ft|Fr\.|Euro|R[sp]\.?|RM|TL|S/|lei|руб\.?|грн|円|元|원|%)`;
const PERIOD = "(?: ?/ ?| per )((?i:h|hr|hour|day|wk|week|mo|month|yr|year|annum))";
/** One spelling of each period, by its first letter. */
const PERIOD_UNITS: Record<string, string> = { h: "/hr", d: "/day", w: "/wk", m: "/mo", y: "/yr", a: "/yr" };
/** A dash after the decimal mark, as in `8.000,-`, is a zero fraction and not a sign. */
const QUANTITY = new RegExp(
  String.raw`^([-+−(]?) ?(${UNIT})? ?([-(]?)(\d[\d.,'’ ]*?|[.,]\d+)(?:[.,][-–—]{1,2})? ?(${UNIT})? ?([-)]?)(?:${PERIOD})?$`,
  "u",
);
/** Matches a quantity in which the comma is the decimal mark, or the period separates thousands. */
const DECIMAL_COMMA =
  /,(\d\d?|\d{4,})([^\d,]|$)|\d\.\d{3},|(^|\D)0,\d+[^.,\d]*$|,\d+ ?%|\.\d{3}\.\d{3}|(€|R\$) ?[1-9]\d{0,2}\.\d{3}( ?\/| per|$)|^-?[1-9]\d{0,2}\.\d{3} ?(€|kr|zł|Kč|Ft)/;
/** Each currency's spellings. `$` equals both `USD` and `CAD`, which differ from each other. */
const CURRENCY_SPELLINGS =
  `USD $ US$, CAD $ C$ CA$, AUD $ A$ AU$, NZD $ NZ$, SGD $ S$, HKD $ HK$, MXN $ MX$, CLP $, COP $, ARS $, EUR € Euro, GBP £,
  JPY ¥ ￥ 円, CNY RMB ¥ ￥ 元, KRW ₩ 원, INR ₹ Rs Rs., IDR Rp Rp., MYR RM, PHP ₱, THB ฿, VND ₫, ILS ₪, NGN ₦, BRL R$, PEN S/, CHF Fr., PLN zł, CZK Kč,
  HUF Ft, RON lei, TRY ₺ TL, RUB ₽ руб руб., UAH ₴ грн, SEK kr kr., NOK kr kr., DKK kr kr.`
    .split(/,\s+/)
    .map((spellings) => spellings.split(" "));
const PLAIN_NUMBER = /^\d+(\.\d\d?)?$/;
const SCIENTIFIC = /^-?\d+(\.\d+)?e[+-]?\d\d?$/i;
const FRACTION_DIGITS = 100;
/** Formats decimal text exactly, with any number of digits. It is created on first use, which loads ICU data. */
let plainFormat: Intl.NumberFormat | undefined;

export interface Quantity {
  /** The number in plain decimal notation, such as `-1234.50`. */
  amount: string;
  /** A currency code or symbol, `%`, or an empty string. A period can follow, as in `$/hr`. */
  unit: string;
}

/** Parses a number with an optional currency or percent sign, such as `$50,000.00`, `(12.50)`, `12,5 %` or `5.2e4`. */
export function parseQuantity(value: string): Quantity | undefined {
  if (!value || value.length > 48) return undefined;
  if (PLAIN_NUMBER.test(value)) return { amount: value, unit: "" };
  const text = normalizeWhitespace(value);
  if (SCIENTIFIC.test(text)) {
    plainFormat ??= new Intl.NumberFormat("en", {
      useGrouping: false,
      maximumFractionDigits: FRACTION_DIGITS,
    });
    return { amount: plainFormat.format(text as Intl.StringNumericLiteral), unit: "" };
  }
  const [, sign, prefix = "", innerSign, digits, suffix = "", trailingSign, period = ""] =
    QUANTITY.exec(text) ?? [];
  if (!digits) return undefined;
  const plain = DECIMAL_COMMA.test(text)
    ? digits.replace(/[^\d,]/g, "").replaceAll(",", ".")
    : digits.replace(/[^\d.]/g, "");
  if (!/^\d*\.?\d*$/.test(plain)) return undefined;
  const isNegative = /[-−(]/.test(`${sign}${innerSign}${trailingSign}`);
  return {
    amount: `${isNegative ? "-" : ""}${plain}`,
    unit: prefix + suffix + (PERIOD_UNITS[period.charAt(0).toLowerCase()] ?? ""),
  };
}

export function isPositiveAmount(value: string): boolean {
  return Number(parseQuantity(value)?.amount) > 0;
}

/** Printable ASCII words with single spaces between them, which no normalization changes. */
const PLAIN_TEXT = /^[!-~]+(?: [!-~]+)*$/;
/** Bounds the backtracking stack of `PLAIN_TEXT`. */
const MAX_PLAIN_TEXT_LENGTH = 1000;

function normalizeWhitespace(value: string): string {
  return value
    .replace(/[\u200b\u200e\u200f\u2060\ufeff\u00ad]/g, "")
    .replace(/[\s\p{Z}]+/gu, " ")
    .trim();
}

function normalizeText(value: string): string {
  const isPlain = value.length <= MAX_PLAIN_TEXT_LENGTH && PLAIN_TEXT.test(value);
  return isPlain ? value : normalizeWhitespace(value.normalize("NFC"));
}

function toScaledInteger({ amount }: Quantity): bigint {
  const [whole, fraction = ""] = amount.split(".");
  return BigInt(`${whole}${fraction.padEnd(FRACTION_DIGITS, "0").slice(0, FRACTION_DIGITS)}`);
}

function areEqualQuantities(a: Quantity | undefined, b: Quantity | undefined): boolean {
  if (!a || !b) return false;
  if (a.unit === b.unit && Math.abs(Number(a.amount) - Number(b.amount)) > 0) return false;
  const [x, y] = [toScaledInteger(a), toScaledInteger(b)];
  if (a.unit === b.unit) return x === y;
  if (a.unit === "%" || b.unit === "%") {
    const [percent, plain] = a.unit === "%" ? [x, y] : [y, x];
    // 80% equals 0.8, and also 80. A plain 1 is 100%, not 1%.
    const isSameNumber = percent === plain && plain > 10n ** BigInt(FRACTION_DIGITS);
    return a.unit + b.unit === "%" && (percent === plain * 100n || isSameNumber);
  }
  const isSameCurrency = (spellings: string[]): boolean =>
    spellings.includes(a.unit) && spellings.includes(b.unit);
  return x === y && (!a.unit || !b.unit || CURRENCY_SPELLINGS.some(isSameCurrency));
}

const ISO_DATE = /^\d{4}-\d\d-\d\d$/;
const MIDNIGHT_AND_OFFSET = /^(\d{4}-\d\d-\d\d)([T ]00:00(:00(\.0+)?)?)?(Z|[+-]\d\d:?\d\d)?$/;
const DATE_TIME =
  /^((?:19|2[01])\d\d-\d\d-\d\d[T ])?(\d\d?)(:\d\d(?::\d\d(?:\.\d+)?)?) ?([AP]M)?(Z|[+-]\d\d(?::?\d\d)?)?$/;

/** Returns epoch milliseconds, or NaN. A time without a date is on 2000-01-01, and one without an offset is UTC. */
function parseInstant(value: string): number {
  const [, date = "2000-01-01T", hour, rest, meridiem, offset = "Z"] =
    DATE_TIME.exec(value.toUpperCase()) ?? [];
  const hour24 = meridiem ? (Number(hour) % 12) + (meridiem === "PM" ? 12 : 0) : hour;
  const zone = offset.length === 3 ? `${offset}:00` : offset;
  return hour
    ? Date.parse(`${date.slice(0, 10)}T${String(hour24).padStart(2, "0")}${rest}${zone}`)
    : Number.NaN;
}

function areEqualTimes(a: string, b: string): boolean {
  if (ISO_DATE.test(a) && ISO_DATE.test(b)) return a === b;
  if (a.replace(MIDNIGHT_AND_OFFSET, "$1") === b.replace(MIDNIGHT_AND_OFFSET, "$1")) return true;
  const [x, y] = [parseInstant(a), parseInstant(b)];
  const [earlier, later] = [Math.min(x, y), Math.max(x, y)];
  // A spreadsheet drops the seconds of a date-time when it saves a CSV file.
  const isTruncated = Math.min(a.length, b.length) > 15 && earlier % 60_000 === 0 && later - earlier < 60_000;
  return earlier === later || isTruncated;
}

function toBoolean(value: string): string {
  if (/^(true|yes|y|t|1|wahr|vrai|verdadero)$/i.test(value)) return "true";
  return /^(false|no|n|f|0|falsch|faux|falso)$/i.test(value) ? "false" : value;
}

/** Splits at separators. A JSON array of texts loses its quotes, and one with nested values stays whole. */
function sortListItems(value: string): string {
  if (/^\[.*[[{]/.test(value)) return value;
  const items = /^\[.*\]$/.test(value) ? value.slice(1, -1).replaceAll('"', "") : value;
  return items
    .split(/ ?[,;|] ?/)
    .sort()
    .join(",");
}

const QUANTITY_TYPES: readonly FieldType[] = ["number", "money", "percent"];
const TIME_TYPES: readonly FieldType[] = ["date", "datetime", "time"];

export function getComparisonType({ type, isNumericCode }: Field): FieldType {
  return isNumericCode ? "number" : type;
}

export function areEquivalentValues(type: FieldType, oldValue: string, newValue: string): boolean {
  const [a, b] = [normalizeText(oldValue), normalizeText(newValue)];
  if (a === b) return true;
  if (QUANTITY_TYPES.includes(type)) return areEqualQuantities(parseQuantity(a), parseQuantity(b));
  if (TIME_TYPES.includes(type)) return areEqualTimes(a, b);
  return toCanonicalForm(type, a) === toCanonicalForm(type, b);
}

/**
 * Returns a key that only equivalent values share. Those that are equivalent only because one omits its unit or its
 * seconds have different keys, since that relation is not transitive.
 */
export function toCanonicalForm(type: FieldType, value: string): string {
  const text = normalizeText(value);
  if (TIME_TYPES.includes(type)) {
    const date = text.replace(MIDNIGHT_AND_OFFSET, "$1");
    const instant = parseInstant(date);
    return Number.isNaN(instant) ? date : `\t${instant}`;
  }
  const quantity = QUANTITY_TYPES.includes(type) && parseQuantity(text);
  if (quantity) {
    const amount = toScaledInteger(quantity);
    // Normalized text has no tab, so it cannot equal these keys.
    return quantity.unit === "%" ? `\t${amount / 100n}` : `\t${amount}${quantity.unit}`;
  }
  return type === "boolean" ? toBoolean(text) : type === "list" ? sortListItems(text) : text;
}

/** Bounds the comparisons per value, for a list that every export shuffles. The first and latest ones are kept. */
const MAX_SPELLINGS = 16;

/**
 * Follows one entity's successive values of a field. Equivalence is not transitive: `50000` equals both `USD 50,000`
 * and `EUR 50,000`. So a value is a change unless it equals every spelling since the last change.
 */
export class SpellingTracker {
  private readonly type: FieldType;
  private spellings: string[];

  constructor(type: FieldType, value = "") {
    this.type = type;
    this.spellings = [value];
  }

  /** Returns true if `value` is a change. */
  addValue(value: string): boolean {
    if (this.spellings.includes(value)) return false;
    const isChange = this.spellings.some(
      (spelling) => !spelling || !value || !areEquivalentValues(this.type, spelling, value),
    );
    if (isChange) this.spellings = [value];
    else if (this.spellings.push(value) > MAX_SPELLINGS) this.spellings.splice(MAX_SPELLINGS / 2, 1);
    return isChange;
  }
}
