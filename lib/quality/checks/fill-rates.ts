import { z } from "zod";
import { getSuccessorId } from "#lib/catalog/role-successions.ts";
import { defineQuery, withIncludes } from "#lib/clickhouse/query.ts";
import { getHistorySpan } from "#lib/queries/movements/get-history-span.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import { DAY_MS } from "#lib/time.ts";
import type { Finding } from "../finding.ts";

/** The current rate is compared with the rate this many days before the latest data, and at the previous snapshot. */
const BASELINE_DAYS = [30, 90, 365];
/** A field that most people never had is optional. */
const MIN_EARLIER_RATE = 0.5;
const MIN_DECREASE = 0.2;
/** In a small collection, one or two empty values would exceed `MIN_DECREASE`. */
const MIN_MISSING_COUNT = 3;

const boundsQuery = defineQuery("quality/fill-bounds", {
  params: z.object({ times: z.array(z.int()), dimension: z.literal("none") }),
  row: z.object({ totals: z.array(z.int()), joiner_count: z.int(), gains: z.record(z.string(), z.int()) }),
});
const countsQuery = defineQuery("quality/fill-counts", {
  params: z.object({ times: z.array(z.int()), countedFields: z.array(z.int()) }),
  // Nothing is named `field` or `fields`, because a count discloses no value for the audit log to record.
  row: z.object({ field_id: z.int(), filled: z.array(z.int()) }),
});

/**
 * Returns the headcount at each of `times`, and the fields whose rate can have fallen by `MIN_DECREASE`. A rate falls only
 * by removed values, by joiners without a value, and by a lower headcount. Those are counted without reading older history.
 */
async function findCandidates(
  context: QueryContext,
  times: number[],
): Promise<{ totals: number[]; fields: number[] }> {
  const changes = context.unscoped ? "context/changes" : "context/change-counts";
  const [bounds] = await context.select(withIncludes(boundsQuery, { changes }), { times, dimension: "none" });
  const { totals = [], joiner_count: joinerCount = 0, gains = {} } = bounds ?? {};
  const [total = 0] = totals;
  // Those without a value, who were at most this share, weigh more in a lower headcount.
  const shrinkage = (Math.max(...totals) - total) * (1 - MIN_EARLIER_RATE);
  const canHaveFallen = (id: number): boolean =>
    joinerCount - (gains[id] ?? 0) + shrinkage >= Math.floor(MIN_DECREASE * total);
  const fields = context.fields.map(({ id }) => id).filter((id) => getSuccessorId(context.roles, id) === id);
  return { totals, fields: fields.filter(canHaveFallen) };
}

export async function findFillRateDecreases(context: QueryContext): Promise<Finding[]> {
  const { firstDay, lastDay } = await getHistorySpan(context);
  const [start, end] = [Date.parse(firstDay) - DAY_MS, Date.parse(lastDay)];
  const previousSnapshot = context.snapshots.findLast(({ at }) => at < end)?.at ?? start;
  const days = [
    previousSnapshot - (previousSnapshot % DAY_MS),
    ...BASELINE_DAYS.map((count) => end - count * DAY_MS),
  ]
    .map((day) => Math.max(day, start))
    .sort((a, b) => b - a);
  const times = [context.effectiveUntil, ...days.map((day) => day + DAY_MS - 1)];
  const { totals, fields } = await findCandidates(context, times);
  if (fields.length === 0) return [];
  return (await context.select(countsQuery, { times, countedFields: fields })).flatMap(
    ({ field_id: id, filled }) => {
      const [rate = 0, ...earlierRates] = filled.map((count, index) => count / (totals[index] || 1));
      const [filledCount = 0, total = 0] = [filled[0], totals[0]];
      const earlierRate = Math.max(...earlierRates);
      const decrease = earlierRate - rate;
      if (
        earlierRate < MIN_EARLIER_RATE ||
        decrease < MIN_DECREASE - 1e-9 ||
        Math.round(decrease * total) < MIN_MISSING_COUNT
      )
        return [];
      const dayCount = (end - (days[earlierRates.indexOf(earlierRate)] as number)) / DAY_MS;
      return {
        check: "fill-rate",
        problem: `Filled for ${Math.round(rate * 100)}% (${filledCount.toLocaleString("en")} of ${total.toLocaleString("en")}), down from ${Math.round(earlierRate * 100)}% in ${dayCount} ${dayCount === 1 ? "day" : "days"}`,
        entities: [],
        evidence: [{ field: context.getField(id) }],
        // A dismissed finding returns if the rate falls into a lower quarter.
        signature: [id, Math.floor(rate * 4)],
      };
    },
  );
}
