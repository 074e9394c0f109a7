/** The groups of events, the bridge and statistics. A renamed or merged department counts as its successor. */

import { z } from "zod";
import type { Field } from "#lib/catalog/catalog.ts";
import { areEquivalentValues } from "#lib/catalog/equivalence.ts";
import { normalizeFieldName } from "#lib/catalog/role-names.ts";
import { findRenamedId, listRoleColumns } from "#lib/catalog/role-successions.ts";
import { NO_FIELD } from "#lib/model/params.ts";
import { DAY_MS } from "#lib/time.ts";
import { findFieldByName } from "../inputs.ts";
import type { QueryContext } from "../query-context.ts";
import { buildMappingParams, getSpellingMapping, mappingParams } from "../spellings.ts";

/** Returns the field named `by`, or the new name of its column, or else the department. */
export function resolveGroupField(context: QueryContext, by?: string | null): Field | undefined {
  const field = by ? findFieldByName(context, by) : undefined;
  if (!field) return context.roles.department;
  const successor = context.fields.find(({ id }) => id === findRenamedId(context.roles, field.id));
  return successor && context.findRoleColumn(successor) ? successor : field;
}

/** Resolves a page's `by` and `group` parameters. `group` is dropped if `by` is unknown or hidden from the viewer. */
export function resolveGroup(
  context: QueryContext,
  { by, group }: { by: string | null; group: string | null },
): { groupField?: Field; group?: string } {
  const groupField = resolveGroupField(context, by);
  const hasGroup =
    groupField && group !== null && (by === null || findFieldByName(context, by) !== undefined);
  return { groupField, group: hasGroup ? group : undefined };
}

/** Only the groups of a role column continue across a rename. */
export function listGroupColumns(context: QueryContext, field: Field): number[] {
  return context.findRoleColumn(field) ? listRoleColumns(context.roles, field.id) : [field.id];
}

/** Returns the final successor of each key. A department in a cycle of mappings keeps its own name. */
export function resolveSuccessors(mappings: readonly { from: string; to: string }[]): Map<string, string> {
  const successors = new Map(mappings.map(({ from, to }) => [from, to]));
  const resolveName = (name: string): string => {
    const visited = new Set<string>();
    let current = name;
    while (successors.has(current) && !visited.has(current)) {
      visited.add(current);
      current = successors.get(current) as string;
    }
    return current;
  };
  return new Map(mappings.map(({ from }) => [from, resolveName(from)]));
}

function listDepartmentMappings(
  { collection, roles }: QueryContext,
  field?: Field,
): { from: string; to: string }[] {
  return field && field === roles.department ? (collection.display?.departmentMappings ?? []) : [];
}

/** Returns the values of `field` that count as `group`, except for their other spellings. */
export function listGroupValues(context: QueryContext, field: Field, group: string): string[] {
  const successors = resolveSuccessors(listDepartmentMappings(context, field));
  return [
    group,
    ...[...successors].flatMap(([from, to]) => (areEquivalentValues(field.type, to, group) ? from : [])),
  ];
}

/** Matches the end of "Sales (Ada Okafor)" and "Sales (Ada Okafor (Inherited))". ClickHouse runs it too. */
const MANAGER_SUFFIX = / \([^() ]+ ([^()]|\([^()]*\))+\)$/;

/** Whether the values of `field` can end with the name of a manager, which is not part of their group. */
export function includesManager(field?: Field): boolean {
  return /sup(ervisory)?org/.test(normalizeFieldName(field?.name ?? ""));
}

function omitManager(value: string, field?: Field): string {
  return includesManager(field) ? value.replace(MANAGER_SUFFIX, "") : value;
}

/** Returns the group of each value of `field` that has another name or a more frequent spelling. */
async function getGroupMapping(context: QueryContext, field?: Field): Promise<Map<string, string>> {
  const spellings = await getSpellingMapping(context, field);
  const respell = (value: string): string => omitManager(spellings.get(value) ?? value, field);
  const mappings = [
    ...spellings.keys().map((from) => ({ from: omitManager(from, field), to: respell(from) })),
    ...listDepartmentMappings(context, field).map(({ from, to }) => ({
      from: respell(from),
      to: respell(to),
    })),
  ];
  return resolveSuccessors(mappings.filter(({ from, to }) => from !== to));
}

export const groupParams = mappingParams.extend({
  groups: z.array(z.string()),
  managerSuffix: z.string(),
  groupRole: z.string(),
  oldGroupRole: z.string(),
  hasRoleGroups: z.boolean(),
  groupField: z.int(),
  /** The columns of the group field, and the `from` and `until` of each `ColumnGap` that can affect the range. */
  gapFields: z.array(z.int()),
  gapStarts: z.array(z.int()),
  gapEnds: z.array(z.int()),
});

/** Statements read a role field from assignments (`groupRole`), and any other field from changes (`groupField`). */
export async function buildGroupParams(
  context: QueryContext,
  field: Field | undefined,
  groups: readonly string[],
  since: number,
): Promise<z.infer<typeof groupParams>> {
  const role = field && context.findRoleColumn(field);
  const mapping = await getGroupMapping(context, field);
  const gapFields = field ? listGroupColumns(context, field) : [];
  const gaps = context.listColumnGaps(gapFields).filter((gap) => gap.until + DAY_MS >= since);
  return {
    gapFields,
    gapStarts: gaps.map((gap) => gap.from),
    gapEnds: gaps.map((gap) => gap.until),
    groups: groups.map((group) => omitManager(group, field)).map((group) => mapping.get(group) ?? group),
    managerSuffix: includesManager(field) ? MANAGER_SUFFIX.source : "",
    groupRole: role ?? "",
    oldGroupRole: `old_${role}`,
    hasRoleGroups: !field || role !== undefined,
    groupField: field && !role ? field.id : NO_FIELD,
    ...buildMappingParams(mapping),
  };
}
