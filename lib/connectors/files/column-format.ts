/**
 * Infers a column's value format. It depends only on the file and the options, so the import order cannot
 * affect it.
 */

import type { ColumnProfile, FormatEvidence, ValueKind } from "./column-profile.ts";
import { FileFormatError } from "./errors.ts";
import type { ReadOptions } from "./options.ts";
import type { RecordSource } from "./records.ts";

export interface ColumnFormat {
  kind: ValueKind;
  order?: "dmy" | "mdy";
  mark?: "point" | "comma";
  /** The column's values prove its decimal mark, so spaces in them are group separators. */
  proven?: boolean;
}

/** Context that resolves a column whose own values are ambiguous. */
interface InferenceContext {
  profiles: readonly ColumnProfile[];
  options: ReadOptions;
  records: Pick<RecordSource, "format" | "separator">;
}

export function inferColumnFormat(profile: ColumnProfile, context: InferenceContext): ColumnFormat {
  const { kind } = profile;
  if (kind === "date") return { kind, order: inferDateOrder(profile, context) };
  if (kind === "number")
    return { kind, mark: inferDecimalMark(profile, context), proven: profile.numbers.proven.size > 0 };
  return { kind };
}

function inferDateOrder(
  { name, dates, onlyDotted }: ColumnProfile,
  { profiles, options }: InferenceContext,
): ColumnFormat["order"] {
  if (dates.provenChoice || !dates.ambiguousLine) return dates.provenChoice;
  const { given, dateOrder } = options;
  const hints = [
    ...getProvenChoices(profiles, "date", (profile) => profile.dates),
    onlyDotted ? ("dmy" as const) : undefined,
  ];
  const order = given?.dateOrder ?? getUnanimousChoice([...hints, dateOrder]);
  if (order) return order;
  throw new FileFormatError(
    `does not show whether the dates in column "${name}" are day or month first (line ${dates.ambiguousLine}). Say which with --date-order dmy or --date-order mdy.`,
    { option: "dateOrder", choices: ["dmy", "mdy"] },
  );
}

function inferDecimalMark(
  { name, numbers, onlyPoints }: ColumnProfile,
  { profiles, options, records }: InferenceContext,
): ColumnFormat["mark"] {
  if (numbers.provenChoice || !numbers.ambiguousLine) return numbers.provenChoice;
  const { given, decimal } = options;
  const hints = [...getProvenChoices(profiles, "number", (profile) => profile.numbers), decimal];
  // In locales with a decimal comma, spreadsheets use a semicolon separator.
  const { separator, format } = records;
  if (separator === "," || format === "json") hints.push("point");
  else if (separator !== ";" && onlyPoints && !hints.some(Boolean)) hints.push("point");
  const mark = given?.decimal ?? getUnanimousChoice(hints);
  if (mark) return mark;
  throw new FileFormatError(
    `does not show whether the numbers in column "${name}" have a decimal point or a decimal comma (line ${numbers.ambiguousLine}). Say which with --decimal point or --decimal comma.`,
    { option: "decimal", choices: ["point", "comma"] },
  );
}

function getProvenChoices<Choice extends string>(
  profiles: readonly ColumnProfile[],
  kind: ValueKind,
  getEvidence: (profile: ColumnProfile) => FormatEvidence<Choice>,
): Choice[] {
  return profiles.flatMap((profile) => (profile.kind === kind ? [...getEvidence(profile).proven] : []));
}

function getUnanimousChoice<Choice>(hints: readonly (Choice | undefined)[]): Choice | undefined {
  const distinct = new Set(hints.filter(Boolean));
  return distinct.size === 1 ? [...distinct][0] : undefined;
}
