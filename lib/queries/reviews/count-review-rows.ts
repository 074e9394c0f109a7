import { z } from "zod";
import type { Field } from "#lib/catalog/catalog.ts";
import { defineQuery } from "#lib/clickhouse/query.ts";
import {
  buildReviewFilterParams,
  DECISIONS,
  type Decision,
  type ReviewContext,
  type ReviewFilter,
  reviewFilterParams,
} from "./review-filter.ts";

const query = defineQuery("queries/count-review-rows", {
  params: reviewFilterParams,
  row: z.object({ fieldId: z.int(), decision: z.enum(DECISIONS), rowCount: z.int(), matchCount: z.int() }),
});

type DecisionCounts = Record<Decision | "all", number>;

export interface ReviewCounts {
  rows: DecisionCounts;
  /** The rows that match the filter. */
  matches: DecisionCounts;
  /** The fields that have rows. */
  fields: Field[];
}

export async function countReviewRows(
  reviewContext: ReviewContext,
  filter: ReviewFilter = {},
): Promise<ReviewCounts> {
  const groups = await reviewContext.context.select(query, buildReviewFilterParams(reviewContext, filter));
  const sumByDecision = (column: "rowCount" | "matchCount"): DecisionCounts => {
    const counts = { all: 0, pending: 0, approved: 0, flagged: 0 };
    for (const group of groups) {
      counts.all += group[column];
      counts[group.decision] += group[column];
    }
    return counts;
  };
  return {
    rows: sumByDecision("rowCount"),
    matches: sumByDecision("matchCount"),
    fields: [...new Set(groups.flatMap(({ fieldId }) => reviewContext.fields.get(fieldId) ?? []))],
  };
}
