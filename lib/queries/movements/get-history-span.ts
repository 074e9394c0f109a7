import { formatIsoDate } from "#lib/time.ts";
import { countChangesByDay } from "../changes/count-changes.ts";
import { type DateRange, type RangePreset, resolveRangePreset } from "../periods.ts";
import type { QueryContext } from "../query-context.ts";
import { countMovementsByDay, getFirstDay, type MovementDay } from "./count-movements-by-day.ts";

/** The days for which a collection has data. */
export interface HistorySpan {
  /** The first day whose movements are events. If history starts with a snapshot, it is the day after. */
  firstDay: string;
  /** The day of the latest snapshot, movement or change that is in effect. */
  lastDay: string;
}

/** `allMovements` saves a statement, if the caller has the result of `countMovementsByDay`. */
export async function getHistorySpan(
  context: QueryContext,
  allMovements?: MovementDay[],
): Promise<HistorySpan> {
  // Without stated times, the snapshots bound all movements except those at a hire or termination date known in advance.
  const since = context.hasStatedTimes ? undefined : context.snapshots.at(-1)?.at;
  const movements =
    allMovements ??
    (since !== undefined && context.lastAssignmentAt <= since
      ? []
      : await countMovementsByDay(context, "employed", {}, since));
  const times = [context.snapshots.at(-1)?.at, movements.at(-1)?.day].filter((time) => time !== undefined);
  // Earlier changes cannot extend the span, and counting them would scan all of history for a scoped viewer.
  const from = times.length > 0 ? formatIsoDate(Math.max(...times)) : undefined;
  const changes = context.hasStatedTimes ? await countChangesByDay(context, { from }) : [];
  const lastChange = changes.findLast((day) => day.changes > 0);
  return {
    firstDay: getFirstDay(context, movements),
    lastDay: lastChange ? formatIsoDate(lastChange.day) : (from ?? formatIsoDate(context.now)),
  };
}

/**
 * Fills the open ends of `dates` from `preset`, and moves a start before history to its first day, so that the opening
 * headcount is never counted as hires.
 */
export function resolveDates(
  { firstDay, lastDay }: HistorySpan,
  dates: DateRange,
  preset: RangePreset,
): { from: string; to: string } {
  const to = dates.to ?? lastDay;
  const from = dates.from ?? resolveRangePreset(preset, firstDay, to).from;
  return { from: from > firstDay ? from : firstDay, to };
}
