/** Tombstones for erased ids, which ingestion must skip. */

import { rm } from "node:fs/promises";
import { z } from "zod";
import { createSubjectHasher } from "#lib/audit/subjects.ts";
import { FieldtrailError } from "#lib/errors.ts";
import type { Collection } from "#lib/storage/collection.ts";
import type { DocumentKind } from "#lib/storage/metadata-store.ts";
import type { StorageServices } from "#lib/storage/services.ts";
import { toIdAlias } from "./aliases.ts";

/** Every property is a keyed hash. */
export const tombstoneSchema = z.object({
  /** The empty id, which identifies the secret key. */
  key: z.string(),
  /** The erased id. */
  subject: z.string(),
  /** The normalized aliases by which other entities referred to the erased one. */
  aliases: z.array(z.string()).default([]),
});
export type ErasureTombstone = z.infer<typeof tombstoneSchema>;

/** Keyed by collection name, so that tombstones survive removing a source and adding it again. */
const tombstoneDocuments: DocumentKind<ErasureTombstone[]> = {
  name: "erased",
  schema: z.array(tombstoneSchema),
};

export function listTombstones(
  services: Pick<StorageServices, "metadata">,
  collection: string,
): ErasureTombstone[] {
  return services.metadata.get(tombstoneDocuments, collection) ?? [];
}

export function updateTombstones(
  services: Pick<StorageServices, "metadata">,
  collection: string,
  change: (tombstones: ErasureTombstone[]) => ErasureTombstone[],
): Promise<void> {
  return services.metadata.update(tombstoneDocuments, collection, (tombstones = []) => change(tombstones));
}

export interface TombstoneMatcher {
  /** Also matches the other spellings of an erased id. */
  hasId(id: string): boolean;
  hasAlias(alias: string): boolean;
  /** Changes whenever the result of `hasAlias` can. */
  maskKey: string;
}

export function createTombstoneMatcher(
  hash: (text: string) => string,
  tombstones: readonly ErasureTombstone[],
): TombstoneMatcher {
  const subjects = new Set(tombstones.map(({ subject }) => subject));
  const aliases = new Set(tombstones.flatMap((tombstone) => tombstone.aliases));
  return {
    hasId: (id) => subjects.has(hash(id)) || aliases.has(hash(toIdAlias(id))),
    hasAlias: (alias) => aliases.has(hash(alias)),
    maskKey: [...aliases].join(),
  };
}

/** Returns undefined if nobody was erased. Throws if the tombstones were hashed with a different secret key. */
export function loadTombstoneMatcher(
  services: Pick<StorageServices, "metadata" | "secretKey">,
  collection: string,
): TombstoneMatcher | undefined {
  const tombstones = listTombstones(services, collection);
  if (tombstones.length === 0) return undefined;
  const hash = createSubjectHasher(services, collection);
  const currentKey = hash("");
  if (tombstones.some(({ key }) => key !== currentKey)) {
    throw new FieldtrailError(
      "input",
      `Records of ${collection} were erased under another secret key, so they would be imported again. Restore that key, or run \`readmit "${collection}" --all\`, sync, and erase them again.`,
    );
  }
  return createTombstoneMatcher(hash, tombstones);
}

/** The cache holds a hash of each erased row, and would skip rows whose stored values an erasure changes. */
export async function deleteRowHashCache({ cacheFile }: Collection): Promise<void> {
  if (cacheFile) for (const file of [cacheFile, `${cacheFile}.new`]) await rm(file, { force: true });
}
