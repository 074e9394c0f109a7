import { type inferParserType, parseAsArrayOf, parseAsInteger, parseAsStringLiteral } from "nuqs/server";
import {
  createPathBuilder,
  parseAsDay,
  parseAsText,
  parseAsTextList,
  tableParams,
} from "#components/ui/url-params.ts";
import type { Milestone } from "#lib/queries/entities/get-milestones.ts";

export const MAX_COLUMN_COUNT = 60;

export const MILESTONE_LABELS: Record<Milestone, string> = {
  tenure: "Tenure",
  timeInTitle: "Time in title",
  lastRaise: "Last raise",
};

export const OPERATOR_LABELS = {
  not: "is not",
  ever: "was ever",
  changed: "changed during",
  unchanged: "unchanged since",
  range: "is between",
  counts: "counts as",
};
export type Operator = keyof typeof OPERATOR_LABELS;

export const directoryParams = {
  q: parseAsText,
  /** Shows the directory as of the end of this day. */
  on: parseAsDay,
  known: parseAsDay,
  who: parseAsStringLiteral(["employed", "listed", "leavers", "everyone"]).withDefault("employed"),
  /** Values returned by `toFilterKey`. */
  is: parseAsTextList,
  /** Values returned by `toConditionKey`. */
  where: parseAsTextList,
  /** The id of the field whose values the table counts, instead of listing entities. */
  group: parseAsInteger,
  computed: parseAsArrayOf(parseAsStringLiteral(Object.keys(MILESTONE_LABELS) as Milestone[])).withDefault(
    [],
  ),
  /** Field ids. */
  columns: parseAsArrayOf(parseAsInteger),
  ...tableParams,
};
export type DirectoryParams = inferParserType<typeof directoryParams>;

export function toFilterKey(field: number, value: string): string {
  return `${field}:${value}`;
}

export function parseFilterKey(key: string): { id: number; value: string } {
  const [, id, value = ""] = /^(\d+):(.*)$/s.exec(key) ?? [];
  return { id: Number(id), value };
}

/** The operand is one value, or for dates and ranges `start~end`, where either part can be empty. */
export function toConditionKey(field: number, operator: Operator, ...operands: (string | number)[]): string {
  return toFilterKey(field, `${operator}:${operands.join("~")}`);
}

export const buildDirectoryPath = createPathBuilder(directoryParams);
