/** Normalizes a file's dates, numbers and booleans to their stored form. */

import type { Notice } from "#lib/ingest/result.ts";
import { type ColumnFormat, inferColumnFormat } from "./column-format.ts";
import { type ColumnHints, getColumnHints } from "./column-hints.ts";
import { BOOLEAN, ColumnProfile } from "./column-profile.ts";
import type { ColumnMapping } from "./columns.ts";
import { parseDate, parseNumericDate } from "./dates.ts";
import { InsufficientSampleError } from "./errors.ts";
import { getNormalizationNotices } from "./normalization-notices.ts";
import { parseNumber, trimTrailingZeros } from "./numbers.ts";
import type { ReadOptions } from "./options.ts";
import type { Cell, ParsedRecord, RecordSource } from "./records.ts";

/** The minimum number of sampled values from which a column's kind is inferred. */
const MIN_SAMPLE_VALUES = 20;

/** A fast path for the common numbers that are stored as written: `-12` and `$1,250.00`. */
const STORED_NUMBER = /^-?\d+$|^[$£][\d,]+(\.\d\d)?$/;
const ISO_DATE = /^\d{4}-\d\d-\d\d$/;

/** `isTypedNumber` is true if the file format types the value as a number. */
type NormalizeValue = (text: string, isTypedNumber: boolean) => string;

export class ValueNormalizer {
  private readonly records: Pick<RecordSource, "format" | "separator">;
  private readonly options: ReadOptions;
  private readonly fileYear: number;
  private readonly profiles = new Map<string, ColumnProfile>();
  private readonly formats = new Map<string, ColumnFormat>();
  private readonly normalizers = new WeakMap<ColumnMapping, { index: number; normalize: NormalizeValue }[]>();
  /** True if every record was profiled. */
  isComplete = false;

  constructor(records: Pick<RecordSource, "format" | "separator">, options: ReadOptions, fileYear: number) {
    this.fileYear = fileYear;
    this.records = records;
    this.options = options;
  }

  profileRecord({ cells, typedNumbers }: ParsedRecord, mapping: ColumnMapping, line: number): void {
    for (const { index, key, name } of mapping.normalizedColumns) {
      const text = cells[index]?.trim();
      if (!text) continue;
      const profile = this.profiles.getOrInsertComputed(key, () => this.createProfile(name));
      profile.add(text, line, typedNumbers?.[index] ?? false);
    }
  }

  /** True if no later row can change the interpretation of the values profiled so far. */
  get isSampleSufficient(): boolean {
    return [...this.profiles.values()].every(({ needsNormalization, count, kind, dates, numbers }) => {
      const evidence = kind === "date" ? dates : kind === "number" ? numbers : undefined;
      return (
        !needsNormalization ||
        (count >= MIN_SAMPLE_VALUES && (!evidence?.ambiguousLine || evidence.provenChoice))
      );
    });
  }

  /** Infers the format of every column. `isComplete` is true if all records were profiled. */
  inferFormats(isComplete: boolean): void {
    this.isComplete = isComplete;
    const context = { profiles: [...this.profiles.values()], options: this.options, records: this.records };
    for (const [key, profile] of this.profiles) {
      if (isComplete || profile.count >= MIN_SAMPLE_VALUES)
        this.formats.set(key, inferColumnFormat(profile, context));
    }
  }

  /** The inferred formats that alter any value. Part of the row hash cache key. */
  get salt(): unknown {
    return [...this.formats]
      .filter(([key, { kind }]) => kind !== "text" && this.profiles.get(key)?.needsNormalization)
      .map(([key, format]) => [key, format, this.profiles.get(key)?.shortYears && this.fileYear])
      .sort();
  }

  normalize({ cells, typedNumbers }: ParsedRecord, mapping: ColumnMapping): Cell[] {
    const normalizers = this.normalizers.getOrInsertComputed(mapping, () =>
      mapping.normalizedColumns.flatMap(({ index, key, name }) => {
        const normalize = this.createNormalizer(this.formats.get(key), name);
        return normalize ? { index, normalize } : [];
      }),
    );
    for (const { index, normalize } of normalizers) {
      const text = cells[index];
      if (text) cells[index] = normalize(text.trim(), typedNumbers?.[index] ?? false);
    }
    return cells;
  }

  getNotices(file: string): Notice[] {
    return getNormalizationNotices(file, [...this.profiles.values()], this.options);
  }

  private createProfile(name: string): ColumnProfile {
    return new ColumnProfile(name, getColumnHints(name, this.records.format, this.options, this.fileYear));
  }

  private createNormalizer(format: ColumnFormat | undefined, name: string): NormalizeValue | undefined {
    const profile = this.createProfile(name);
    if (!format) return this.isComplete ? undefined : createSampleGuard(profile);
    if (format.kind === "date") return this.createDateNormalizer(format, profile.hints);
    if (format.kind === "number") return this.createNumberNormalizer(format, profile.hints);
    if (format.kind === "text" || this.records.format === "json") return undefined;
    return (text) => (BOOLEAN.test(text) ? text.toLowerCase() : text);
  }

  private createDateNormalizer(
    { order }: ColumnFormat,
    { isDate, dateContext }: ColumnHints,
  ): NormalizeValue {
    return (text) => {
      if (ISO_DATE.test(text)) return text;
      return (
        (isDate && parseNumericDate(text)) ||
        (this.chooseInterpretation(parseDate(text, dateContext), order, "dmy", "mdy") ?? text)
      );
    };
  }

  private createNumberNormalizer(
    { mark, proven }: ColumnFormat,
    { isMoney, isAmount }: ColumnHints,
  ): NormalizeValue {
    return (text, isTypedNumber) => {
      if (isTypedNumber) return isAmount ? trimTrailingZeros(text) : text;
      const interpretations = STORED_NUMBER.test(text) ? undefined : parseNumber(text);
      if (interpretations?.hasOnlySpaces && !proven && !isMoney) return text;
      const number = this.chooseInterpretation(interpretations, mark, "point", "comma");
      return number && isAmount ? trimTrailingZeros(number) : (number ?? text);
    };
  }

  private chooseInterpretation<Choice extends string>(
    interpretations: Partial<Record<Choice, string>> | undefined,
    choice: Choice | undefined,
    a: Choice,
    b: Choice,
  ): string | undefined {
    if (!interpretations || interpretations[a] === interpretations[b]) return interpretations?.[a];
    const chosen = choice && interpretations[choice];
    if (chosen) return chosen;
    if (!this.isComplete && (choice || (interpretations[a] && interpretations[b])))
      throw new InsufficientSampleError();
    return interpretations[a] ?? interpretations[b];
  }
}

/**
 * Returns a normalizer for a column with too few sampled values. It throws at the first value that needs
 * normalization.
 */
function createSampleGuard(profile: ColumnProfile): NormalizeValue {
  return (text, isTypedNumber) => {
    if (text) profile.add(text, 0, isTypedNumber);
    if (profile.needsNormalization) throw new InsufficientSampleError();
    return text;
  };
}
