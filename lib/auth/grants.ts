import { z } from "zod";

/** `other` includes health data and the fields that are pending review. */
export const RESTRICTED_CATEGORIES = ["pay", "demographics", "contact", "other"] as const;
export type RestrictedCategory = (typeof RESTRICTED_CATEGORIES)[number];

/** A manager is stored by entity key and id hash, so that no id outlives an erasure. */
export const rowScopeSchema = z.union([
  z.object({ collection: z.string(), field: z.string(), value: z.string() }),
  z.object({ collection: z.string(), manager: z.object({ key: z.int(), idHash: z.string() }) }),
]);
export type RowScope = z.infer<typeof rowScopeSchema>;

export const grantsSchema = z.object({
  role: z.enum(["admin", "analyst"]),
  sources: z.union([z.literal("all"), z.array(z.string())]),
  /** The categories of restricted fields that an analyst may read. True is all of them. */
  restricted: z.union([z.boolean(), z.array(z.enum(RESTRICTED_CATEGORIES))]),
});
export type Grants = z.infer<typeof grantsSchema>;

export function listCategories(restricted: boolean | readonly RestrictedCategory[]): RestrictedCategory[] {
  return RESTRICTED_CATEGORIES.filter((category) =>
    typeof restricted === "boolean" ? restricted : restricted.includes(category),
  );
}

/** Returns the `restricted` grant of the categories for which `isGranted` holds. */
export function buildRestrictedGrant(
  isGranted: (category: RestrictedCategory) => boolean,
): Grants["restricted"] {
  const categories = RESTRICTED_CATEGORIES.filter(isGranted);
  return categories.length === RESTRICTED_CATEGORIES.length || (categories.length > 0 && categories);
}

const hasCategory = ({ restricted }: Grants, category: RestrictedCategory): boolean =>
  listCategories(restricted).includes(category);

/** Returns everything that any of `memberships` grants. Names that are not in `sourceNames` are dropped. */
export function unionGrants(memberships: readonly Grants[], sourceNames: readonly string[]): Grants {
  if (memberships.some(({ role }) => role === "admin"))
    return { role: "admin", sources: "all", restricted: false };
  const sourceLists = memberships.map(({ sources }) => sources);
  return {
    role: "analyst",
    sources: sourceLists.includes("all")
      ? "all"
      : sourceNames.filter((name) => sourceLists.flat().includes(name)),
    restricted: buildRestrictedGrant((category) =>
      memberships.some((grants) => hasCategory(grants, category)),
    ),
  };
}

/**
 * Applies to `current` only what differs between `base` and `edited`, so that a form that was opened at `base` does
 * not revert another admin's later change.
 */
export function mergeGrants(current: Grants, base: Grants, edited: Grants): Grants {
  return {
    role: edited.role === base.role ? current.role : edited.role,
    sources: mergeSources(current.sources, base.sources, edited.sources),
    restricted: buildRestrictedGrant((category) =>
      hasCategory(hasCategory(edited, category) === hasCategory(base, category) ? current : edited, category),
    ),
  };
}

function mergeSources(
  current: Grants["sources"],
  base: Grants["sources"],
  edited: Grants["sources"],
): Grants["sources"] {
  if (edited === "all") return base === "all" ? current : edited;
  if (current === "all")
    return base !== "all" && `${base.toSorted()}` === `${edited.toSorted()}` ? current : edited;
  const wasGranted = (name: string): boolean => base === "all" || base.includes(name);
  const kept = current.filter((name) => edited.includes(name) || !wasGranted(name));
  return [...new Set([...kept, ...edited.filter((name) => !wasGranted(name))])];
}
