import type { Field } from "#lib/catalog/catalog.ts";
import { SINGLE_ROLES } from "#lib/catalog/field-roles.ts";
import { reportsField } from "../change-time-range.ts";
import { listGroupColumns } from "../events/group-mapping.ts";
import type { QueryContext } from "../query-context.ts";

/**
 * Finds those of `fields` that the source has dropped by the local time `asOf`. Each maps to the time of its last snapshot.
 * Files can alternate between layouts, so more of the latest snapshots must lack a field than in any earlier gap.
 */
export function findStaleFields(
  context: QueryContext,
  fields: readonly Field[],
  asOf = Infinity,
): Map<Field, number> {
  const snapshots = context.snapshots.filter(({ at }) => at <= asOf);
  return new Map(
    fields.flatMap((field) => {
      const columns = listGroupColumns(context, field);
      const indexes = snapshots.flatMap((snapshot, index) =>
        columns.some((id) => reportsField(snapshot, id)) ? index : [],
      );
      const gapLengths = indexes.map((index, order) => (indexes[order + 1] ?? snapshots.length) - index - 1);
      const lastLength = gapLengths.pop() ?? 0;
      const last = snapshots.at(-1 - lastLength);
      return last && lastLength > 0 && gapLengths.every((length) => length < lastLength)
        ? [[field, last.at]]
        : [];
    }),
  );
}

/** Lists the role fields that the latest snapshot no longer has, and that no other column replaces. Their events go unnoticed. */
export function listStaleRoleFields(context: QueryContext): Field[] {
  const fields = [...SINGLE_ROLES, "secondaryStatus" as const].flatMap((role) => context.roles[role] ?? []);
  return [...findStaleFields(context, fields).keys()];
}
