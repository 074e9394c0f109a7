/** Looks up the names and role values of entities. */
import { z } from "zod";
import { ROLE_COLUMNS } from "#lib/catalog/field-roles.ts";
import { defineQuery, MAX_TIME, uncheckedArray } from "#lib/clickhouse/query.ts";
import type { QueryContext } from "../query-context.ts";

export interface NamedEntity {
  key: number;
  id: string;
  /** Never empty: it falls back to the email, and then to the id. */
  name: string;
}

export function toNamedEntity(row: { entity: number; entity_id: string; name: string }): NamedEntity {
  return { key: row.entity, id: row.entity_id, name: row.name };
}

export interface Assignment extends NamedEntity {
  isListed: boolean;
  isEmployed: boolean;
  /** Parallel to `ROLE_COLUMNS`, or empty without `withRoles`. */
  roleValues: string[];
}

const roleValue = z.string().optional();
const query = defineQuery("queries/get-assignments", {
  params: z.object({
    entities: uncheckedArray<number>(),
    id: z.string(),
    asOf: z.int(),
    startsBy: z.int(),
    withRoles: z.boolean(),
  }),
  row: z.object({
    entity: z.int(),
    entity_id: z.string(),
    valid_from: z.int(),
    is_listed: z.boolean(),
    is_employed: z.boolean(),
    name: z.string(),
    title: roleValue,
    department: roleValue,
    location: roleValue,
    manager: roleValue,
    status: roleValue,
  }),
});

export async function selectAssignments(
  context: QueryContext,
  target: { entities: number[]; id: string },
  { asOf = context.effectiveUntil, withRoles = false } = {},
): Promise<Map<number, Assignment>> {
  const startsBy = asOf < context.effectiveUntil ? asOf : MAX_TIME;
  const rows = await context.select(query, { ...target, asOf, startsBy, withRoles });
  const assignments = new Map<number, Assignment>();
  for (const row of rows.sort((a, b) => a.valid_from - b.valid_from)) {
    if (assignments.has(row.entity)) continue;
    const hasStarted = row.valid_from <= asOf;
    assignments.set(row.entity, {
      key: row.entity,
      id: row.entity_id,
      name: row.name,
      isListed: hasStarted && row.is_listed,
      isEmployed: hasStarted && row.is_employed,
      roleValues: withRoles ? ROLE_COLUMNS.map((column) => row[column] ?? "") : [],
    });
  }
  return assignments;
}

/**
 * Returns each entity's assignment at the local time `asOf`, by key. By default it is the current one, or for a future
 * hire the first one.
 */
export async function getAssignments(
  context: QueryContext,
  keys: Iterable<number>,
  options?: { asOf?: number; withRoles?: boolean },
): Promise<Map<number, Assignment>> {
  const entities = [...new Set(keys)];
  return entities.length > 0 ? selectAssignments(context, { entities, id: "" }, options) : new Map();
}
