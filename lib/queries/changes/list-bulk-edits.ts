/** A bulk edit is many changes to one field on one day, which the feed shows as one line. */
import { z } from "zod";
import type { Field } from "#lib/catalog/catalog.ts";
import { defineQuery, uncheckedArray } from "#lib/clickhouse/query.ts";
import { formatIsoDate } from "#lib/time.ts";
import { type ChangeTimeRange, getChangeTimeRange } from "../change-time-range.ts";
import type { QueryContext } from "../query-context.ts";
import {
  buildChangeFilterParams,
  CHANGE_KINDS,
  type ChangeFilter,
  type ChangeKind,
  changeFilterParams,
} from "./change-filter.ts";
import type { ChangeGroup } from "./count-changes.ts";
import type { Change } from "./list-changes.ts";

export interface BulkEdit {
  type: "bulk";
  key: string;
  day: string;
  field: Field;
  changes: number;
  kinds: ChangeKind[];
  /** The values of one of its changes. */
  oldValue: string;
  newValue: string;
  /** Whether all its changes have that value. */
  isUniform: { oldValue: boolean; newValue: boolean };
  time: ChangeTimeRange;
  /** A UTC time. */
  recordedAt: number;
  /** Its first changes, if it is expanded. */
  expandedChanges?: Change[];
}

const query = defineQuery("queries/list-bulk-edits", {
  params: changeFilterParams.extend({
    bulkDays: uncheckedArray<number>(),
    bulkFields: uncheckedArray<number>(),
  }),
  row: z.object({
    day: z.int(),
    field: z.int(),
    old: z.string(),
    new: z.string(),
    has_one_old: z.boolean(),
    has_one_new: z.boolean(),
    kinds: z.array(z.enum(CHANGE_KINDS)),
    first_at: z.int(),
    last_at: z.int(),
    is_stated: z.boolean(),
    last_recorded_at: z.int(),
  }),
});

export function getBulkEditKey(context: QueryContext, { day, field }: ChangeGroup): string {
  return `${formatIsoDate(day)} ${context.getField(field).name}`;
}

/** Limits `filter` to the days and fields of `groups`, so that the primary index skips all other rows. */
export function narrowToGroups(
  context: QueryContext,
  filter: ChangeFilter,
  groups: readonly ChangeGroup[],
): ChangeFilter {
  const days = groups.map(({ day }) => day).sort((a, b) => a - b);
  return {
    ...filter,
    field: [...new Set(groups.map(({ field }) => context.getField(field).name))],
    from: formatIsoDate(days[0] ?? 0),
    to: formatIsoDate(days.at(-1) ?? 0),
  };
}

/** Summarizes the changes of each of `groups` that match `filter`, in the order of `groups`. */
export async function listBulkEdits(
  context: QueryContext,
  filter: ChangeFilter,
  groups: readonly ChangeGroup[],
): Promise<BulkEdit[]> {
  if (groups.length === 0) return [];
  const rows = await context.select(query, {
    ...(await buildChangeFilterParams(context, narrowToGroups(context, filter, groups))),
    bulkDays: groups.map(({ day }) => day),
    bulkFields: groups.map(({ field }) => field),
  });
  return groups.flatMap((group) => {
    const row = rows.find(({ day, field }) => day === group.day && field === group.field);
    if (!row) return [];
    const getTime = (utcAt: number) =>
      getChangeTimeRange(context, { field: row.field, utcAt, stated: row.is_stated });
    const { after, utcAfter } = getTime(row.first_at);
    // Several stated times are shown as their day.
    const lastAt = row.is_stated && row.first_at !== row.last_at ? row.day : row.last_at;
    return {
      type: "bulk",
      key: getBulkEditKey(context, group),
      day: formatIsoDate(row.day),
      field: context.getField(row.field),
      changes: group.changes,
      kinds: CHANGE_KINDS.filter((kind) => row.kinds.includes(kind)),
      oldValue: row.old,
      newValue: row.new,
      isUniform: { oldValue: row.has_one_old, newValue: row.has_one_new },
      time: { ...getTime(lastAt), after, utcAfter },
      recordedAt: row.last_recorded_at,
    };
  });
}
