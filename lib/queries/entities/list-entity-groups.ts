import { z } from "zod";
import type { Field } from "#lib/catalog/catalog.ts";
import { defineQuery } from "#lib/clickhouse/query.ts";
import { FTE_UNITS } from "#lib/model/compensation.ts";
import { createListing, type Listing, pagingParams } from "../listing.ts";
import type { QueryContext } from "../query-context.ts";
import { buildMappingParams, getSpellingMapping, mappingParams } from "../spellings.ts";
import {
  buildEntityFilterParams,
  type EntityFilter,
  entityFilterParams,
  valueSourceParams,
  withValueSource,
} from "./entity-filter.ts";

export interface EntityGroup {
  value: string;
  count: number;
  fte: number;
  /** The sums over all groups. */
  totalCount: number;
  totalFte: number;
}

const query = defineQuery("queries/list-entity-groups", {
  params: entityFilterParams.extend({
    ...pagingParams.shape,
    ...valueSourceParams.shape,
    ...mappingParams.shape,
  }),
  row: z.object({
    group: z.string(),
    count: z.int(),
    fteUnits: z.int(),
    totalCount: z.int(),
    totalFteUnits: z.int(),
    total: z.int(),
  }),
});

/** Counts the entities that match `filter` by their value of `field`, the largest group first. */
export function listEntityGroups(
  context: QueryContext,
  filter: EntityFilter,
  field: Field,
): Listing<EntityGroup> {
  const [statement, valueParams] = withValueSource(context, query, field);
  return createListing(context, {
    query: statement,
    params: async () => ({
      ...(await buildEntityFilterParams(context, filter)),
      ...valueParams,
      ...buildMappingParams(await getSpellingMapping(context, field)),
    }),
    toRows: (rows) =>
      rows.map(({ group, count, fteUnits, totalCount, totalFteUnits }) => ({
        value: group,
        count,
        fte: fteUnits / FTE_UNITS,
        totalCount,
        totalFte: totalFteUnits / FTE_UNITS,
      })),
  });
}
