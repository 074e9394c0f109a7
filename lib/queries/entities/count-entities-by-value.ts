import { z } from "zod";
import type { Field } from "#lib/catalog/catalog.ts";
import { defineQuery } from "#lib/clickhouse/query.ts";
import type { QueryContext } from "../query-context.ts";
import { buildMappingParams, getSpellingMapping, mappingParams } from "../spellings.ts";
import { buildValueSearchParams, valueSearchParams } from "../value-search.ts";
import {
  buildEntityFilterParams,
  type EntityFilter,
  entityFilterParams,
  valueSourceParams,
  withValueSource,
} from "./entity-filter.ts";

const limitParams = z.object({ limit: z.int(), maxBytes: z.int() });
/** A menu shows 100 values, and one more tells it that others exist. A longer value would not fit a URL. */
const LIMITS = { limit: 101, maxBytes: 500 };

const row = z.object({ value: z.string(), count: z.int() });
export type ValueCount = z.infer<typeof row>;

const byValue = defineQuery("queries/count-entities-by-value", {
  params: entityFilterParams.extend({
    ...valueSourceParams.shape,
    ...valueSearchParams.shape,
    ...mappingParams.shape,
    ...limitParams.shape,
  }),
  row,
});

/** Counts the entities with each of the most frequent values of `field` that contain `text`. Filters on `field` are ignored. */
export async function countEntitiesByValue(
  context: QueryContext,
  filter: EntityFilter,
  field: Field,
  text = "",
): Promise<ValueCount[]> {
  const [statement, valueParams] = withValueSource(context, byValue, field);
  const filters = filter.filters?.filter((other) => other.field !== field.name);
  const conditions = filter.conditions?.filter((other) => other.field !== field.name);
  return context.select(statement, {
    ...(await buildEntityFilterParams(context, { ...filter, filters, conditions })),
    ...buildMappingParams(await getSpellingMapping(context, field)),
    ...valueParams,
    ...buildValueSearchParams(text, field),
    ...LIMITS,
  });
}

const statuses = defineQuery("queries/count-statuses", { params: limitParams, row });

/** Includes the statuses that no entity has any more, since they determine past headcounts. */
export function countStatuses(context: QueryContext): Promise<ValueCount[]> {
  return context.select(statuses, LIMITS);
}
