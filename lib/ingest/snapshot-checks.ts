/** Checks a snapshot for reasons to hold it and for anomalies to report. */

import { type Field, getTimelineId, isStored, type Layout } from "#lib/catalog/catalog.ts";
import { formatQuotedList } from "#lib/errors.ts";
import { DAY_MS } from "#lib/time.ts";
import type { Counts, Notice } from "./result.ts";

/** Below this number of entities, any fraction may leave or change without a warning. */
const MIN_ANOMALY_COUNT = 10;

export function isAnomalous(count: number, total: number, minCount = MIN_ANOMALY_COUNT): boolean {
  return count >= minCount && count * 3 > total;
}

export function getHoldReason(
  { records, left }: Counts,
  listedBefore: number,
  minLeavers?: number,
): string | undefined {
  if (records === 0) return "it lists nobody";
  if (isAnomalous(left, listedBefore, minLeavers))
    return `${left} of the ${listedBefore} listed before it are missing`;
  return undefined;
}

function formatFieldNames(fields: readonly Field[]): string {
  return formatQuotedList(fields.map(({ name }) => name));
}

/** Allows one day of tolerance for time zones east of UTC. */
export function checkFutureDate(label: string, at: number, now: number): Notice[] {
  if (at <= now + DAY_MS) return [];
  const message = `${label} is dated in the future, so it overrides every snapshot until that date. If the date is wrong, undo it.`;
  return [{ code: "future-date", message }];
}

export function checkUnreportedColumns(
  label: string,
  fields: readonly Field[],
  layout: Layout,
  previous?: Layout,
): Notice[] {
  if (!previous || layout.open) return [];
  const [now, before] = [new Set(layout.fields), new Set(previous.fields)];
  const timelines = new Set(fields.filter(({ id }) => now.has(id)).map(getTimelineId));
  const missing = fields.filter(
    (field) => isStored(field) && before.has(field.id) && !timelines.has(getTimelineId(field)),
  );
  if (missing.length === 0) return [];
  return [
    {
      code: "not-reported",
      message: `${label} does not report ${formatFieldNames(missing)}. The last values are kept.`,
    },
  ];
}

export function checkBulkChanges(
  label: string,
  fields: readonly Field[],
  changes: readonly number[],
  { records, joined }: Counts,
  previous?: Layout,
): Notice[] {
  const known = records - joined;
  const changed = fields.filter(({ id }) => {
    const count = changes[id] ?? 0;
    return count >= MIN_ANOMALY_COUNT && count * 2 > known && previous?.fields.includes(id);
  });
  if (changed.length === 0) return [];
  return [
    {
      code: "bulk-change",
      message: `${label}: ${formatFieldNames(changed)} changed for most records at once.`,
    },
  ];
}
