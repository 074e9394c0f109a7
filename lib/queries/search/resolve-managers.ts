import { matchManagerIds, matchManagerTerms } from "../match-managers.ts";
import type { QueryContext } from "../query-context.ts";

/** One entity, or "ambiguous" if several match. A manager outside the row scope has no `id`. */
export type Manager = { id?: string; name: string } | "ambiguous";

/** Resolves `values` of the manager field. Each can be an id, a number, an email or a name. */
export async function resolveManagers(
  context: QueryContext,
  values: readonly string[],
): Promise<Map<string, Manager>> {
  const managers = new Map<string, Manager>();
  for (const match of [matchManagerIds, matchManagerTerms]) {
    const unresolvedValues = [...new Set(values).difference(managers)];
    // An id or number on a visible record stands for a name, which the viewer may read even outside their scope.
    const codes = unresolvedValues.filter((value) => !/\s/.test(value));
    const [matches, unscopedMatches = []] = await Promise.all([
      match(context, unresolvedValues),
      context.unscoped && match(context.unscoped, codes),
    ]);
    for (const { manager, candidates, name } of unscopedMatches)
      if (candidates.length === 1) managers.set(manager, { name });
    for (const { manager, candidates, id, name } of matches)
      managers.set(manager, candidates.length > 1 ? "ambiguous" : { id, name });
  }
  return managers;
}
