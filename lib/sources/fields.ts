/** Admin operations on a collection's fields: policies, labels and merges. */

import { writeGroupedAuditEntry } from "#lib/audit/entries.ts";
import { canReadField, type Viewer } from "#lib/auth/viewer.ts";
import {
  type Field,
  type FieldType,
  findField,
  getFieldLabel,
  isPending,
  isStored,
  type Policy,
  type Sensitivity,
} from "#lib/catalog/catalog.ts";
import { getCurrentFields } from "#lib/catalog/fields.ts";
import { FieldtrailError, formatQuotedList } from "#lib/errors.ts";
import { editFields, type FieldEdit, mergeFields, unmergeField } from "#lib/ingest/edit-fields.ts";
import { sampleFieldValues } from "#lib/ingest/field-samples.ts";
import { findRenames, type Rename } from "#lib/ingest/renames.ts";
import type { ActiveRun } from "#lib/jobs/active-run.ts";
import type { RunHandle } from "#lib/jobs/run-queue.ts";
import { getManagedCollection, type QueryContext } from "#lib/queries/query-context.ts";
import type { QueryServices } from "#lib/queries/services.ts";
import type { Collection } from "#lib/storage/collection.ts";
import type { StorageServices } from "#lib/storage/services.ts";
import { openManagedCollection, startCollectionEdit } from "./managed-collection.ts";
import type { SourceServices } from "./services.ts";

export const MAX_LABEL_LENGTH = 200;

export interface FieldSummary {
  id: number;
  name: string;
  label: string;
  policy: Policy;
  sensitivity?: Sensitivity;
  isPending: boolean;
  type: FieldType;
  /** True if an admin set the type. */
  hasAdminType: boolean;
  /** The name of the field whose timeline includes this field's values. */
  mergedInto?: string;
  /** True if any import stored the field, so there may be values to purge. */
  everStored: boolean;
}

export async function listFields(
  services: Pick<StorageServices, "getCollection" | "metadata">,
  viewer: Viewer,
  name: string,
): Promise<FieldSummary[]> {
  const state = await openManagedCollection(services, viewer, name).getState();
  const { fields: all, layouts, hasFeed, hasStatements } = state.catalog;
  const fields = getCurrentFields(state);
  const names = new Map([...all, ...fields].map((field) => [field.id, field.name]));
  const stored = new Set(layouts.flatMap((layout) => layout.fields));
  return fields.map((field) => ({
    id: field.id,
    name: field.name,
    label: getFieldLabel(field),
    policy: field.policy,
    sensitivity: field.sensitivity,
    isPending: isPending(field),
    type: field.type,
    hasAdminType: field.adminType !== undefined,
    mergedInto: names.get(field.mergedInto ?? 0),
    everStored: stored.has(field.id) || hasFeed || hasStatements,
  }));
}

/** Names the fields that are pending review, with up to three values of the first `sampledCount`. The read is audited. */
export async function listPendingFields(
  services: QueryServices,
  viewer: Viewer,
  name: string,
  sampledCount: number,
): Promise<{ names: string[]; examples: string[][] }> {
  const collection = openManagedCollection(services, viewer, name);
  const state = await collection.getState();
  const pendingFields = getCurrentFields(state).filter(isPending);
  if (pendingFields.length === 0) return { names: [], examples: [] };
  const sampledFields = pendingFields.slice(0, sampledCount);
  const samples = await sampleFieldValues(services.db.interactive, collection.getScope(state));
  await writeGroupedAuditEntry(services, viewer, {
    action: "read",
    target: getManagedCollection(services, viewer, name).name,
    detail: "sample values of pending fields",
    fields: sampledFields.filter(({ id }) => samples.has(id)).map((field) => field.name),
  });
  return {
    names: pendingFields.map((field) => field.name),
    examples: sampledFields.map(({ id }) => samples.get(id)?.slice(0, 3) ?? []),
  };
}

/** Counts the pending fields that the context's viewer may not read. Their names are not disclosed. */
export async function countHiddenPendingFields(
  services: Pick<StorageServices, "getCollection">,
  { collection, viewer }: QueryContext,
): Promise<number> {
  const state = await services.getCollection(collection.id).getState();
  return getCurrentFields(state).filter((field) => isPending(field) && !canReadField(viewer, field)).length;
}

