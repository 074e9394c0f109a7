import type { Viewer } from "#lib/auth/viewer.ts";
import { sanitizeText } from "#lib/ingest/row-mapper.ts";
import { type CollectionRecord, listCollections } from "#lib/sources/registry.ts";
import { findEntityKeys } from "#lib/storage/entities.ts";
import type { StorageServices } from "#lib/storage/services.ts";
import type { AuditAction } from "./actions.ts";
import type { AuditServices } from "./services.ts";
import { createSubjectHasher } from "./subjects.ts";

export interface AuditEvent {
  action: AuditAction;
  /** The source or collection name. */
  target?: string;
  /** The affected entity of that collection. Only a keyed hash of the id is stored. */
  entityId?: string;
  /** The key of `entityId`. If it is omitted, a statement looks it up. */
  entityKey?: number;
  /** May name fields, settings and users. Must not contain an entity id, a field value or a secret. */
  detail?: string;
  /** The names of the restricted fields that were read. */
  fields?: readonly string[];
}

/** Appends an audit entry. Await it before returning data, so that a failed audit write blocks the read. */
export async function writeAuditEntry(
  services: AuditServices,
  { name: actor }: Pick<Viewer, "name">,
  { entityId, entityKey, ...event }: AuditEvent,
): Promise<void> {
  const record = entityId ? listCollections(services).find(({ name }) => name === event.target) : undefined;
  const subject =
    record && entityId ? await resolveSubject(services, record, sanitizeText(entityId), entityKey) : {};
  await services.auditLog.append({ actor, ...event, ...subject });
}

/** Records a change to a user or their credentials. */
export function auditUserChange(services: AuditServices, viewer: Viewer, detail: string): Promise<void> {
  return writeAuditEntry(services, viewer, { action: "user", detail });
}

async function resolveSubject(
  services: StorageServices,
  { id: collection, name }: CollectionRecord,
  id: string,
  key?: number,
) {
  const stored = services.getCollection(collection);
  const scope = stored.getScope(await stored.getState());
  const entity = key ?? (await findEntityKeys(services.db.interactive, scope, [id])).get(id);
  return { subject: createSubjectHasher(services, name)(id), collection, entity };
}

const REPEAT_WINDOW_MS = 5 * 60_000;

/**
 * Like `writeAuditEntry`, but skips an event that `actor` repeats within five minutes, such as a page's renders.
 * The requests of a person's page read different fields, so a view is a repeat if it adds no field.
 */
export async function writeGroupedAuditEntry(
  services: AuditServices,
  actor: Pick<Viewer, "name">,
  event: AuditEvent,
): Promise<void> {
  const { recentEvents } = services.auditLog;
  const { fields = [], ...request } = event;
  const hash = createSubjectHasher(services, "");
  const keys = (event.action === "view" ? ["", ...fields] : [fields]).map((field) =>
    hash(JSON.stringify([actor.name, request, field])),
  );
  if (keys.every((key) => services.now() - (recentEvents.get(key) ?? -Infinity) < REPEAT_WINDOW_MS)) return;
  await writeAuditEntry(services, actor, event);
  for (const key of keys) recentEvents.set(key, services.now());
}
