import {
  createLoader,
  type inferParserType,
  parseAsInteger,
  parseAsString,
  parseAsStringLiteral,
} from "nuqs/server";
import { createPathBuilder, parseAsDay, tableParams } from "#components/ui/url-params.ts";
import { ORG_CHANGE_KINDS } from "#lib/queries/org/get-org-chart.ts";

const orgParams = {
  view: parseAsStringLiteral(["chart", "list", "changes"]).withDefault("chart"),
  on: parseAsDay,
  /** The date to compare with. */
  vs: parseAsDay,
  /** The id of the person whose organization is shown. */
  focus: parseAsString,
  /** Filters of the list. The top layer is 1. */
  layer: parseAsInteger,
  minSpan: parseAsInteger,
  maxSpan: parseAsInteger,
  /** `reports` omits the person in `focus`. */
  only: parseAsStringLiteral(["problems", "reports"]),
  /** Filters the changes. */
  change: parseAsStringLiteral(ORG_CHANGE_KINDS),
  ...tableParams,
};
export type OrgParams = inferParserType<typeof orgParams>;

export const loadOrgParams = createLoader(orgParams);
export const buildOrgPath = createPathBuilder(orgParams, "org");
