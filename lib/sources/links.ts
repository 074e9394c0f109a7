/** A link says how the records of two collections correspond. It stores field ids only. */
import { z } from "zod";
import type { DocumentKind } from "#lib/storage/metadata-store.ts";
import type { StorageServices } from "#lib/storage/services.ts";

export const linkSideSchema = z.object({
  /** The field that identifies a person in both collections. 0 is the record's id. */
  keyField: z.int(),
  /** A field that says whether an account is enabled. With 0, employment alone decides. */
  enabledField: z.int(),
  /** Each is compared with the other side's field at the same index. */
  comparedFields: z.array(z.int()),
});

const storedSideSchema = linkSideSchema.extend({ collectionId: z.int() });
export type LinkSide = z.infer<typeof storedSideSchema>;

/** The sides are in the order in which the link was saved. */
export const linkDocuments: DocumentKind<[LinkSide, LinkSide]> = {
  name: "link",
  schema: z.tuple([storedSideSchema, storedSideSchema]),
};

/** Two collections have at most one link. */
export function getLinkKey(collectionId: number, otherCollectionId: number): string {
  return [collectionId, otherCollectionId].sort().join("/");
}

/** A link as seen from one of its collections. */
export interface Link {
  own: LinkSide;
  other: LinkSide;
}

export function listLinks({ metadata }: Pick<StorageServices, "metadata">, collectionId: number): Link[] {
  return metadata.list(linkDocuments).flatMap(([first, second]) => {
    if (first.collectionId === collectionId) return { own: first, other: second };
    return second.collectionId === collectionId ? { own: second, other: first } : [];
  });
}

export async function deleteLinks(
  services: Pick<StorageServices, "metadata">,
  collectionId: number,
): Promise<void> {
  for (const { other } of listLinks(services, collectionId))
    await services.metadata.delete(linkDocuments, getLinkKey(collectionId, other.collectionId));
}
