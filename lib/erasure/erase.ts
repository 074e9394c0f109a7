import { writeAuditEntry } from "#lib/audit/entries.ts";
import type { AuditServices } from "#lib/audit/services.ts";
import { createSubjectHasher } from "#lib/audit/subjects.ts";
import type { Viewer } from "#lib/auth/viewer.ts";
import { type Field, findField, getMergeGroup, isStored, normalizeName } from "#lib/catalog/catalog.ts";
import { resolveRoleIds } from "#lib/catalog/field-roles.ts";
import { getCurrentFields, listImportGroups } from "#lib/catalog/fields.ts";
import { getSuccessorId } from "#lib/catalog/role-successions.ts";
import { FieldtrailError } from "#lib/errors.ts";
import { sanitizeText } from "#lib/ingest/row-mapper.ts";
import type { ActiveRun } from "#lib/jobs/active-run.ts";
import type { RunHandle } from "#lib/jobs/run-queue.ts";
import { resolveCollectionRoles } from "#lib/model/staleness.ts";
import { getManagedCollection } from "#lib/queries/query-context.ts";
import type { CollectionRecord } from "#lib/sources/registry.ts";
import type { SourceServices } from "#lib/sources/services.ts";
import type { Write } from "#lib/storage/collection.ts";
import { getEntityIds } from "#lib/storage/entities.ts";
import { chunkEntityKeys, compareNumbers } from "#lib/storage/scope.ts";
import {
  listFilteredRoles,
  refersToField,
  type SavedView,
  savedViewDocuments,
} from "#lib/views/saved-view.ts";
import { isReferenceField } from "./aliases.ts";
import { findAliases } from "./entity-aliases.ts";
import { deleteErasedFiles, type ErasureJob, runErasureJob } from "./jobs.ts";
import { findRunsWithIds } from "./run-notices.ts";
import { mentionsAlias } from "./saved-views.ts";
import { erasureTargetsSchema, findEntityTargets, findReferences, listLinkedIds } from "./targets.ts";
import { listTombstones, updateTombstones } from "./tombstones.ts";

const FILE_DELETION_TIMEOUT_MS = 60_000;

function listSavedViewIds(
  services: SourceServices,
  collectionId: number,
  matches: (view: SavedView) => boolean,
): string[] {
  return services.metadata
    .list(savedViewDocuments)
    .flatMap((view) => (view.collectionId === collectionId && matches(view) ? view.id : []));
}

/** Runs the job that `plan` returns, then deletes every file that may still hold the data. */
async function eraseFromDisk(
  services: SourceServices,
  run: ActiveRun,
  { id, name, source }: CollectionRecord,
  plan: (write: Write) => Promise<Omit<ErasureJob, "record" | "actor">>,
): Promise<void> {
  await services.runs.waitUntilSaved(source);
  run.reportProgress({ label: "Erasing" });
  await runErasureJob(services, id, run, async (write) => ({
    ...(await plan(write)),
    record: { id, name, source },
    actor: run.run.actor,
  }));
  services.connectors.deleteSourceState(source);
  const { discardAllUploads } = await import("#lib/sources/uploads.ts");
  if ((await discardAllUploads(services)) > 0)
    run.addNotice({
      code: "uploads",
      message: "Uploaded files that had not been imported were also deleted.",
    });
  run.reportProgress({ label: "Deleting old files" });
  const signal = AbortSignal.any([run.signal, AbortSignal.timeout(FILE_DELETION_TIMEOUT_MS)]);
  if (await deleteErasedFiles(services, id, signal)) return;
  throw new FieldtrailError(
    "database",
    "The rows are deleted, but a running download or query still holds their old files open. Repeat this after it ends.",
  );
}

/**
 * Deletes entities from every table and from the disk, masks other entities' references to them, and records tombstones
 * so that neither is imported again. Throws if nothing is stored of any of `ids`.
 */
