import { z } from "zod";
import type { Field } from "#lib/catalog/catalog.ts";
import { defineQuery, MIN_TIME, withIncludes } from "#lib/clickhouse/query.ts";
import { valueSourceParams } from "../entities/entity-filter.ts";
import { resolveAsOf } from "../inputs.ts";
import { createListing, type Listing, pagingParams } from "../listing.ts";
import type { QueryContext } from "../query-context.ts";
import { buildMappingParams, getSpellingMapping, mappingParams } from "../spellings.ts";
import { buildValueSearchParams, valueSearchParams } from "../value-search.ts";

export interface FieldValuesInput {
  field: Field;
  /** At most 30 dates, in ascending order. */
  days: readonly string[];
  /** Part of a value or of its label. */
  text?: string;
  /** `id` is "value" or one of `days`. The default is the descending count on the last day. */
  sort?: { id: string; desc: boolean };
}

export interface FieldValueCounts {
  value: string;
  /** Parallel to `days`. */
  counts: number[];
}

const query = defineQuery("queries/list-field-values", {
  params: pagingParams.extend({
    ...valueSourceParams.shape,
    ...valueSearchParams.shape,
    ...mappingParams.shape,
    dayCount: z.int().max(30),
    dayEnds: z.array(z.int()),
    dayMasks: z.array(z.int()),
    sortDay: z.int(),
    direction: z.int(),
    isDescending: z.boolean(),
  }),
  row: z.object({ shownValue: z.string(), counts: z.array(z.int()), total: z.int() }),
});

/** Lists the values of a field, with the number of employed entities that had each at the end of each day. */
export function listFieldValues(
  context: QueryContext,
  { field, days, text = "", sort }: FieldValuesInput,
): Listing<FieldValueCounts> {
  const column = context.findRoleColumn(field);
  const ends = days.map((day) => resolveAsOf(context, day));
  const dayEnds = [MIN_TIME - 1, ...new Set(ends)];
  const sortDay = days.indexOf(sort?.id ?? "") + 1;
  const valueOrder = field.type === "time" ? "by-time" : sort?.desc ? "descending" : "ascending";
  const order = sort?.id === "value" ? valueOrder : "by-count";
  return createListing(context, {
    query: withIncludes(query, {
      day_masks: `variants/${column ? "column" : "field"}-day-masks`,
      order: `variants/${order}`,
    }),
    params: async () => ({
      ...buildMappingParams(await getSpellingMapping(context, field)),
      ...buildValueSearchParams(text, field),
      column: column ?? ("entity_id" as const),
      valueField: field.id,
      dayCount: days.length,
      dayEnds,
      dayMasks: dayEnds.map((time) =>
        ends.reduce((mask, end, index) => (end > time ? mask | (1 << index) : mask), 0),
      ),
      sortDay: sortDay || days.length,
      direction: sortDay > 0 && !sort?.desc ? 1 : -1,
      isDescending: sort?.desc ?? false,
    }),
    toRows: (rows) => rows.map(({ shownValue, counts }) => ({ value: shownValue, counts })),
  });
}
