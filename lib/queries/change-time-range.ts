import { PRESENCE } from "#lib/catalog/catalog.ts";
import { toLocalTime } from "#lib/time.ts";
import type { QueryContext } from "./query-context.ts";
import type { VisibleSnapshot } from "./visibility.ts";

/** When a change happened: at `at` if the source stated it, and otherwise between `after` and `at`. */
export interface ChangeTimeRange {
  /** Local times. `after` is the last snapshot without the change, if there is one. */
  at: number;
  after?: number;
  stated: boolean;
  utcAt: number;
  utcAfter?: number;
  timeZone: string;
}

/**
 * Returns the time range of a change to `field` (0 for a movement) at `utcAt`. If the entity returned at that time
 * after `absenceMs`, the change can have happened at any time since it was last listed.
 */
export function getChangeTimeRange(
  { snapshots, timeZone }: QueryContext,
  {
    field,
    utcAt,
    stated,
    absenceMs = 0,
  }: { field: number; utcAt: number; stated: boolean; absenceMs?: number },
): ChangeTimeRange {
  const previous = stated ? undefined : findSnapshotBefore(snapshots, utcAt - absenceMs, field);
  return {
    at: toLocalTime(utcAt, timeZone),
    after: previous?.at,
    stated,
    utcAt,
    utcAfter: previous?.utcAt,
    timeZone,
  };
}

/** Returns the local time of the first snapshot that reported `field`. Before it, only stated values are known. */
export function getFirstObservedTime({ snapshots }: QueryContext, field: number): number | undefined {
  return snapshots.find((snapshot) => reportsField(snapshot, field))?.at;
}

/** Returns the last snapshot before `utcAt` that reported `field`. It is a binary search, because exports call it per row. */
function findSnapshotBefore(
  snapshots: readonly VisibleSnapshot[],
  utcAt: number,
  field: number,
): VisibleSnapshot | undefined {
  let low = 0;
  for (let high = snapshots.length; low < high;) {
    const middle = (low + high) >> 1;
    if ((snapshots[middle] as VisibleSnapshot).utcAt < utcAt) low = middle + 1;
    else high = middle;
  }
  while (low > 0 && !reportsField(snapshots[low - 1] as VisibleSnapshot, field)) low--;
  return snapshots[low - 1];
}

export function reportsField({ fields }: VisibleSnapshot, field: number): boolean {
  return field === PRESENCE || fields === "all" || fields.has(field);
}
