/** Derives each column's type, character pattern and value-based classification from a file's first rows. */
import { normalizeName, type Sensitivity } from "#lib/catalog/catalog.ts";
import { classifySensitivity } from "#lib/catalog/classification.ts";
import { inferFieldType, inferTypeFromName, narrowType } from "#lib/catalog/field-types.ts";
import { classifyValues } from "#lib/catalog/identifiers.ts";
import type { Column } from "#lib/ingest/batch.ts";
import { getDateContext } from "./column-hints.ts";
import { isPlaceholder } from "./column-profile.ts";
import type { ColumnMapping } from "./columns.ts";
import { parseDate, parseNumericDate } from "./dates.ts";
import type { FileOptions } from "./options.ts";
import { applyDetectedClassification } from "./policies.ts";
import type { Cell } from "./records.ts";

const MAX_DISTINCT_VALUES = 40;
const MAX_VALUE_LENGTH = 64;
/** Below this share, a column has no dominant pattern. A high share keeps the pattern stable between imports. */
const MIN_PATTERN_SHARE = 0.75;

const HONORIFIC = /^(mrs?|ms|miss|mx|dr|prof|sir|rev)\.?$/i;
const CURRENCY_AMOUNT = /^\p{Sc} ?\d[\d.,' ]*$|^\d[\d.,'\s]*\p{Sc}$/u;

export class ColumnSampler {
  private readonly samples = new Map<Column, Set<string>>();

  addRecord({ indexedColumns }: ColumnMapping, cells: readonly Cell[]): void {
    for (const { column, index } of indexedColumns) {
      const sample = this.samples.getOrInsertComputed(column, () => new Set());
      const value =
        sample.size < MAX_DISTINCT_VALUES ? cells[index]?.slice(0, MAX_VALUE_LENGTH).trim() : undefined;
      if (value && !sample.has(value) && !isPlaceholder(value)) sample.add(value);
    }
  }

  /** Updates the sampled columns. `isComplete` is true if the sample is the whole file. */
  async describeColumns({ amounts = [] }: FileOptions, isComplete: boolean): Promise<void> {
    const amountKeys = new Set(amounts.map(normalizeName));
    for (const [column, sample] of this.samples) {
      const values = [...sample];
      const type = inferFieldType(column.name, toIsoDates(column.name, values));
      column.inferredType = amountKeys.has(column.key)
        ? "amount"
        : ((type && narrowType(type, values)) ?? (isComplete ? undefined : inferTypeFromName(column.name)));
      column.valuePattern = findDominantPattern(values);
      if (column.policy === "blocked") continue;
      const sensitivity = (await classifyValues(values)) ?? classifyOrdinaryValues(column, values);
      if (sensitivity) applyDetectedClassification(column, classifySensitivity(sensitivity));
    }
  }
}

/** An ordinary name can mislead: "Employer" can hold pension contributions, and "Title" can hold "Mrs". */
function classifyOrdinaryValues(
  { name, policy }: Column,
  values: readonly string[],
): Sensitivity | undefined {
  const isMajority = (pattern: RegExp): boolean =>
    policy === "tracked" && values.filter((value) => pattern.test(value)).length * 2 > values.length;
  if (isMajority(HONORIFIC)) return "demographics";
  // A workbook's cell has its currency only in its format.
  const isContribution = /^employe[er]$/i.test(name) && isMajority(/^\d+[.,]\d\d$/);
  return isContribution || isMajority(CURRENCY_AMOUNT) ? "pay" : undefined;
}

/** The order of day and month does not affect the type, so either interpretation serves. */
function toIsoDates(name: string, values: readonly string[]): string[] {
  const context = getDateContext(name);
  const converted = values.map((value) => {
    const { dmy, mdy } = (/\d/.test(value) && parseDate(value, context)) || {};
    return dmy ?? mdy ?? ((context.isDateColumn && parseNumericDate(value)) || value);
  });
  const withDigits = converted.filter((value) => /\d/.test(value));
  return context.isDateColumn && withDigits.length > 0 ? withDigits : converted;
}

/** Returns `999-99-9999` for social security numbers, and `A` for any words. It reveals no value. */
function findDominantPattern(values: readonly string[]): string {
  const groups = Map.groupBy(values, (value) =>
    value.replace(/\p{L}[\p{L} '.-]*/gu, "A").replace(/\d/g, "9"),
  );
  return [...groups].find(([, members]) => members.length >= values.length * MIN_PATTERN_SHARE)?.[0] ?? "";
}
