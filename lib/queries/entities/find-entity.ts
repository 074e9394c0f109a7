import type { QueryContext } from "../query-context.ts";
import { getAssignments, type NamedEntity, selectAssignments } from "./get-assignments.ts";

/**
 * Finds the entity with `id`, or else the one that `id` was merged into or is a variant of. Returns `undefined` if
 * there is none, or if only an undone import had the id.
 */
export async function findEntity(context: QueryContext, id: string): Promise<NamedEntity | undefined> {
  let [assignment] = (await selectAssignments(context, { entities: [], id })).values();
  if (!assignment && context.listCandidateKeys) {
    const keys = await context.listCandidateKeys(id);
    // The row scope must not redirect an id to a different person of its group.
    const holders = await getAssignments(context.unscoped ?? context, keys);
    [assignment] = (
      await getAssignments(context, keys.filter((key) => holders.has(key)).slice(0, 1))
    ).values();
  }
  return assignment && { key: assignment.key, id: assignment.id, name: assignment.name };
}

/** Replaces each of `ids` that is merged, or is a variant, with the id under which its history is listed. */
export async function resolveEntityIds(context: QueryContext, ids: string[]): Promise<string[]> {
  if (!context.listCandidateKeys) return ids;
  return Array.fromAsync(ids, async (id) => (await findEntity(context, id))?.id ?? id);
}
