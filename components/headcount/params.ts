import { createLoader, type inferParserType, parseAsString, parseAsStringLiteral } from "nuqs/server";
import { createPathBuilder, parseAsDay, tableParams } from "#components/ui/url-params.ts";

export const PERIOD_UNITS = ["month", "quarter", "year"] as const;

const headcountParams = {
  from: parseAsDay,
  to: parseAsDay,
  known: parseAsDay,
  /** The name of the field to group by. The default is the department. */
  by: parseAsString,
  /** Limits the bridge to one value of that field. */
  group: parseAsString,
  /** Gives the table one row per period instead of one per group. */
  unit: parseAsStringLiteral(PERIOD_UNITS),
  measure: parseAsStringLiteral(["heads", "fte"]).withDefault("heads"),
  ...tableParams,
};
export type HeadcountParams = inferParserType<typeof headcountParams>;

export const loadHeadcountParams = createLoader(headcountParams);
export const buildHeadcountPath = createPathBuilder(headcountParams, "headcount");
