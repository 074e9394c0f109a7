/** Counts of the changes that match a filter. `from` and `to` must be dates. */
import { z } from "zod";
import { defineQuery } from "#lib/clickhouse/query.ts";
import { formatIsoDate } from "#lib/time.ts";
import { type Period, splitIntoPeriods, sumInRange } from "../periods.ts";
import type { QueryContext } from "../query-context.ts";
import {
  buildChangeFilterParams,
  type ChangeFilter,
  changeFilterParams,
  withCountSource,
} from "./change-filter.ts";

const byDay = defineQuery("queries/count-changes-by-day", {
  params: changeFilterParams.extend({ bulkThreshold: z.int() }),
  row: z.object({
    day: z.int(),
    changes: z.int(),
    lines: z.int(),
    effective: z.int(),
    backdated: z.int(),
    scheduled: z.int(),
  }),
});
export type ChangeDay = z.infer<typeof byDay.row>;

/**
 * Returns the days in order. A day is included if it has changes of any timing, so its `changes` can be 0.
 * Without a `bulkThreshold`, each change is one line.
 */
export async function countChangesByDay(
  context: QueryContext,
  filter: ChangeFilter,
  bulkThreshold = 0,
): Promise<ChangeDay[]> {
  const params = await buildChangeFilterParams(context, filter);
  return context.select(withCountSource(context, byDay, params), { ...params, bulkThreshold });
}

const byField = defineQuery("queries/count-changes-by-field", {
  params: changeFilterParams,
  row: z.object({ field: z.int(), changes: z.int(), initial: z.int(), removed: z.int(), lastDay: z.int() }),
});
export type FieldCount = z.infer<typeof byField.row>;

/** Returns the most changed field first. */
export async function countChangesByField(
  context: QueryContext,
  filter: ChangeFilter,
): Promise<FieldCount[]> {
  const params = await buildChangeFilterParams(context, filter);
  return context.select(withCountSource(context, byField, params), params);
}

const byDayAndField = defineQuery("queries/count-changes-by-day-and-field", {
  params: changeFilterParams,
  row: z.object({ day: z.int(), field: z.int(), changes: z.int() }),
});
export type ChangeGroup = z.infer<typeof byDayAndField.row>;

/** Returns the largest group first. */
export async function countChangesByDayAndField(
  context: QueryContext,
  filter: ChangeFilter,
): Promise<ChangeGroup[]> {
  const params = await buildChangeFilterParams(context, filter);
  return context.select(withCountSource(context, byDayAndField, params), params);
}

/** Sums `days` into at most `maxPeriodCount` periods, over `dates` or else from the first to the last day with changes. */
export function groupChangesByPeriod(
  days: readonly ChangeDay[],
  maxPeriodCount: number,
  dates?: { from: string; to: string },
): (Period & { changes: number })[] {
  const daysWithChanges = days.filter(({ changes }) => changes > 0);
  const [first, last] = [daysWithChanges[0], daysWithChanges.at(-1)];
  if (!first || !last) return [];
  const { from, to } = dates ?? { from: formatIsoDate(first.day), to: formatIsoDate(last.day) };
  return splitIntoPeriods(from, to, maxPeriodCount).map((period) => ({
    ...period,
    changes: sumInRange(daysWithChanges, "changes", period),
  }));
}
