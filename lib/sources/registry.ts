/** The registry of sources and their collections. */

import { randomInt } from "node:crypto";
import { z } from "zod";
import { roleChoiceSchema } from "#lib/catalog/field-roles.ts";
import type { CollectionSpec } from "#lib/connectors/connector.ts";
import { FieldtrailError, formatList } from "#lib/errors.ts";
import type { DocumentKind } from "#lib/storage/metadata-store.ts";
import type { StorageServices } from "#lib/storage/services.ts";
import type { CollectionState } from "#lib/storage/state.ts";

const nounSchema = z.object({ one: z.string(), many: z.string() });

/** An admin's display settings: the field roles, the record noun and the time zone. An omitted key means the default. */
export const displayChoiceSchema = roleChoiceSchema
  .extend({
    noun: nounSchema,
    staff: z.boolean(),
    timeZone: z.string(),
    /** Departments that were renamed or merged, and their successors. */
    departmentMappings: z.array(z.object({ from: z.string(), to: z.string() })),
    /** Overrides the type that is detected from a termination reason. */
    terminationTypes: z.array(
      z.object({ reason: z.string(), type: z.enum(["voluntary", "involuntary", "unclassified"]) }),
    ),
  })
  .partial();
export type DisplayChoice = z.infer<typeof displayChoiceSchema>;

const collectionSchema = z.object({
  /** The key under which the collection's rows are stored. */
  id: z.int(),
  part: z.string(),
  noun: nounSchema,
  employment: z.object({ status: z.string(), active: z.string() }).optional(),
  display: displayChoiceSchema.optional(),
});

const scheduleSchema = z.object({
  cron: z.string(),
  timeZone: z.string(),
  /** The time at which the schedule was set. Earlier occurrences do not count as missed. */
  since: z.int(),
});

const lastSyncSchema = z
  .object({
    /** The end time of the latest sync, regardless of its status. Polls are excluded. */
    triedAt: z.int(),
    /** The end time of the latest successful sync. */
    syncedAt: z.int(),
    /** The number of syncs that tried every file, and failed only because some were invalid. */
    invalidFileSyncCount: z.int(),
    /** The error message of the latest sync. Only shown to admins. */
    failure: z.string(),
  })
  .partial();

const sourceSchema = z.object({
  name: z.string(),
  /** `files` for manual imports, otherwise a connector kind. */
  kind: z.string(),
  /** The connector's settings, parsed by the connector's schema. */
  config: z.unknown(),
  /** Encrypted; see secrets.ts. */
  secrets: z.string().optional(),
  collections: z.array(collectionSchema),
  schedule: scheduleSchema.optional(),
  lastSync: lastSyncSchema.optional(),
  createdAt: z.int(),
});
export type Source = z.infer<typeof sourceSchema>;

export interface CollectionRecord extends z.infer<typeof collectionSchema> {
  /** `NAME`, or `NAME/part`. */
  name: string;
  source: string;
  /** Whether the records are employees. The status of a deal or product does not indicate employment. */
  isStaff: boolean;
}

export const sourceDocuments: DocumentKind<Source> = { name: "source", schema: sourceSchema };

export function validateSourceName(name: string): void {
  if (/^[\p{L}\p{N}][\p{L}\p{N} ._-]{0,63}$/u.test(name) && !name.endsWith(" ")) return;
  throw new FieldtrailError(
    "input",
    "A source's name starts with a letter or digit, and has at most 64 letters, digits, spaces, dots, dashes or underscores.",
  );
}

export function listSources(services: Pick<StorageServices, "metadata">): Source[] {
  return services.metadata.list(sourceDocuments).sort((a, b) => a.name.localeCompare(b.name));
}

export function getSource(services: Pick<StorageServices, "metadata">, name: string): Source {
  const source = services.metadata.get(sourceDocuments, name);
  if (!source) throw new FieldtrailError("not-found", `There is no source "${name}". See \`source list\`.`);
  return source;
}

export function getSourceCollections(source: Source): CollectionRecord[] {
  return source.collections.map((collection) => ({
    ...collection,
    name: collection.part ? `${source.name}/${collection.part}` : source.name,
    source: source.name,
    noun: collection.display?.noun ?? collection.noun,
    isStaff: collection.display?.staff ?? collection.noun.one === "employee",
  }));
}

/**
 * Returns the time zone of a file's times that have no offset. That of the loaded dated rows takes precedence,
 * because in another the same rows would be stored again.
 */
export function getFileTimeZone({ display }: CollectionRecord, { datedFiles }: CollectionState): string {
  return (datedFiles[0] ?? display)?.timeZone ?? "UTC";
}

export function listCollections(services: Pick<StorageServices, "metadata">): CollectionRecord[] {
  return listSources(services).flatMap(getSourceCollections);
}

/** Finds a collection by name. A source name is accepted if the source has exactly one collection. */
export function findCollection(collections: readonly CollectionRecord[], name: string): CollectionRecord {
  const matches = collections.filter(({ source }) => source === name);
  const match = matches.length === 1 ? matches[0] : collections.find((other) => other.name === name);
  if (match) return match;
  const names = (matches.length > 0 ? matches : collections).map((other) => other.name);
  const hint = names.length > 0 ? ` Name one of ${formatList(names)}.` : "";
  throw new FieldtrailError("not-found", `There is no collection "${name}".${hint}`);
}

/**
 * Resolves `name` to one collection or to all collections of a source. Returns all collections if `name` is
 * undefined.
 */
export function resolveCollections(
  services: Pick<StorageServices, "metadata">,
  name: string | undefined,
): CollectionRecord[] {
  const allCollections = listCollections(services);
  if (name === undefined) return allCollections;
  const sourceCollections = allCollections.filter(({ source }) => source === name);
  return sourceCollections.length > 0 ? sourceCollections : [findCollection(allCollections, name)];
}

/** Random, so that the id of a removed collection, whose rows may remain, is not reused. */
export function generateCollectionId(services: Pick<StorageServices, "metadata">): number {
  const usedIds = new Set(listCollections(services).map(({ id }) => id));
  for (;;) {
    const id = randomInt(1, 2 ** 31);
    if (!usedIds.has(id)) return id;
  }
}

/** Returns `existing` plus the new collections in `specs`. None is removed, so history is kept. */
export function appendCollections(
  services: Pick<StorageServices, "metadata">,
  existing: Source["collections"],
  specs: readonly CollectionSpec[],
): Source["collections"] {
  const newSpecs = specs.filter((spec) => !existing.some(({ part }) => part === spec.part));
  return [...existing, ...newSpecs.map((spec) => ({ id: generateCollectionId(services), ...spec }))];
}
