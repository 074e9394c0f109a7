/** The net differences between two dates, among the entities that were employed on both. */

import { z } from "zod";
import type { Field } from "#lib/catalog/catalog.ts";
import { areEquivalentValues } from "#lib/catalog/equivalence.ts";
import { defineQuery, uncheckedArray } from "#lib/clickhouse/query.ts";
import { toEntityFieldKey } from "#lib/storage/scope.ts";
import { DAY_MS } from "#lib/time.ts";
import { getFirstObservedTime } from "../change-time-range.ts";
import { createEntityResolver } from "../entities/entity-resolver.ts";
import type { NamedEntity } from "../entities/get-assignments.ts";
import { findFieldByName, mapByFieldId, resolveAsOf } from "../inputs.ts";
import { createListing, type Listing, pagingParams } from "../listing.ts";
import { clampPage, findGroupsOnPage, PAGE_SIZE } from "../paging.ts";
import type { QueryContext } from "../query-context.ts";
import { labelManagerChanges } from "../search/label-managers.ts";
import { loadUnitChanges } from "../unit-changes.ts";
import type { ComparisonDates } from "./comparison-dates.ts";

const differenceParams = z.object({
  opening: z.int(),
  closing: z.int(),
  hasStatedTimes: z.boolean(),
  firstObservedTimes: uncheckedArray<number>(),
});

function buildDifferenceParams(
  context: QueryContext,
  { from, to }: ComparisonDates,
): z.infer<typeof differenceParams> {
  const [opening, closing] = [resolveAsOf(context, from), resolveAsOf(context, to)];
  const times = mapByFieldId(context, ({ id }) => getFirstObservedTime(context, id) ?? 0);
  const hasNewField = times.some((time) => time > opening && time <= closing);
  const { hasStatedTimes } = context;
  return { opening, closing, hasStatedTimes, firstObservedTimes: hasNewField ? times : [] };
}

/** In a longer range, so many cells can change that grouping them in blocks is faster. */
const LONG_RANGE_MS = 366 * DAY_MS;

const countsQuery = defineQuery("queries/count-differences-by-field", {
  params: differenceParams.extend({ isLongRange: z.boolean() }),
  row: z.object({ field: z.int(), differences: z.int(), hasRepeatedChanges: z.boolean() }),
});

const uncertainQuery = defineQuery("queries/list-uncertain-differences", {
  params: differenceParams.extend({ fields: uncheckedArray<number>() }),
  row: z.object({ entity: z.int(), field: z.int(), old_value: z.string(), new_value: z.string() }),
});

export interface FieldDifferences {
  field: Field;
  differences: number;
  /** The entities whose value changed back in another spelling. They are not counted in `differences`. */
  revertedEntities: number[];
}

/** Returns the field with the most differences first. */
export async function countDifferencesByField(
  context: QueryContext,
  dates: ComparisonDates,
): Promise<FieldDifferences[]> {
  const params = buildDifferenceParams(context, dates);
  const isLongRange = params.closing - params.opening > LONG_RANGE_MS;
  const counts = await context.select(countsQuery, { ...params, isLongRange });
  const fields = counts.flatMap(({ field, hasRepeatedChanges }) =>
    hasRepeatedChanges && context.mayHaveSpellings(context.getField(field)) ? field : [],
  );
  const revertedByField = new Map<number, number[]>();
  if (fields.length > 0)
    for await (const rows of context.stream(uncertainQuery, { ...params, fields }))
      for (const { entity, field, old_value, new_value } of rows)
        if (areEquivalentValues(context.getField(field).type, old_value, new_value))
          revertedByField.getOrInsert(field, []).push(entity);
  return counts
    .map(({ field, differences }) => {
      const revertedEntities = revertedByField.get(field) ?? [];
      return {
        field: context.getField(field),
        differences: differences - revertedEntities.length,
        revertedEntities,
      };
    })
    .filter(({ differences }) => differences > 0)
    .sort((a, b) => b.differences - a.differences || a.field.id - b.field.id);
}

/** Keeps the field named `name`, or all fields if it is unknown or hidden from the viewer. */
export function filterByField(
  context: QueryContext,
  counts: FieldDifferences[],
  name?: string | null,
): FieldDifferences[] {
  const selectedField = name ? findFieldByName(context, name) : undefined;
  return counts.filter(({ field }) => !selectedField || field === selectedField);
}

const rowsQuery = defineQuery("queries/list-differences", {
  params: differenceParams.extend({
    ...pagingParams.shape,
    fields: uncheckedArray<number>(),
    revertedCells: uncheckedArray<number>(),
  }),
  row: z.object({ entity: z.int(), field: z.int(), old: z.string(), new: z.string(), changes: z.int() }),
});

export interface Difference {
  key: string;
  entity: NamedEntity;
  field: Field;
  oldValue: string;
  newValue: string;
  /** The currency or the pay period changes too, so the values have no numeric difference. */
  hasNewUnit: boolean;
  /** The number of changes between the two values. */
  changes: number;
}

/** Lists the differences that `counts` counts, in its order. */
export function listDifferences(
  context: QueryContext,
  dates: ComparisonDates,
  counts: readonly FieldDifferences[],
): Listing<Difference> {
  const fields = counts.map(({ field }) => field);
  const revertedCells = counts.flatMap(({ field, revertedEntities }) =>
    revertedEntities.map((entity) => toEntityFieldKey(entity, field.id)),
  );
  const resolveEntities = createEntityResolver(context);
  const params = buildDifferenceParams(context, dates);
  return createListing(context, {
    query: rowsQuery,
    params: { ...params, fields: fields.map(({ id }) => id), revertedCells },
    async toRows(rows) {
      const [getEntity, hasNewUnit] = await Promise.all([
        resolveEntities(rows),
        loadUnitChanges(context, fields),
      ]);
      return rows.map((row) => ({
        key: `${row.entity} ${row.field}`,
        entity: getEntity(row.entity),
        field: context.getField(row.field),
        oldValue: row.old,
        newValue: row.new,
        hasNewUnit: hasNewUnit(row.entity, context.getField(row.field), params.opening + 1, params.closing),
        changes: row.changes,
      }));
    },
  });
}

export interface DifferencesPage {
  /** All fields that differ, regardless of the `field` filter. */
  fields: FieldDifferences[];
  total: number;
  page: number;
  differences: Difference[];
}

export async function getDifferencesPage(
  context: QueryContext,
  dates: ComparisonDates,
  options: { field?: string | null; page?: number } = {},
): Promise<DifferencesPage> {
  const fields = await countDifferencesByField(context, dates);
  const matching = filterByField(context, fields, options.field);
  const total = matching.reduce((sum, { differences }) => sum + differences, 0);
  const { page, offset } = clampPage(options.page ?? 1, total);
  const pageFields = findGroupsOnPage(matching, ({ differences }) => differences, offset);
  if (!pageFields[0]) return { fields, total, page, differences: [] };
  const listing = listDifferences(
    context,
    dates,
    pageFields.map(({ group }) => group),
  );
  const { rows } = await listing.fetchPage({ limit: PAGE_SIZE, offset: pageFields[0].skip });
  return { fields, total, page, differences: await labelManagerChanges(context, rows) };
}
