/** Converts row scopes between the form that admins enter and the stored form. */
import { z } from "zod";
import { createSubjectHasher } from "#lib/audit/subjects.ts";
import { FieldtrailError } from "#lib/errors.ts";
import { findCollection, listCollections } from "#lib/sources/registry.ts";
import { findEntityKeys, getEntityIds } from "#lib/storage/entities.ts";
import { chunkEntityKeys } from "#lib/storage/scope.ts";
import type { StorageServices } from "#lib/storage/services.ts";
import type { RowScope } from "./grants.ts";

/** Without `field`, `value` is the id of the manager at the top of a reporting line. */
export const scopeInputSchema = z.object({
  collection: z.string(),
  field: z.string().optional(),
  value: z.string(),
});
export type ScopeInput = z.infer<typeof scopeInputSchema>;

type ManagerScope = Extract<RowScope, { manager: unknown }>;

export function resolveScopes(services: StorageServices, inputs: readonly ScopeInput[]): Promise<RowScope[]> {
  return Promise.all(
    inputs.map(async ({ collection: enteredName, field, value: enteredValue }) => {
      const { id, name: collection } = findCollection(listCollections(services), enteredName);
      const value = enteredValue.trim();
      if (field !== undefined) return { collection, field: field.trim(), value };
      const stored = services.getCollection(id);
      const key = (
        await findEntityKeys(services.db.interactive, stored.getScope(await stored.getState()), [value])
      ).get(value);
      if (!key)
        throw new FieldtrailError(
          "not-found",
          `${collection} has no manager with that id. Give their id, not their name.`,
        );
      return { collection, manager: { key, idHash: createSubjectHasher(services, collection)(value) } };
    }),
  );
}

/** Returns undefined if the manager was erased or the source was removed, after which the key may be another entity's. */
export async function findManagerId(
  services: StorageServices,
  { collection, manager }: ManagerScope,
): Promise<string | undefined> {
  const record = listCollections(services).find(({ name }) => name === collection);
  const [range] = chunkEntityKeys([manager.key]);
  if (!record || !range) return undefined;
  const stored = services.getCollection(record.id);
  const id = (
    await getEntityIds(services.db.interactive, stored.getScope(await stored.getState()), range)
  ).get(manager.key);
  return id !== undefined && createSubjectHasher(services, collection)(id) === manager.idHash
    ? id
    : undefined;
}

/** The id of a manager who no longer exists is empty. */
export function toScopeInputs(services: StorageServices, scopes: readonly RowScope[]): Promise<ScopeInput[]> {
  return Promise.all(
    scopes.map(async (scope) =>
      "field" in scope
        ? scope
        : { collection: scope.collection, value: (await findManagerId(services, scope)) ?? "" },
    ),
  );
}

/** Returns the argument of `--scope` or `--reports-to`. */
export function formatScopeInput({ collection, field, value }: ScopeInput): string {
  return `${collection}:${field === undefined ? "" : `${field}=`}${value}`;
}
