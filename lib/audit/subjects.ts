/** Entity ids are short and guessable, so they are hashed with a key that is not stored in the database. */
import { createHmac, hkdfSync } from "node:crypto";
import type { StorageServices } from "#lib/storage/services.ts";

/**
 * Returns the id hash function for `collection`. The hash of the empty id, which no entity has, identifies
 * the key.
 */
export function createSubjectHasher(
  services: Pick<StorageServices, "secretKey">,
  collection: string,
): (id: string) => string {
  const key = Buffer.from(hkdfSync("sha256", services.secretKey.get(), collection, "subjects", 32));
  return (id) => createHmac("sha256", key).update(id).digest("base64url").slice(0, 22);
}
