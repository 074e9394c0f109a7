import type { StorageServices } from "#lib/storage/services.ts";
import { type SavedView, savedViewDocuments } from "./saved-view.ts";

/** Deletes the views that match, and the earlier revisions of all views, whose names and filters can hold personal data. */
export async function purgeSavedViews(
  { metadata }: Pick<StorageServices, "metadata">,
  matches: (view: SavedView) => boolean,
): Promise<void> {
  for (const { id } of metadata.list(savedViewDocuments).filter(matches))
    await metadata.delete(savedViewDocuments, id);
  await metadata.deleteOldRevisions(savedViewDocuments);
}
