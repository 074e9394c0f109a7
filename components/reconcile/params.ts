import { createLoader, type inferParserType, parseAsString, parseAsStringLiteral } from "nuqs/server";
import { createPathBuilder, tableParams } from "#components/ui/url-params.ts";
import type { DiscrepancyFilter } from "#lib/queries/links/get-discrepancies.ts";
import { DISCREPANCY_KINDS } from "#lib/queries/links/match-records.ts";
import type { OpenLink } from "#lib/queries/links/open-links.ts";

const reconcileParams = {
  /** The name of the linked collection. */
  with: parseAsString,
  kind: parseAsStringLiteral([...DISCREPANCY_KINDS, "all"]),
  field: parseAsString,
  ...tableParams,
};
export type ReconcileParams = inferParserType<typeof reconcileParams>;

export const loadReconcileParams = createLoader(reconcileParams);
export const buildReconcilePath = createPathBuilder(reconcileParams, "reconcile");

export type ReconcileKind = NonNullable<ReconcileParams["kind"]>;

/** The default lists the terminated people whose account is enabled, from either side of the link. */
export function resolveKind({ own, other }: OpenLink, { kind }: ReconcileParams): ReconcileKind {
  return kind ?? (own.enabledField && !other.enabledField ? "ended_in_other" : "ended");
}

export function buildDiscrepancyFilter(link: OpenLink, params: ReconcileParams): DiscrepancyFilter {
  const { field, sort } = params;
  const kind = resolveKind(link, params);
  return { kind: kind === "all" ? undefined : kind, field, order: sort === "days" ? "shortest" : "longest" };
}
