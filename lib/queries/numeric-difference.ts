import type { Field } from "#lib/catalog/catalog.ts";
import { isNumericField } from "./entities/history-conditions.ts";

/** Matches `1200`, `-3.5`, `$85,000.00`, `85000.00 USD` and `40%`. A number with a leading zero is a code. */
const AMOUNT =
  /^(\p{Sc} ?)?(-?(?:0|[1-9]\d{0,14}|[1-9]\d{0,2}(?:,\d{3}){1,4}))(?:\.(\d{1,9}))?( ?(?:[A-Z]{3}|\p{Sc}|%))?$/u;
/** Matches the last word in the name of a field whose numbers are identifiers, not quantities. */
const IDENTIFIER =
  /(?:^|[^a-z])(?:e?ids?|no|number|code|zip|zipcode|postcode|phone|mobile|fax|ext|extension|cik|district|manager|supervisor|report(?:s|ing).to)$/;
const holdsAmountsByField = new WeakMap<Field, boolean>();

/** A source without type metadata reports amounts as text, so only an admin's `text` rules them out. */
function mayHoldAmounts(field: Field): boolean {
  if (field.adminType) return isNumericField(field);
  const words = field.name.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase();
  return field.type !== "code" && !field.valueLabels && !IDENTIFIER.test(words);
}

/** Separates thousands with commas. `Intl.NumberFormat` would take a third of the time of an export. */
function groupDigits(digits: string): string {
  return digits.length > 3 ? `${groupDigits(digits.slice(0, -3))},${digits.slice(-3)}` : digits;
}

/**
 * Formats the exact difference between two amounts, as in `+4,250.00 (+5%)`. Returns `undefined` unless both
 * are amounts in the same unit.
 */
export function formatNumericDifference(from: string, to: string, field: Field): string | undefined {
  const before = AMOUNT.exec(from);
  const after = before && AMOUNT.exec(to);
  if (!before || !after || before[1] !== after[1] || before[4] !== after[4]) return undefined;
  if (!holdsAmountsByField.getOrInsertComputed(field, mayHoldAmounts)) return undefined;

  const decimals = Math.max(before[3]?.length ?? 0, after[3]?.length ?? 0);
  const [start, end] = [toScaledInteger(before, decimals), toScaledInteger(after, decimals)];
  if (start === end) return undefined;
  const [sign, size] = end > start ? ["+", end - start] : ["−", start - end];
  const amount = `${sign}${formatScaledInteger(size, decimals)}`;
  if (start <= 0n || end === 0n || before[4]?.endsWith("%")) return amount;
  const permille = (2000n * size + start) / (2n * start);
  return permille === 0n ? amount : `${amount} (${sign}${formatScaledInteger(permille, 1)}%)`;
}

function toScaledInteger(match: RegExpExecArray, decimals: number): bigint {
  return BigInt(`${match[2]?.replaceAll(",", "")}${(match[3] ?? "").padEnd(decimals, "0")}`);
}

/** Formats `scaled` / 10^`decimals`, without a fraction of zero. */
function formatScaledInteger(scaled: bigint, decimals: number): string {
  const digits = String(scaled).padStart(decimals + 1, "0");
  const fraction = digits.slice(digits.length - decimals);
  return groupDigits(digits.slice(0, digits.length - decimals)) + (Number(fraction) ? `.${fraction}` : "");
}
