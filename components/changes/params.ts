import {
  createLoader,
  createParser,
  type inferParserType,
  parseAsBoolean,
  parseAsNativeArrayOf,
  parseAsString,
  parseAsStringLiteral,
} from "nuqs/server";
import { createPathBuilder, parseAsDay, parseAsTextList, tableParams } from "#components/ui/url-params.ts";

const parseAsRun = createParser({
  parse: (text) => (/^\d{1,15}$/.test(text) ? text : null),
  serialize: String,
});

/** The keys of a `ChangeFilter`. */
const filterParams = {
  from: parseAsDay,
  to: parseAsDay,
  timing: parseAsStringLiteral(["effective", "backdated", "scheduled"]).withDefault("effective"),
  field: parseAsTextList,
  kind: parseAsNativeArrayOf(parseAsStringLiteral(["initial", "changed", "removed"])),
  department: parseAsTextList,
  location: parseAsTextList,
  old: parseAsTextList,
  new: parseAsTextList,
  run: parseAsNativeArrayOf(parseAsRun),
  recordedFrom: parseAsDay,
  recordedTo: parseAsDay,
  openings: parseAsBoolean.withDefault(false),
};

export const feedParams = {
  ...filterParams,
  unfold: parseAsBoolean.withDefault(false),
  /** The key of the expanded bulk edit. */
  open: parseAsString,
  ...tableParams,
};
export type FeedParams = inferParserType<typeof feedParams>;

export const loadFeedParams = createLoader(feedParams);
export const buildFeedPath = createPathBuilder(feedParams, "changes");

/** Scheduled changes sort in ascending time order by default, and all others in descending order. */
export function getDefaultSort({ timing }: FeedParams): string {
  return timing === "scheduled" ? "when" : "-when";
}

export function isOldestFirst(params: FeedParams): boolean {
  return (/^-?when$/.test(params.sort) ? params.sort : getDefaultSort(params)) === "when";
}
