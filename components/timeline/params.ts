import { type inferParserType, parseAsArrayOf, parseAsInteger, parseAsStringLiteral } from "nuqs/server";
import { parseAsDay, parseAsPage, parseAsText } from "#components/ui/url-params.ts";

export const KIND_FILTERS = {
  initial: "Initial",
  changed: "Changed",
  removed: "Removed",
  movement: "Joined, left or returned",
};
export type KindFilter = keyof typeof KIND_FILTERS;

export const entityParams = {
  view: parseAsStringLiteral(["date", "field", "record"]).withDefault("date"),
  q: parseAsText,
  field: parseAsArrayOf(parseAsInteger).withDefault([]),
  kind: parseAsArrayOf(parseAsStringLiteral(Object.keys(KIND_FILTERS) as KindFilter[])).withDefault([]),
  since: parseAsDay,
  until: parseAsDay,
  page: parseAsPage,
  initial: parseAsStringLiteral(["shown"]),
  lanes: parseAsStringLiteral(["all"]),
  /** Shows the record as of the end of this day, compared with `vs` or today. */
  on: parseAsDay,
  vs: parseAsDay,
  known: parseAsDay,
  only: parseAsStringLiteral(["differences"]),
};
export type EntityParams = inferParserType<typeof entityParams>;

export const NO_FILTERS: Partial<EntityParams> = {
  q: "",
  field: [],
  kind: [],
  since: null,
  until: null,
  initial: null,
};