export async function listSuggestedMerges(
  services: QueryServices,
  viewer: Viewer,
  name: string,
): Promise<Rename[]> {
  const collection = openManagedCollection(services, viewer, name);
  const state = await collection.getState();
  return findRenames(services.db.interactive, collection.getScope(state), state);
}

/** Queues a field change. `detail` goes to the audit log, and `change` returns the run's notice message. */
function startFieldChange(
  services: SourceServices,
  viewer: Viewer,
  name: string,
  detail: string,
  change: (collection: Collection, run: ActiveRun, resolveField: (field: string) => Field) => Promise<string>,
): RunHandle {
  return startCollectionEdit(
    services,
    viewer,
    { kind: "fields", collection: name, detail },
    async (collection, run) => {
      const fields = getCurrentFields(await collection.getState());
      run.addNotice({
        code: "fields",
        message: await change(collection, run, (input) => findField(fields, input)),
      });
    },
  );
}

function describeFieldEdit(name: string, { policy, type, label }: FieldEdit): string {
  const newLabel = label?.trim();
  return [
    policy && `made "${name}" ${policy}`,
    type && (type === "auto" ? `reset the type of "${name}"` : `set the type of "${name}" to ${type}`),
    label !== undefined &&
      (newLabel ? `set the label of "${name}" to "${newLabel}"` : `reset the label of "${name}"`),
  ]
    .filter(Boolean)
    .join(" and ");
}

export function startFieldEdit(
  services: SourceServices,
  viewer: Viewer,
  name: string,
  field: string,
  edit: FieldEdit,
): RunHandle {
  const { policy, label } = edit;
  return startFieldChange(
    services,
    viewer,
    name,
    describeFieldEdit(field, edit),
    async (collection, run, resolveField) => {
      if ((label?.length ?? 0) > MAX_LABEL_LENGTH) {
        throw new FieldtrailError("input", `A label has at most ${MAX_LABEL_LENGTH} characters.`);
      }
      const found = resolveField(field);
      await editFields(collection, run, [found], edit);
      if (policy && isStored({ policy }) && !isStored(found)) {
        const message = `Values of "${found.name}" that arrived while it was ${found.policy} were never stored. The next sync or import brings the current ones, and earlier files can be imported again with --replace.`;
        run.addNotice({ code: "fields", message });
      }
      return `${describeFieldEdit(found.name, edit).replace(/^./, (letter) => letter.toUpperCase())}.`;
    },
  );
}

/** Makes pending fields tracked: those in `fieldNames`, or all of them. */
export function startApproval(
  services: SourceServices,
  viewer: Viewer,
  name: string,
  fieldNames: readonly string[] | "all",
): RunHandle {
  const detail =
    fieldNames === "all" ? "approved all pending fields" : `approved ${formatQuotedList(fieldNames)}`;
  return startFieldChange(services, viewer, name, detail, async (collection, run, resolveField) => {
    const fields =
      fieldNames === "all"
        ? getCurrentFields(await collection.getState()).filter(isPending)
        : fieldNames.map(resolveField);
    const reviewed = fields.find((field) => !isPending(field) && field.policy !== "tracked");
    if (reviewed)
      throw new FieldtrailError(
        "input",
        `"${reviewed.name}" is ${reviewed.policy}, not pending. Change it with \`field set --policy\`.`,
      );
    if (fields.length === 0) return "No field is pending review.";
    await editFields(collection, run, fields, { policy: "tracked" });
    return `Approved, and now visible to analysts: ${formatQuotedList(fields.map((field) => field.name))}.`;
  });
}

export function startMerge(
  services: SourceServices,
  viewer: Viewer,
  name: string,
  from: string,
  into: string,
): RunHandle {
  return startFieldChange(
    services,
    viewer,
    name,
    `merged "${from}" into "${into}"`,
    async (collection, run, resolveField) => {
      const [old, current] = [resolveField(from), resolveField(into)];
      await mergeFields(collection, run, old.id, current.id);
      return `"${old.name}" now shares the timeline of "${current.name}".`;
    },
  );
}

export function startUnmerge(
  services: SourceServices,
  viewer: Viewer,
  name: string,
  field: string,
): RunHandle {
  return startFieldChange(
    services,
    viewer,
    name,
    `unmerged "${field}"`,
    async (collection, run, resolveField) => {
      const found = resolveField(field);
      if (!found.mergedInto)
        throw new FieldtrailError("input", `"${found.name}" is not merged into another field.`);
      await unmergeField(collection, run, found.id);
      return `"${found.name}" has its own timeline again.`;
    },
  );
}
