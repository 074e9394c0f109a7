/** The filters of the change feed, and their parameters for sql/filters/changes.sql and timing.sql. */
import { z } from "zod";
import type { Field } from "#lib/catalog/catalog.ts";
import {
  defineQuery,
  MIN_TIME,
  noParams,
  type SqlFile,
  uncheckedArray,
  withIncludes,
} from "#lib/clickhouse/query.ts";
import { NO_FIELD } from "#lib/model/params.ts";
import { DAY_MS, toLocalTime } from "#lib/time.ts";
import {
  findFieldByName,
  resolveAsOf,
  resolveRecordedRange,
  resolveTimeRange,
  timeInput,
} from "../inputs.ts";
import type { QueryContext } from "../query-context.ts";
import { addSpellings } from "../spellings.ts";

export const CHANGE_KINDS = ["initial", "changed", "removed"] as const;
export type ChangeKind = (typeof CHANGE_KINDS)[number];

/** `effective` is every change that is in effect now, or by a future `to`. It includes the back-dated ones. */
export const TIMINGS = ["effective", "backdated", "scheduled"] as const;
export type Timing = (typeof TIMINGS)[number];

/** Filter values are part of a URL, so they match by this many leading characters. */
const FILTER_VALUE_LENGTH = 200;

export function toFilterValue(value: string): string {
  return [...value].slice(0, FILTER_VALUE_LENGTH).join("");
}

const texts = z.array(z.string()).optional();

/** An array matches any of its values. An empty array does not filter. */
export const changeFilterSchema = z.object({
  from: timeInput,
  to: timeInput,
  /** Replaces `to` as the time by which a change is in effect. A page that narrows the dates keeps the original here. */
  inEffectBy: timeInput,
  recordedFrom: timeInput.describe("The first day on which the change was recorded, or an ISO 8601 time."),
  recordedTo: z.iso.date().nullish().describe("The last day on which the change was recorded."),
  timing: z
    .enum(TIMINGS)
    .optional()
    .describe("The default, effective, is every change that is in effect now, or by a future `to`."),
  field: texts.describe("Field names. A field that the viewer may not read matches nothing."),
  kind: z.array(z.enum(CHANGE_KINDS)).optional(),
  old: texts.describe("Values before the change."),
  new: texts.describe("Values after the change."),
  department: texts.describe("The entity's department directly after the change."),
  location: texts.describe("The entity's location directly after the change."),
  run: z.array(z.string().regex(/^\d{1,15}$/)).optional(),
  openings: z.boolean().optional().describe("Include the values that entities joined with."),
});
export type ChangeFilter = z.infer<typeof changeFilterSchema>;

export const changeFilterParams = z.object({
  since: z.int(),
  until: z.int(),
  inEffectUntil: z.int(),
  recordedSince: z.int(),
  recordedUntil: z.int(),
  hasRecordedRange: z.boolean(),
  isScheduled: z.boolean(),
  isBackdated: z.boolean(),
  syncTimes: uncheckedArray<number>(),
  syncDays: uncheckedArray<number>(),
  openings: z.boolean(),
  fields: uncheckedArray<number>(),
  kinds: uncheckedArray<string>(),
  departments: uncheckedArray<string>(),
  locations: uncheckedArray<string>(),
  oldValues: uncheckedArray<string>(),
  newValues: uncheckedArray<string>(),
  hasLongValues: z.boolean(),
  runs: uncheckedArray<number>(),
  dimension: z.enum(["none", "department", "location"]),
});
type ChangeFilterParams = z.infer<typeof changeFilterParams>;

/** Returns the field that `filter` selects, if it selects exactly one. */
export function findOnlyField(context: QueryContext, { field = [] }: ChangeFilter): Field | undefined {
  return field.length === 1 ? findFieldByName(context, field[0] as string) : undefined;
}

export async function buildChangeFilterParams(
  context: QueryContext,
  filter: ChangeFilter,
): Promise<ChangeFilterParams> {
  const { department = [], location = [], old = [], new: newValues = [] } = filter;
  const { roles, timeZone } = context;
  const syncTimes = await listSyncTimes(context);
  const onlyField = findOnlyField(context, filter);
  return {
    ...resolveTimeRange(context, filter),
    inEffectUntil: resolveAsOf(context, filter.inEffectBy ?? filter.to),
    ...resolveRecordedRange(context, filter),
    isScheduled: filter.timing === "scheduled",
    isBackdated: filter.timing === "backdated",
    syncTimes: syncTimes.length > 0 ? [MIN_TIME, ...syncTimes] : [],
    syncDays: [MIN_TIME, ...syncTimes.map((at) => Math.floor(toLocalTime(at, timeZone) / DAY_MS) * DAY_MS)],
    openings: filter.openings ?? false,
    fields: (filter.field ?? []).map((name) => findFieldByName(context, name)?.id ?? NO_FIELD),
    kinds: filter.kind ?? [],
    departments: await addSpellings(context, roles.department, department),
    locations: await addSpellings(context, roles.location, location),
    oldValues: await addSpellings(context, onlyField, old),
    newValues: await addSpellings(context, onlyField, newValues),
    hasLongValues: [...old, ...newValues].some(({ length }) => length >= FILTER_VALUE_LENGTH),
    runs: (filter.run ?? []).map(Number),
    dimension: department.length > 0 ? "department" : location.length > 0 ? "location" : "none",
  };
}

/**
 * Resolves the `{{changes}}` of a statement that only counts changes by whole days: to the precomputed counts if they
 * have the columns that `params` filters on and `groupedColumn`, and otherwise to the changes.
 */
export function withCountSource<S extends SqlFile>(
  { roles, unscoped }: QueryContext,
  statement: S,
  params: ChangeFilterParams,
  groupedColumn?: string,
): S {
  const usedColumns = [
    groupedColumn,
    params.departments.length > 0 && "department",
    params.locations.length > 0 && "location",
    params.oldValues.length > 0 && "old_value",
    params.newValues.length > 0 && "new_value",
    params.openings && "opening",
  ];
  const { dimension } = params;
  const canUseCounts =
    !unscoped &&
    (dimension === "none" || roles[dimension]) &&
    usedColumns.every((column) => !column || column === "kind" || column === dimension);
  return withIncludes(statement, { changes: canUseCounts ? "context/change-counts" : "context/changes" });
}

const syncTimesQuery = defineQuery("queries/list-sync-times", {
  params: noParams,
  row: z.object({ at: z.int() }),
});
const syncTimesByContext = new WeakMap<QueryContext, Promise<number[]>>();

/** Lists the UTC time at which the source was first read on each day. Every change query of a request needs it. */
async function listSyncTimes(context: QueryContext): Promise<number[]> {
  if (!context.hasStatedTimes) return [];
  return syncTimesByContext.getOrInsertComputed(context, async () =>
    (await context.select(syncTimesQuery, {})).map(({ at }) => at),
  );
}
