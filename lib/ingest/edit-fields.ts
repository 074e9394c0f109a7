import {
  applyPolicy,
  type Catalog,
  type Field,
  type FieldType,
  getTimelineId,
  type Layout,
  type Policy,
  policySchema,
} from "#lib/catalog/catalog.ts";
import { applyClassification, PENDING_REVIEW } from "#lib/catalog/classification.ts";
import { resolveFieldTypes } from "#lib/catalog/field-types.ts";
import { assertNoMergedFieldConflict, listActiveLayouts } from "#lib/catalog/fields.ts";
import { MIN_TIME } from "#lib/clickhouse/query.ts";
import { FieldtrailError } from "#lib/errors.ts";
import type { Collection, Job, Write } from "#lib/storage/collection.ts";
import { getEntityIds } from "#lib/storage/entities.ts";
import { ALL_ENTITIES } from "#lib/storage/scope.ts";
import { applyCommit, type CommitEvent } from "#lib/storage/state.ts";
import { VersionStore } from "#lib/storage/version-store.ts";

export interface FieldEdit {
  policy?: Policy;
  /** An empty string restores the source's label. */
  label?: string;
  /** `auto` restores the inferred type. */
  type?: FieldType | "auto";
}

/** Returns `parts.catalog` with the field types that follow from the imports loaded after this commit. */
export function resolveTypesAfterCommit(
  write: Write,
  parts: { catalog: Catalog; event?: CommitEvent },
): Catalog {
  const state = applyCommit(write.state, { ...parts, id: write.id, run: write.job.id });
  return resolveFieldTypes(parts.catalog, listActiveLayouts(state));
}

function commitFields(write: Write, fields: Field[], captures = false): Promise<void> {
  const catalog = resolveTypesAfterCommit(write, { catalog: { ...write.state.catalog, fields } });
  return write.commit({ captures, catalog });
}

/** Sets the policy, label or type of `editedFields`. A policy or type applies to a whole merge group. */
export function editFields(
  collection: Collection,
  job: Job,
  editedFields: readonly Pick<Field, "id">[],
  { policy, label, type }: FieldEdit,
): Promise<void> {
  return collection.write(job, (write) => {
    const { fields } = write.state.catalog;
    const editedIds = new Set(editedFields.map(({ id }) => id));
    const timelineIds = new Set(fields.filter(({ id }) => editedIds.has(id)).map(getTimelineId));
    const applyEdit = (field: Field): Field => ({
      ...(policy ? applyPolicy(field, policy) : field),
      ...(type && { adminType: type === "auto" ? undefined : type }),
      ...(label !== undefined && editedIds.has(field.id) && { adminLabel: label.trim() }),
    });
    return commitFields(
      write,
      fields.map((field) => (timelineIds.has(getTimelineId(field)) ? applyEdit(field) : field)),
    );
  });
}

/**
 * Merges field `from` into the timeline of field `into`. Each snapshot contributes the column that it has.
 */
export function mergeFields(collection: Collection, job: Job, from: number, into: number): Promise<void> {
  return collection.write(job, async (write) => {
    const { catalog, snapshots, datedFiles } = write.state;
    const target = catalog.fields.find(({ id }) => id === into)?.mergedInto ?? into;
    if (from === target) throw new FieldtrailError("input", "A field cannot be merged into itself.");
    const group = catalog.fields.filter(
      (field) => [from, target].includes(getTimelineId(field)) || field.id === from,
    );
    // The strictest policy applies, so that a merge never widens access.
    const policy = policySchema.options.findLast((option) =>
      group.some((field) => field.policy === option),
    ) as Policy;
    if (policy === "ignored" || policy === "blocked") {
      throw new FieldtrailError("input", `One of these fields is ${policy}. Track it before merging.`);
    }
    const isOnlyPending =
      policy === "restricted" && group.every((field) => field.policy === "tracked" || field.pending);
    const applyGroupPolicy = (field: Field): Field => {
      if (isOnlyPending) return applyClassification(field, PENDING_REVIEW);
      return policy === "restricted" ? applyPolicy(field, policy) : field;
    };
    const fields = catalog.fields.map((field) =>
      group.includes(field)
        ? { ...applyGroupPolicy(field), ...(field.id !== target && { mergedInto: target }) }
        : field,
    );
    for (const { layout, label } of [...snapshots, ...datedFiles]) {
      assertNoMergedFieldConflict(fields, catalog.layouts[layout] as Layout, label);
    }
    const versions = new VersionStore(write, fields);
    const entities = await getEntityIds(write.db, write.scope, ALL_ENTITIES);
    await versions.update(entities.keys(), MIN_TIME, () => []);
    await commitFields(write, fields, versions.hasWritten);
  });
}

export function unmergeField(collection: Collection, job: Job, id: number): Promise<void> {
  return collection.write(job, (write) => {
    const fields = write.state.catalog.fields.map(({ mergedInto, ...field }) =>
      field.id === id || mergedInto === undefined ? field : { ...field, mergedInto },
    );
    return commitFields(write, fields);
  });
}
