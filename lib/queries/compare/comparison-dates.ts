import { formatIsoDate } from "#lib/time.ts";
import { findOpeningDay, getLastDay, type MovementDay } from "../movements/count-movements-by-day.ts";
import { addDays, type DateRange } from "../periods.ts";
import type { QueryContext } from "../query-context.ts";

/** A comparison is between the ends of two days. */
export interface ComparisonDates {
  from: string;
  to: string;
  /** The first day of history, if an earlier date was moved to it. */
  historyStart?: string;
}

/**
 * Orders the requested dates, and moves one that precedes the first snapshot to it, since nothing is known about
 * earlier days. The defaults are today, and 30 days before the last snapshot.
 */
export function resolveComparisonDates(
  context: QueryContext,
  requested: DateRange,
  movementDays: readonly MovementDay[],
): ComparisonDates {
  const requestedTo = requested.to ?? getLastDay(context);
  const snapshotDays = context.snapshots
    .map(({ at }) => formatIsoDate(at))
    .filter((day) => day <= requestedTo);
  const [firstDay = "", lastDay = requestedTo] = [snapshotDays[0], snapshotDays.at(-1)];
  const monthBefore = addDays(lastDay, -30);
  const requestedFrom =
    requested.from ?? (monthBefore > firstDay || firstDay === lastDay ? monthBefore : firstDay);
  const [from, to] = [requestedFrom, requestedTo].sort() as [string, string];
  const historyStart = findOpeningDay(context, movementDays);
  if (!historyStart || from >= historyStart) return { from, to };
  return { from: historyStart, to: to.localeCompare(historyStart) > 0 ? to : historyStart, historyStart };
}

/** Returns the days whose events make up the difference. Those of `from` are already part of its state. */
export function getDaysBetween({ from, to }: ComparisonDates): { from: string; to: string } {
  return { from: addDays(from), to };
}
