/** The filters of the directory, and their parameters for sql/filters/entities.sql. */

import { z } from "zod";
import type { Field } from "#lib/catalog/catalog.ts";
import { ROLE_COLUMNS, type RoleColumn } from "#lib/catalog/field-roles.ts";
import { type SqlFile, withIncludes } from "#lib/clickhouse/query.ts";
import { NO_FIELD } from "#lib/model/params.ts";
import { listGroupMembers } from "../events/list-group-members.ts";
import { findFieldByName, resolveAsOf, timeInput } from "../inputs.ts";
import type { QueryContext } from "../query-context.ts";
import { buildSearchParams, searchParams } from "../search/search-params.ts";
import { addSpellings } from "../spellings.ts";
import type { Milestone } from "./get-milestones.ts";
import { buildConditionParams, conditionParams, conditionSchema } from "./history-conditions.ts";

/** `employed` follows the status and employment dates. `all` adds the entities that are no longer listed. */
export const POPULATIONS = ["employed", "listed", "all"] as const;
export type Population = (typeof POPULATIONS)[number];

export const entityFilterSchema = z.object({
  asOf: timeInput,
  population: z.enum(POPULATIONS).optional().describe("The default is listed."),
  entityId: z.array(z.string()).optional(),
  text: z
    .string()
    .max(200)
    .optional()
    .describe("Words in a current or former name, an email, a number or the id."),
  filters: z
    .array(z.object({ field: z.string(), value: z.string() }))
    .optional()
    .describe("An entity matches if each named field has one of its listed values."),
  conditions: z
    .array(conditionSchema)
    .optional()
    .describe("Conditions on history and ranges. All must match."),
  leaversOnly: z
    .boolean()
    .optional()
    .describe("Only those who were employed earlier. Use it with the population all."),
});
export type EntityFilter = z.infer<typeof entityFilterSchema>;

const texts = z.array(z.string());
export const entityFilterParams = searchParams.extend({
  asOf: z.int(),
  population: z.enum(POPULATIONS),
  entityIds: texts,
  titles: texts,
  departments: texts,
  locations: texts,
  managers: texts,
  statuses: texts,
  filterFields: z.array(z.int()),
  filterValues: texts,
  requiredFieldCount: z.int(),
  ...conditionParams.shape,
  leaversOnly: z.boolean(),
});

/** Returns one element per filter and spelling of its value. */
async function resolveFilters(
  context: QueryContext,
  { filters = [] }: EntityFilter,
): Promise<{ id: number; column?: RoleColumn; value: string }[]> {
  const resolved = filters.map(async ({ field: name, value }) => {
    const field = findFieldByName(context, name);
    const [id, column] = [field?.id ?? NO_FIELD, field && context.findRoleColumn(field)];
    return (await addSpellings(context, field, [value])).map((spelling) => ({ id, column, value: spelling }));
  });
  return (await Promise.all(resolved)).flat();
}

/** Returns the ids that `entityId` and the `counts_as` conditions allow. An empty result allows all. */
async function resolveIds(
  context: QueryContext,
  { entityId = [], conditions = [], asOf }: EntityFilter,
): Promise<string[]> {
  let ids = entityId;
  for (const { field: name, group } of conditions.filter((other) => other.operator === "counts_as")) {
    const field = findFieldByName(context, name);
    const members = new Set(
      field && (await listGroupMembers(context, field, group, resolveAsOf(context, asOf))),
    );
    // No entity has the empty id, which keeps the result from being empty.
    ids = ["", ...(ids.length > 0 ? members.intersection(new Set(ids)) : members)];
  }
  return ids;
}

export async function buildEntityFilterParams(
  context: QueryContext,
  filter: EntityFilter,
): Promise<z.infer<typeof entityFilterParams>> {
  const filters = await resolveFilters(context, filter);
  const listValues = (column: RoleColumn): string[] =>
    filters.filter((other) => other.column === column).map(({ value }) => value);
  const otherFilters = filters.filter(({ column }) => !column);
  const fieldsAcceptingEmpty = new Set(otherFilters.filter(({ value }) => value === "").map(({ id }) => id));
  return {
    ...buildSearchParams(filter.text ?? ""),
    ...(await buildConditionParams(
      context,
      filter.conditions?.filter((other) => other.operator !== "counts_as"),
    )),
    leaversOnly: filter.leaversOnly ?? false,
    asOf: resolveAsOf(context, filter.asOf),
    population: filter.population ?? "listed",
    entityIds: await resolveIds(context, filter),
    titles: listValues("title"),
    departments: listValues("department"),
    locations: listValues("location"),
    managers: listValues("manager"),
    statuses: listValues("status"),
    filterFields: otherFilters.map(({ id }) => id),
    filterValues: otherFilters.map(({ value }) => value),
    requiredFieldCount: new Set(otherFilters.map(({ id }) => id)).difference(fieldsAcceptingEmpty).size,
  };
}

export const valueSourceParams = z.object({
  column: z.enum([...ROLE_COLUMNS, "entity_id"]),
  valueField: z.int(),
});

/** Resolves the `{{values}}` of a statement, which gives each assignment a `value` to sort or group by. */
export function withValueSource<S extends SqlFile>(
  context: QueryContext,
  statement: S,
  source: Field | "name" | "id" | Milestone,
): [S, z.infer<typeof valueSourceParams>] {
  const field = typeof source === "string" ? undefined : source;
  const column = field && context.findRoleColumn(field);
  const isColumn = source === "id" || column;
  const variant = isColumn ? "column" : field ? "field" : source === "name" ? "name" : "milestone";
  return [
    withIncludes(statement, { values: `variants/${variant}-values` }),
    { column: column ?? "entity_id", valueField: field?.id ?? NO_FIELD },
  ];
}
