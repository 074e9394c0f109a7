/** Collects evidence about a column's value format. */
import type { ColumnHints } from "./column-hints.ts";
import { parseDate, parseNumericDate } from "./dates.ts";
import { parseNumber, trimTrailingZeros } from "./numbers.ts";

export type ValueKind = "date" | "number" | "boolean" | "text";

/** Placeholders for a missing value. They are stored unchanged and excluded from profiling. */
const PLACEHOLDER =
  /^(n\.?\/?a\.?|none|null|nan|nil|tb[acd]|unknown|pending|present|current|ongoing|open|[-–?.\s0/]+)$/i;
const ZERO = /^0(\.0+)?$/;
export const BOOLEAN = /^(true|false)$/i;

export function isPlaceholder(text: string): boolean {
  return PLACEHOLDER.test(text) && !ZERO.test(text);
}

/** Evidence for two interpretations, such as day first and month first. */
export class FormatEvidence<Choice extends string> {
  private readonly choices: readonly [Choice, Choice];
  readonly proven = new Set<Choice>();
  /** The first line with a value that is valid in both interpretations. */
  ambiguousLine?: number;
  count = 0;

  constructor(choices: readonly [Choice, Choice]) {
    this.choices = choices;
  }

  /** The interpretation that the values prove, if exactly one is proven. */
  get provenChoice(): Choice | undefined {
    return this.proven.size === 1 ? [...this.proven][0] : undefined;
  }

  add(interpretations: Partial<Record<Choice, string>>, line: number): void {
    const [a, b] = this.choices;
    this.count++;
    if (interpretations[a] === interpretations[b]) return;
    if (interpretations[a] && interpretations[b]) this.ambiguousLine ??= line;
    else this.proven.add(interpretations[a] ? a : b);
  }
}

export class ColumnProfile {
  readonly name: string;
  readonly hints: ColumnHints;
  readonly dates = new FormatEvidence(["dmy", "mdy"] as const);
  readonly numbers = new FormatEvidence(["point", "comma"] as const);
  /** The number of values, excluding placeholders. */
  count = 0;
  /** True if normalization may alter any value. */
  needsNormalization = false;
  onlyDotted = true;
  onlyPoints = true;
  shortYears = false;
  numericDates = false;
  private booleanCount = 0;
  /**
   * True if the column has non-numbers such as `1,2,3` or `10.0.0.1`, which imply that similar values are not
   * numbers either.
   */
  private hasNonNumericPatterns = false;

  constructor(name: string, hints: ColumnHints) {
    this.name = name;
    this.hints = hints;
  }

  get kind(): ValueKind {
    const isMajority = (count: number): boolean => count > 0 && count * 2 >= this.count;
    if (isMajority(this.dates.count)) return "date";
    if (isMajority(this.numbers.count) && !this.hasNonNumericPatterns && !this.hints.isCode) return "number";
    return isMajority(this.booleanCount) ? "boolean" : "text";
  }

  /** `isTypedNumber` is true if the file format types the value as a number. */
  add(text: string, line: number, isTypedNumber: boolean): void {
    // A column of end dates can mostly hold a word such as "Permanent".
    const isWordForDate = this.hints.dateContext.isDateColumn && !/\d/.test(text) && !BOOLEAN.test(text);
    if (isWordForDate || isPlaceholder(text)) return;
    this.count++;
    if (this.hints.isAmount) this.needsNormalization ||= trimTrailingZeros(text) !== text;
    const date = this.hints.isDate && parseNumericDate(text);
    if (date) {
      this.dates.add({ dmy: date, mdy: date }, line);
      this.needsNormalization = true;
      this.numericDates = true;
    } else if (isTypedNumber) {
      if (!this.hints.dateContext.isDateColumn || !this.addDate(text, line)) this.numbers.count++;
    } else if (BOOLEAN.test(text)) {
      this.booleanCount++;
      this.needsNormalization ||= text !== text.toLowerCase();
    } else if (/\d/.test(text) && !this.addDate(text, line)) {
      this.addNumber(text, line);
    }
  }

  private addDate(text: string, line: number): boolean {
    const interpretations = parseDate(text, this.hints.dateContext);
    if (!interpretations) return false;
    this.dates.add(interpretations, line);
    this.needsNormalization ||= interpretations.dmy !== text;
    this.shortYears ||= interpretations.hasShortYear === true;
    if (interpretations.dmy !== interpretations.mdy) this.onlyDotted &&= interpretations.isDotted === true;
    return true;
  }

  private addNumber(text: string, line: number): void {
    const interpretations = parseNumber(text);
    if (interpretations) {
      this.numbers.add(interpretations, line);
      this.onlyPoints &&= !text.includes(",");
      this.needsNormalization ||= interpretations.point !== text || (interpretations.comma ?? text) !== text;
    } else {
      this.hasNonNumericPatterns ||= /^\d+([.,]\d+){2,}$/.test(text);
    }
  }
}
