/** The choices of one feed filter, each with the number of changes that it matches together with the other filters. */
import { z } from "zod";
import { type Field, getFieldLabel } from "#lib/catalog/catalog.ts";
import { defineQuery } from "#lib/clickhouse/query.ts";
import { normalizeSearchText } from "#lib/search-text.ts";
import type { QueryContext } from "../query-context.ts";
import { buildMappingParams, getSpellingMapping, mappingParams } from "../spellings.ts";
import { buildValueSearchParams, valueSearchParams } from "../value-search.ts";
import {
  buildChangeFilterParams,
  type ChangeFilter,
  changeFilterParams,
  findOnlyField,
  withCountSource,
} from "./change-filter.ts";
import { countChangesByField } from "./count-changes.ts";

export const FACETS = ["field", "kind", "department", "location", "old", "new", "run"] as const;
export type Facet = (typeof FACETS)[number];

const MAX_FACET_VALUES = 100;

const row = z.object({ value: z.string(), changes: z.int() });
export type FacetValue = z.infer<typeof row>;

const facetParams = changeFilterParams.extend({ selectedValues: z.array(z.string()), limit: z.int() });
const byRun = defineQuery("queries/count-changes-by-run", { params: facetParams, row });
const byValue = defineQuery("queries/count-changes-by-value", {
  params: facetParams.extend({
    ...valueSearchParams.shape,
    ...mappingParams.shape,
    column: z.enum(["kind", "department", "location", "old_value", "new_value"]),
  }),
  row,
});

/** Returns the field that all values of `facet` belong to, if there is one. */
export function getFacetField(context: QueryContext, filter: ChangeFilter, facet: Facet): Field | undefined {
  if (facet === "department" || facet === "location") return context.roles[facet];
  return facet === "old" || facet === "new" ? findOnlyField(context, filter) : undefined;
}

/** The selected values come first, even if they match nothing, so that they can be deselected. */
export async function listFacetValues(
  context: QueryContext,
  filter: ChangeFilter,
  facet: Facet,
  text = "",
): Promise<FacetValue[]> {
  const selectedValues = [...new Set<string>(filter[facet])];
  const counts = await countChangesByFacet(context, filter, facet, selectedValues, text);
  return [
    ...selectedValues.map((value) => counts.find((count) => count.value === value) ?? { value, changes: 0 }),
    ...counts.filter(({ value }) => !selectedValues.includes(value)),
  ].slice(0, MAX_FACET_VALUES);
}

async function countChangesByFacet(
  context: QueryContext,
  filter: ChangeFilter,
  facet: Facet,
  selectedValues: string[],
  text: string,
): Promise<FacetValue[]> {
  const otherFilters = { ...filter, [facet]: [] };
  if (facet === "field") {
    const matchesText = (name: string): boolean =>
      normalizeSearchText(name).includes(normalizeSearchText(text));
    return (await countChangesByField(context, otherFilters)).flatMap(({ field: id, changes }) => {
      const field = context.getField(id);
      const isListed =
        selectedValues.includes(field.name) || [field.name, getFieldLabel(field)].some(matchesText);
      return isListed ? { value: field.name, changes } : [];
    });
  }
  const params = {
    ...(await buildChangeFilterParams(context, otherFilters)),
    selectedValues,
    limit: MAX_FACET_VALUES,
  };
  if (facet === "run") return context.select(withCountSource(context, byRun, params), params);
  const dimension = facet === "department" || facet === "location" ? facet : undefined;
  params.dimension = dimension ?? params.dimension;
  const column = facet === "old" || facet === "new" ? (`${facet}_value` as const) : facet;
  const field = getFacetField(context, filter, facet);
  return context.select(withCountSource(context, byValue, params, column), {
    ...params,
    ...buildValueSearchParams(text, field),
    ...buildMappingParams(await getSpellingMapping(context, field)),
    column,
  });
}
