/** Compares the live model with what a collection's state and settings require. */
import { isDeepStrictEqual } from "node:util";
import { isStored } from "#lib/catalog/catalog.ts";
import { type RoleIds, resolveRoleIds } from "#lib/catalog/field-roles.ts";
import { buildModelPlan, getCurrentFields, listImportGroups } from "#lib/catalog/fields.ts";
import type { Collection } from "#lib/storage/collection.ts";
import { type CollectionState, listInheritedImports, type Model } from "#lib/storage/state.ts";

type Configured = Pick<Collection, "getSettings">;

/** Resolves the roles among all stored fields, regardless of who may read them. */
export function resolveCollectionRoles(collection: Configured, state: CollectionState): RoleIds {
  const fields = getCurrentFields(state).filter(isStored);
  return resolveRoleIds(fields, collection.getSettings(), listImportGroups(state));
}

/** Returns the inputs of the model besides its facts. A change to most of them requires a rebuild. */
export function buildModelInputs(
  collection: Configured,
  state: CollectionState,
): Pick<Model, "plan" | "roles" | "timeZone" | "fieldCount"> {
  return {
    plan: buildModelPlan(state.catalog, listInheritedImports(state)),
    roles: resolveCollectionRoles(collection, state),
    timeZone: collection.getSettings().display?.timeZone ?? "UTC",
    fieldCount: state.catalog.fields.length,
  };
}

export function requiresRebuild(collection: Configured, state: CollectionState, model: Model): boolean {
  const { plan, roles, timeZone } = buildModelInputs(collection, state);
  // Later fields have no derived rows yet, so only their merges affect the model.
  const catalog = { ...state.catalog, fields: state.catalog.fields.slice(0, model.fieldCount) };
  const { mergeFrom, mergeInto } = plan;
  // A step rewrites the entities that were merged or unmerged.
  const { mergedEntities } = model.plan;
  const expectedPlan = {
    ...buildModelPlan(catalog, listInheritedImports(state)),
    mergeFrom,
    mergeInto,
    mergedEntities,
  };
  return !isDeepStrictEqual([model.plan, model.roles, model.timeZone], [expectedPlan, roles, timeZone]);
}

/** Every request asks, and resolving the roles among 1,000 fields takes 5 ms. A state is immutable. */
const stalenessByState = new WeakMap<CollectionState, Map<string, boolean>>();

/** Whether the derived tables lack a commit, or were built under other policies or settings. */
export function isModelStale(collection: Configured, state: CollectionState): boolean {
  return stalenessByState
    .getOrInsert(state, new Map())
    .getOrInsertComputed(JSON.stringify(collection.getSettings()), () => checkStaleness(collection, state));
}

function checkStaleness(collection: Configured, state: CollectionState): boolean {
  const { model, snapshots, datedFiles, modelledImports } = state;
  if (!model) return state.captured > 0;
  const listCommits = (...imports: { commit: number }[][]): string =>
    imports
      .flat()
      .map(({ commit }) => commit)
      .join();
  return (
    model.modelled < state.captured ||
    listCommits([...snapshots], [...datedFiles]) !==
      listCommits([...modelledImports.snapshots], [...modelledImports.datedFiles]) ||
    model.plan.mergedEntities.join() !== (state.catalog.entityMerges ?? []).map(([from]) => from).join() ||
    requiresRebuild(collection, state, model)
  );
}
