/** Headcount and changes over a range of days, period by period. */

import { getSource } from "#lib/sources/registry.ts";
import type { StorageServices } from "#lib/storage/services.ts";
import { DAY_MS, formatIsoDate } from "#lib/time.ts";
import { countChangesByDay } from "./changes/count-changes.ts";
import {
  countMovementsByDay,
  type MovementTotals,
  sumMovements,
} from "./movements/count-movements-by-day.ts";
import { getHistorySpan } from "./movements/get-history-span.ts";
import {
  addDays,
  type Period,
  type RangePreset,
  resolveRangePreset,
  splitIntoPeriods,
  sumInRange,
} from "./periods.ts";
import type { QueryContext } from "./query-context.ts";

export interface Overview extends MovementTotals {
  range: RangePreset;
  dates: { from: string; to: string };
  changes: number;
  backdated: number;
  /** The same number of days directly before `dates`, if history covers them. */
  previous?: MovementTotals & { dates: { from: string; to: string }; changes: number };
  /** Regardless of the range. */
  scheduled: number;
  periods: (Period & MovementTotals & { changes: number })[];
}

/** Keeps 30 days in days, 12 months in months and 5 years in quarters. */
const MAX_PERIOD_COUNT = 45;

/** Ranges end on the last day with data. The default is 12 months, or all history if nothing happened in them. */
export async function getOverview(
  context: QueryContext,
  requestedRange?: RangePreset | null,
): Promise<Overview> {
  const movements = await countMovementsByDay(context);
  const { firstDay, lastDay } = await getHistorySpan(context, movements);
  const lastYear = resolveRangePreset("12m", firstDay, lastDay);
  // With yearly files, the last 12 months would hold a single snapshot.
  const hasRecentSnapshots =
    context.hasStatedTimes ||
    context.snapshots.filter(({ at }) => formatIsoDate(at) >= lastYear.from).length > 1;
  const range = requestedRange ?? (hasRecentSnapshots ? "12m" : "all");
  const dates = resolveRangePreset(range, firstDay, lastDay);
  const dayCount = (Date.parse(dates.to) - Date.parse(dates.from)) / DAY_MS + 1;
  const previousDates = { from: addDays(dates.from, -dayCount), to: addDays(dates.from, -1) };
  const days = await countChangesByDay(context, { from: previousDates.from });
  const latest = Math.max(movements.at(-1)?.day ?? 0, days.at(-1)?.day ?? 0);
  if (!requestedRange && range !== "all" && formatIsoDate(latest) < dates.from)
    return getOverview(context, "all");
  return {
    range,
    dates,
    previous:
      dayCount > 0 && previousDates.from >= firstDay
        ? {
            dates: previousDates,
            ...sumMovements(movements, previousDates),
            changes: sumInRange(days, "changes", previousDates),
          }
        : undefined,
    ...sumMovements(movements, dates),
    changes: sumInRange(days, "changes", dates),
    backdated: sumInRange(days, "backdated", dates),
    scheduled: sumInRange(days, "scheduled"),
    periods: splitIntoPeriods(dates.from, dates.to, MAX_PERIOD_COUNT).map((period) => ({
      ...period,
      ...sumMovements(movements, period),
      changes: sumInRange(days, "changes", period),
    })),
  };
}

/** Returns the time of the last complete read of the source, or of its last batch. */
export async function getLastSyncTime(
  services: Pick<StorageServices, "getCollection" | "metadata">,
  context: QueryContext,
): Promise<number> {
  const { captured, snapshots } = await services.getCollection(context.collection.id).getState();
  const synced = getSource(services, context.collection.source).lastSync?.syncedAt ?? 0;
  return snapshots.reduce((latest, { commit }) => Math.max(latest, commit), Math.max(captured, synced));
}
