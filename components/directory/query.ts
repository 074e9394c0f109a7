import { createLoader } from "nuqs/server";
import { parseSort } from "#components/ui/url-params.ts";
import type { Field } from "#lib/catalog/catalog.ts";
import type { EntityFilter } from "#lib/queries/entities/entity-filter.ts";
import { getDefaultColumns } from "#lib/queries/entities/get-default-columns.ts";
import {
  getMilestones,
  listAvailableMilestones,
  type Milestone,
  type Milestones,
} from "#lib/queries/entities/get-milestones.ts";
import { type EntityRow, listEntities } from "#lib/queries/entities/list-entities.ts";
import { resolveAsOf } from "#lib/queries/inputs.ts";
import type { Listing } from "#lib/queries/listing.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import { mergeConditions, parseConditions } from "./conditions.ts";
import { type DirectoryParams, directoryParams, MAX_COLUMN_COUNT, parseFilterKey } from "./params.ts";

export const loadDirectoryParams = createLoader(directoryParams);

export interface DirectoryQuery extends EntityFilter {
  columns: Field[];
  milestones: Milestone[];
  sort: { by: "name" | "id" | Milestone | { field: string }; desc: boolean };
}

/** Returns the `is` filters. Those on unknown fields and on fields that the viewer may not read are dropped alike. */
export function listValueFilters(
  { fields }: QueryContext,
  params: DirectoryParams,
): { field: Field; value: string }[] {
  return [...new Set(params.is)]
    .map(parseFilterKey)
    .flatMap(({ id, value }) => fields.filter((field) => field.id === id).map((field) => ({ field, value })));
}

export function buildEntityFilter(context: QueryContext, params: DirectoryParams): EntityFilter {
  return {
    asOf: params.on,
    population: params.who === "everyone" || params.who === "leavers" ? "all" : params.who,
    leaversOnly: params.who === "leavers",
    conditions: mergeConditions(parseConditions(context, params.where)),
    text: params.q.slice(0, 200),
    filters: listValueFilters(context, params).map(({ field, value }) => ({ field: field.name, value })),
  };
}

export async function buildDirectoryQuery(
  context: QueryContext,
  params: DirectoryParams,
): Promise<DirectoryQuery> {
  const columnFields = params.columns?.flatMap((id) => context.fields.filter((field) => field.id === id)) ?? [
    ...(await getDefaultColumns(context)),
    ...parseConditions(context, params.where).map(({ field }) => field),
  ];
  const columns = [...new Set(columnFields)].slice(0, MAX_COLUMN_COUNT);
  const { id, desc } = parseSort(params.sort);
  const sortField = columns.find((field) => String(field.id) === id);
  const milestones = listAvailableMilestones(context).filter((milestone) =>
    params.computed.includes(milestone),
  );
  const by =
    [...(["name", "id"] as const), ...milestones].find((key) => key === id) ??
    (sortField && { field: sortField.name });
  return {
    ...buildEntityFilter(context, params),
    columns,
    milestones,
    sort: by ? { by, desc } : { by: "name", desc: false },
  };
}

export function listDirectory(
  context: QueryContext,
  { columns, milestones: _milestones, ...input }: DirectoryQuery,
): Listing<EntityRow> {
  return listEntities(context, { ...input, fields: columns.map(({ name }) => name) });
}

export type DirectoryRow = EntityRow & { milestones?: Milestones };

export async function addMilestones(
  context: QueryContext,
  query: DirectoryQuery,
  rows: readonly EntityRow[],
): Promise<DirectoryRow[]> {
  const milestones = await getMilestones(
    context,
    rows.map(({ key }) => key),
    resolveAsOf(context, query.asOf),
    query.milestones,
  );
  return rows.map((row) => ({ ...row, milestones: milestones.get(row.key) }));
}

export function findGroupField({ fields }: QueryContext, { group }: DirectoryParams): Field | undefined {
  return fields.find(({ id }) => id === group);
}

/** Returns whether `params` refer to a field that is unknown or hidden from the viewer. */
export function hasDroppedField(
  context: QueryContext,
  { is, where, columns, group, computed }: DirectoryParams,
): boolean {
  const ids = [
    ...[...is, ...where].map((key) => parseFilterKey(key).id),
    ...(columns ?? []),
    ...(group === null ? [] : [group]),
  ];
  const availableMilestones = listAvailableMilestones(context);
  return (
    ids.some((id) => !context.fields.some((field) => field.id === id)) ||
    computed.some((milestone) => !availableMilestones.includes(milestone))
  );
}
