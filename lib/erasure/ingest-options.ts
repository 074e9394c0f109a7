import { LRUCache } from "lru-cache";
import { createSubjectHasher } from "#lib/audit/subjects.ts";
import type { Field } from "#lib/catalog/catalog.ts";
import { resolveRoleIds } from "#lib/catalog/field-roles.ts";
import type { IngestOptions } from "#lib/ingest/session.ts";
import { resolveCollectionRoles } from "#lib/model/staleness.ts";
import type { QueryServices } from "#lib/queries/services.ts";
import type { Collection } from "#lib/storage/collection.ts";
import { ERASED_VALUE, isReferenceField, parseStoredReference } from "./aliases.ts";
import { streamAliases } from "./entity-aliases.ts";
import { finishErasureJob, waitForErasure } from "./jobs.ts";
import { listTombstones, loadTombstoneMatcher, updateTombstones } from "./tombstones.ts";

/**
 * Stops masking the erased aliases that an entity of the latest ingestion has too, such as a new hire with the same
 * name. The manager values of that person's reports would otherwise be lost.
 */
async function releaseReusedAliases(
  services: QueryServices,
  collection: Collection,
  name: string,
): Promise<void> {
  const erasedAliases = new Set(listTombstones(services, name).flatMap(({ aliases }) => aliases));
  const state = await collection.getState();
  if (erasedAliases.size === 0 || state.captured === 0) return;
  const roles = resolveCollectionRoles(collection, state);
  const source = { db: services.db, collection: collection.id, roles, fields: state.catalog.fields };
  const hash = createSubjectHasher(services, name);
  const reusedAliases = new Set<string>();
  for await (const entities of streamAliases(source, { commit: state.captured })) {
    const hashes = new Set(entities.flatMap(({ aliases }) => aliases.map(hash)));
    for (const alias of hashes.intersection(erasedAliases)) reusedAliases.add(alias);
  }
  if (reusedAliases.size === 0) return;
  await updateTombstones(services, name, (tombstones) =>
    tombstones.map((tombstone) => ({
      ...tombstone,
      aliases: tombstone.aliases.filter((alias) => !reusedAliases.has(alias)),
    })),
  );
}

/**
 * Returns the ingestion options that keep erased people out. Call before taking the write lock. A preview of a new
 * source has no `id`, but an earlier source with the same `name` may have left tombstones.
 */
export async function getIngestOptions(
  services: QueryServices,
  { id, name }: { id?: number; name: string },
): Promise<Required<Pick<IngestOptions, "isErased">> & Pick<IngestOptions, "maskReference" | "maskKey">> {
  if (id !== undefined) await finishErasureJob(services, id);
  const assertNoErasure = id === undefined ? undefined : await waitForErasure(services, id);
  const collection = id === undefined ? undefined : services.getCollection(id);
  if (collection) await releaseReusedAliases(services, collection, name);
  const tombstones = loadTombstoneMatcher(services, name);
  const isErased = (entityId: string): boolean => {
    assertNoErasure?.();
    return tombstones?.hasId(entityId) ?? false;
  };
  if (!tombstones) return { isErased };

  const roles = collection
    ? resolveCollectionRoles(collection, await collection.getState())
    : resolveRoleIds([], { isStaff: true });
  const createMasker = (field?: Field): ((value: string) => string) => {
    if (field && !isReferenceField(field, roles)) return (value) => value;
    const cache = new LRUCache<string, string>({
      max: 20_000,
      memoMethod: (value) =>
        parseStoredReference(value, field).some(tombstones.hasAlias) ? ERASED_VALUE : value,
    });
    return (value) => cache.memo(value);
  };
  const maskers = new Map<number | undefined, (value: string) => string>();
  return {
    isErased,
    maskKey: tombstones.maskKey,
    maskReference: (value, field) => maskers.getOrInsertComputed(field?.id, () => createMasker(field))(value),
  };
}
