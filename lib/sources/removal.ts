/**
 * Removing a source takes several statements. Its collection ids are recorded first, so that start-up can
 * finish an interrupted removal.
 */

import { rm } from "node:fs/promises";
import { z } from "zod";
import { updateDismissals } from "#lib/quality/dismissals.ts";
import type { QueryServices } from "#lib/queries/services.ts";
import { deleteReviews } from "#lib/reviews/review-log.ts";
import { dropCollection } from "#lib/storage/housekeeping.ts";
import type { DocumentKind } from "#lib/storage/metadata-store.ts";
import type { StorageServices } from "#lib/storage/services.ts";
import { purgeSavedViews } from "#lib/views/purge-views.ts";
import { deleteLinks } from "./links.ts";
import { getSource, getSourceCollections, listCollections, sourceDocuments } from "./registry.ts";
import { retainPolicies } from "./retained-policies.ts";

const removalDocuments: DocumentKind<number> = { name: "removal", schema: z.int() };

/** Must be called from a run in the source's queue, which excludes concurrent writes. */
export async function deleteSource(services: QueryServices, name: string): Promise<void> {
  const collections = getSourceCollections(getSource(services, name));
  for (const collection of collections) await retainPolicies(services, collection);
  for (const { id } of collections) await services.metadata.put(removalDocuments, `${id}`, id);
  await services.metadata.delete(sourceDocuments, name);
  for (const { id } of collections) await finishRemoval(services, id);
}

export function listUnfinishedRemovals(services: Pick<StorageServices, "metadata">): number[] {
  return services.metadata.list(removalDocuments);
}

/** Deletes a collection's rows, unless a source still references it. */
export async function finishRemoval(services: QueryServices, id: number): Promise<void> {
  if (!listCollections(services).some((collection) => collection.id === id)) {
    const { db, generations, cacheFile } = services.getCollection(id);
    await deleteReviews(services, id);
    await generations.runExclusive(() => dropCollection(db, id));
    if (cacheFile) await rm(cacheFile, { force: true });
    await deleteLinks(services, id);
    await purgeSavedViews(services, ({ collectionId }) => collectionId === id);
    await updateDismissals(services, id, () => []);
  }
  if (services.metadata.get(removalDocuments, `${id}`))
    await services.metadata.delete(removalDocuments, `${id}`);
}
