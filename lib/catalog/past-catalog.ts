import type { Catalog } from "./catalog.ts";
import { tightenField } from "./classification.ts";
import { type CatalogState, listActiveLayouts } from "./fields.ts";
import { reassignMergeTargets } from "./revert-import.ts";

/**
 * Returns the catalog with which to read the imports of `past`. Undoing an import lifts the policies that its values
 * caused, but `past` still has those values, so the policies of every import that `current` lacks are applied again.
 */
export function buildPastCatalog(past: CatalogState, current: CatalogState): Catalog {
  const loadedLayouts = new Set(listActiveLayouts(current));
  const removedLayouts = listActiveLayouts(past).filter((layout) => !loadedLayouts.has(layout));
  const fields = reassignMergeTargets(past).map((field) =>
    removedLayouts.flatMap(({ detected }) => detected?.[field.id] ?? []).reduce(tightenField, field),
  );
  return { ...past.catalog, fields };
}