export function eraseEntities(
  services: SourceServices,
  run: ActiveRun,
  record: CollectionRecord,
  requestedIds: string[],
): Promise<void> {
  return eraseFromDisk(services, run, record, async (write) => {
    const ids = await listLinkedIds(write, requestedIds);
    const hash = createSubjectHasher(services, record.name);
    const earlierAliases = new Map(
      listTombstones(services, record.name).map(({ subject, aliases }) => [subject, aliases]),
    );
    const targets = await findEntityTargets(write.db, record.id, ids);
    const exists =
      targets.entities.length + targets.merges.length > 0 ||
      ids.some((id) => earlierAliases.has(hash(id))) ||
      !(await findRunsWithIds(write.db, record.source, (other) => ids.includes(other)).next()).done;
    // A mistyped id must not be reported as erased.
    if (!exists)
      throw new FieldtrailError(
        "not-found",
        `${record.name} has no record with that id. Nothing was erased.`,
      );

    for (const range of chunkEntityKeys(targets.merges.map(([entity]) => entity).sort(compareNumbers))) {
      const mergedIds = [...(await getEntityIds(write.db, write.scope, range)).values()];
      run.addNotice({
        code: "merged",
        message:
          "Other records were merged into the erased one. If they are the same person, erase them too.",
        rows: mergedIds.map((id) => ({ id, reason: "merged into the erased record" })),
      });
    }

    const { fields } = write.state.catalog;
    const roles = resolveCollectionRoles(services.getCollection(record.id), write.state);
    const { aliasesById, sharedAliases } = await findAliases(
      { db: services.db, collection: record.id, roles, fields },
      ids,
    );
    const referenceFields = fields.filter((field) => isReferenceField(field, roles)).map(({ id }) => id);
    const ownAliases = new Set([...aliasesById.values()].flat());
    const references = await findReferences(write, referenceFields, ownAliases);
    const personFields = getCurrentFields(write.state).filter(
      ({ id }) => referenceFields.includes(id) || roles.searched.includes(getSuccessorId(roles, id)),
    );
    if (sharedAliases.size > 0 && (await findReferences(write, referenceFields, sharedAliases)).length > 0) {
      run.addNotice({
        code: "shared-alias",
        message:
          "Another record has the same name, email or number, so manager and author values that use it were kept.",
      });
    }
    const tombstones = [...aliasesById].map(([id, aliases]) => ({
      key: hash(""),
      subject: hash(id),
      aliases: [...new Set([...aliases.map(hash), ...(earlierAliases.get(hash(id)) ?? [])])],
    }));
    return {
      targets: { ...targets, references },
      tombstones,
      savedViews: listSavedViewIds(services, record.id, (view) =>
        mentionsAlias(view, ownAliases, personFields),
      ),
      personFields: personFields.map(({ name }) => normalizeName(name)),
    };
  });
}

export function startErasure(
  services: SourceServices,
  viewer: Viewer,
  name: string,
  enteredId: string,
): RunHandle {
  const record = getManagedCollection(services, viewer, name);
  return services.runs.start(
    { kind: "erase", source: record.source, actor: viewer.name, detail: "one record" },
    async (run) => {
      const id = sanitizeText(enteredId);
      if (!id) throw new FieldtrailError("input", "Give the id of the record to erase.");
      await eraseEntities(services, run, record, [id]);
    },
  );
}

/**
 * Deletes the stored values of a blocked or ignored field and of the fields merged with it. `field` is an id or a name.
 * The run may be queued directly after the policy change.
 */
export function startPurge(
  services: SourceServices,
  viewer: Viewer,
  name: string,
  field: number | string,
): RunHandle {
  const record = getManagedCollection(services, viewer, name);
  const request = {
    kind: "erase",
    source: record.source,
    actor: viewer.name,
    detail: `the values of field ${JSON.stringify(field)}`,
  } as const;
  return services.runs.start(request, (run) =>
    eraseFromDisk(services, run, record, async ({ state }) => {
      const { fields } = state.catalog;
      const found =
        fields.find(({ id }) => id === field) ??
        findField([...getCurrentFields(state), ...fields], `${field}`);
      const group = getMergeGroup(fields, found);
      if (group.some(isStored))
        throw new FieldtrailError("input", `"${found.name}" is ${found.policy}. Block it before purging it.`);
      // The collection's roles exclude blocked fields, so they are resolved among all fields.
      const roles = resolveRoleIds(fields, record, listImportGroups(state));
      const usesField = (view: SavedView, other: Field): boolean =>
        refersToField(view, other) ||
        listFilteredRoles(view).some((role) => roles.single[role] === getSuccessorId(roles, other.id));
      const fieldIds = group.map(({ id }) => id);
      const payHandovers = roles.successions
        .find(({ field }) => field === roles.single.pay)
        ?.handovers.filter((_, index, all) => fieldIds.includes(all[index - 1]?.column ?? 0));
      return {
        targets: erasureTargetsSchema.parse({ fields: fieldIds, payHandovers }),
        tombstones: [],
        savedViews: listSavedViewIds(services, record.id, (view) =>
          group.some((other) => usesField(view, other)),
        ),
        personFields: [],
        detail: `every stored value of "${found.name}"`,
      };
    }),
  );
}

/** Deletes the tombstone of `id`, for example after a rehire, or all tombstones if `id` is undefined. */
export async function readmitEntity(
  services: AuditServices,
  viewer: Viewer,
  name: string,
  id?: string,
): Promise<void> {
  const record = getManagedCollection(services, viewer, name);
  const readmittedSubject =
    id === undefined ? undefined : createSubjectHasher(services, record.name)(sanitizeText(id));
  await updateTombstones(services, record.name, (tombstones) => {
    const kept = tombstones.filter(
      ({ subject }) => readmittedSubject !== undefined && subject !== readmittedSubject,
    );
    if (readmittedSubject && kept.length === tombstones.length)
      throw new FieldtrailError("not-found", `That id was not erased from ${record.name}.`);
    return kept;
  });
  const detail = readmittedSubject ? "readmitted an erased id" : "readmitted every erased id";
  await writeAuditEntry(services, viewer, { action: "setting", target: record.name, entityId: id, detail });
}
