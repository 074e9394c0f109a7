/** A separate field can hold the currency or the pay period of an amount. If it changes, the difference has no meaning. */
import { z } from "zod";
import type { Field } from "#lib/catalog/catalog.ts";
import { getSuccessorId, listRoleColumns } from "#lib/catalog/role-successions.ts";
import { defineQuery } from "#lib/clickhouse/query.ts";
import type { QueryContext } from "./query-context.ts";

const query = defineQuery("queries/list-unit-changes", {
  params: z.object({ unitFields: z.array(z.int()) }),
  row: z.object({ entity: z.int(), field: z.int(), local_at: z.int() }),
});
type UnitChange = z.infer<typeof query.row>;

/** Returns the roles that hold the unit of `field`. A bonus has the currency of the pay, but not its period. */
export function listUnitRoles({ roles }: QueryContext, field: Field): ("currency" | "payPeriod")[] {
  if (getSuccessorId(roles, field.id) === roles.pay?.id) return ["currency", "payPeriod"];
  const isAmount = field.type === "money" || (field.sensitivity === "pay" && field.type !== "percent");
  return isAmount ? ["currency"] : [];
}

/** Returns the ids of all readable columns that have held the unit of `field`. */
export function listUnitFieldIds(context: QueryContext, field: Field): number[] {
  const { roles } = context;
  return listUnitRoles(context, field).flatMap((role) =>
    roles[role] ? listRoleColumns(roles, roles[role].id) : [],
  );
}

/** Whether the viewer may not read the unit of `field`, so that its amounts are not comparable. */
export function hasHiddenUnit(context: QueryContext, field: Field): boolean {
  return listUnitRoles(context, field).some((role) => context.hiddenRoles.includes(role));
}

/** Whether the unit of `field` changes between the inclusive local times `since` and `until`, or may have. */
type UnitChangeTest = (entity: number, field: Field | undefined, since: number, until?: number) => boolean;

/** An export tests many batches through one context. */
const changesByContext = new WeakMap<QueryContext, Promise<Map<number, UnitChange[]>>>();

/** Returns a test that is valid for `changedFields`. It reads nothing unless one of them has a unit. */
export async function loadUnitChanges(
  context: QueryContext,
  changedFields: readonly (Field | undefined)[],
): Promise<UnitChangeTest> {
  const hasUnit = changedFields.some((field) => field && listUnitFieldIds(context, field).length > 0);
  const changesByEntity = hasUnit
    ? await changesByContext.getOrInsertComputed(context, async () => {
        const unitFields = [...new Set(context.fields.flatMap((field) => listUnitFieldIds(context, field)))];
        return Map.groupBy(await context.select(query, { unitFields }), ({ entity }) => entity);
      })
    : undefined;
  return (entity, field, since, until = since) =>
    field !== undefined &&
    (hasHiddenUnit(context, field) ||
      (changesByEntity?.get(entity) ?? []).some(
        (row) =>
          row.local_at >= since &&
          row.local_at <= until &&
          listUnitFieldIds(context, field).includes(row.field),
      ));
}
