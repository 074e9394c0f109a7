/** A manager field often holds an id or an employee number, which pages show with the manager's name. */

import type { Field } from "#lib/catalog/catalog.ts";
import { isCode } from "../match-managers.ts";
import type { QueryContext } from "../query-context.ts";
import { type Manager, resolveManagers } from "./resolve-managers.ts";
import { findMatches } from "./search-entities.ts";

const MAX_MATCHING_MANAGERS = 40;

/** Returns `Ada Lovelace (1042)`, or undefined unless `value` is a code that identifies a named manager. */
export function formatManagerLabel(value: string, manager: Manager | undefined): string | undefined {
  const isNamed = typeof manager === "object" && manager.name !== value;
  return isNamed && isCode(value) ? `${manager.name} (${value})` : undefined;
}

/**
 * Returns the manager field with labels for the codes among `values`. Any other `field` is returned unchanged.
 * `values` must come from rows that the viewer may read, because managers outside the row scope are named too.
 */
export async function addManagerLabels(
  context: QueryContext,
  field: Field,
  values: readonly string[],
): Promise<Field> {
  if (field !== context.roles.manager || field.valueLabels) return field;
  const managers = await resolveManagers(context, values.filter(isCode));
  const labels = [...managers].map(([value, manager]) => [
    value,
    formatManagerLabel(value, manager) ?? value,
  ]);
  return labels.length > 0 ? { ...field, valueLabels: Object.fromEntries(labels) } : field;
}

/** Returns `changes`, with `addManagerLabels` applied to the `field` of each. */
export async function labelManagerChanges<
  Change extends { field?: Field; oldValue: string; newValue: string },
>(context: QueryContext, changes: Change[]): Promise<Change[]> {
  const { manager } = context.roles;
  if (!manager) return changes;
  const isManagerChange = ({ field }: Change): boolean => field?.id === manager.id;
  const values = changes.filter(isManagerChange).flatMap(({ oldValue, newValue }) => [oldValue, newValue]);
  const field = await addManagerLabels(context, manager, values);
  return changes.map((change) => (isManagerChange(change) ? { ...change, field } : change));
}

/** Like `addManagerLabels`, for `values` that the user entered. It names nobody outside the row scope. */
export function addManagerFilterLabels(
  context: QueryContext,
  field: Field,
  values: readonly string[],
): Promise<Field> {
  return addManagerLabels({ ...context, unscoped: undefined }, field, values);
}

/** Like `addManagerLabels`, for the ids and numbers of the people whose name best matches `text`. */
export async function addMatchingManagerLabels(
  context: QueryContext,
  field: Field,
  text: string,
): Promise<Field> {
  if (field !== context.roles.manager) return field;
  const matches = await findMatches(context, text, MAX_MATCHING_MANAGERS);
  return addManagerLabels(
    context,
    field,
    matches.flatMap(({ entity_id, names }) => [entity_id, ...Object.values(names)]),
  );
}
