/** What a viewer may read of a collection's fields and snapshots. */
import { canReadField, type Viewer } from "#lib/auth/viewer.ts";
import type { Field } from "#lib/catalog/catalog.ts";
import { SINGLE_ROLES } from "#lib/catalog/field-roles.ts";
import { getCurrentFields } from "#lib/catalog/fields.ts";
import { canReadRole } from "#lib/catalog/role-successions.ts";
import { NO_FIELD } from "#lib/model/params.ts";
import type { CollectionState, Model } from "#lib/storage/state.ts";
import { toLocalTime } from "#lib/time.ts";

export interface VisibleSnapshot {
  /** The local time. */
  at: number;
  utcAt: number;
  run: number;
  /** The ids of the visible fields that it reported. */
  fields: ReadonlySet<number> | "all";
}

export function listVisibleFields(viewer: Viewer, state: CollectionState, { plan }: Model): Field[] {
  const hidden = new Set(
    state.catalog.fields.filter((field) => !canReadField(viewer, field)).map(({ id }) => id),
  );
  // Until the next rebuild, a merge target still holds the values of the fields that were merged into it.
  for (const [index, id] of plan.mergeFrom.entries())
    if (hidden.has(id)) hidden.add(plan.mergeInto[index] as number);
  return getCurrentFields(state).filter(({ id }) => !hidden.has(id) && !plan.mergeFrom.includes(id));
}

export function listVisibleSnapshots(
  { catalog, snapshots }: CollectionState,
  { plan, timeZone }: Model,
  visibleFields: ReadonlyMap<number, Field>,
): VisibleSnapshot[] {
  const resolveMerge = (id: number): number => plan.mergeInto[plan.mergeFrom.indexOf(id)] ?? id;
  const layouts = catalog.layouts.map(({ open, fields }) =>
    open ? ("all" as const) : new Set(fields.map(resolveMerge).filter((id) => visibleFields.has(id))),
  );
  return snapshots.map(({ at, run, layout }) => ({
    at: toLocalTime(at, timeZone),
    utcAt: at,
    run,
    fields: layouts[layout] ?? new Set(),
  }));
}

export const EMPLOYMENT_ROLES = [
  "status",
  "secondaryStatus",
  "active",
  "hireDate",
  "rehireDate",
  "terminationDate",
];

/** Returns the parameters with which `sql/context` hides fields, and the columns that are derived from them. */
export function buildAccessParams({ roles }: Model, visibleFields: ReadonlyMap<number, Field>) {
  const { name, searched, single } = roles;
  const canRead = (...ids: (number | undefined)[]): boolean =>
    ids.every((id) => id === undefined || canReadRole(roles, id, visibleFields));
  return {
    visibleFields: [...visibleFields.keys()],
    searchedFields: searched.filter((id) => canRead(id)),
    nameFields: [...name.filter((id) => canRead(id)), NO_FIELD, NO_FIELD, NO_FIELD].slice(0, 3),
    emailField: single.email !== undefined && canRead(single.email) ? single.email : NO_FIELD,
    canReadName: canRead(...name, single.fullName, single.email),
    canReadSearchFields: canRead(...searched),
    canReadEmployment: canRead(...EMPLOYMENT_ROLES.map((role) => single[role])),
    ...Object.fromEntries(
      SINGLE_ROLES.map((role) => [`canRead${role[0]?.toUpperCase()}${role.slice(1)}`, canRead(single[role])]),
    ),
  };
}
