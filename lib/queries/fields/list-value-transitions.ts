import { z } from "zod";
import type { Field } from "#lib/catalog/catalog.ts";
import { defineQuery } from "#lib/clickhouse/query.ts";
import { buildChangeFilterParams, changeFilterParams } from "../changes/change-filter.ts";
import { createListing, type Listing, pagingParams } from "../listing.ts";
import type { DateRange } from "../periods.ts";
import type { QueryContext } from "../query-context.ts";
import { buildMappingParams, getSpellingMapping, mappingParams } from "../spellings.ts";

const query = defineQuery("queries/list-value-transitions", {
  params: changeFilterParams.extend({ ...pagingParams.shape, ...mappingParams.shape }),
  row: z.object({ oldValue: z.string(), newValue: z.string(), changes: z.int(), total: z.int() }),
});
export type ValueTransition = z.infer<typeof query.row>;

/** Lists each pair of old and new value among the changes to `field`, the most frequent first. */
export function listValueTransitions(
  context: QueryContext,
  field: Field,
  dates: DateRange,
): Listing<ValueTransition> {
  return createListing(context, {
    query,
    params: async () => ({
      ...(await buildChangeFilterParams(context, { ...dates, field: [field.name] })),
      ...buildMappingParams(await getSpellingMapping(context, field)),
    }),
    toRows: (rows) => rows,
  });
}
