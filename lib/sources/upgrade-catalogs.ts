/** Adds field types and pending policies to the catalogs that release 0.1.0 stored. */

import { z } from "zod";
import {
  type Field,
  type FieldType,
  getFieldLabel,
  getMergeGroup,
  normalizeName,
} from "#lib/catalog/catalog.ts";
import {
  classifySensitivity,
  getDefaultClassification,
  PENDING_REVIEW,
  tightenField,
} from "#lib/catalog/classification.ts";
import { inferFieldType, resolveFieldTypes } from "#lib/catalog/field-types.ts";
import { listActiveLayouts } from "#lib/catalog/fields.ts";
import { classifyValues } from "#lib/catalog/identifiers.ts";
import { defineQuery } from "#lib/clickhouse/query.ts";
import type { ConnectorManifest } from "#lib/connectors/manifest.ts";
import { findManifest } from "#lib/connectors/registry.ts";
import { sampleFieldValues } from "#lib/ingest/field-samples.ts";
import { listNumericVariantSets } from "#lib/ingest/id-groups.ts";
import { updateModel } from "#lib/model/model.ts";
import { UNCANCELLABLE_JOB, type Write } from "#lib/storage/collection.ts";
import type { StorageServices } from "#lib/storage/services.ts";
import { type CollectionRecord, getSource, listCollections } from "./registry.ts";

const selectAdminPolicyEdits = defineQuery("ingest/admin-policy-edits", {
  params: z.object({ source: z.string() }),
  row: z.object({ field_name: z.string() }),
});

/** Call before any read, and after a restore. A collection that is already upgraded costs no write. */
export async function upgradeCatalogs(
  services: Pick<StorageServices, "getCollection" | "metadata">,
): Promise<void> {
  for (const record of listCollections(services)) {
    const collection = services.getCollection(record.id);
    if ((await collection.getState()).catalog.isClassified) continue;
    const { kind, config } = getSource(services, record.source);
    const { amounts = [] } = z
      .object({ amounts: z.array(z.string()).optional() })
      .catch({})
      .parse(config);
    await collection.write(UNCANCELLABLE_JOB, (write) =>
      upgradeCatalog(write, record, amounts.map(normalizeName), findManifest(kind)),
    );
    await updateModel(collection, UNCANCELLABLE_JOB);
  }
}

async function upgradeCatalog(
  write: Write,
  record: CollectionRecord,
  amountKeys: readonly string[],
  manifest: ConnectorManifest | undefined,
): Promise<void> {
  const { catalog } = write.state;
  const samples = await sampleFieldValues(write.db, write.scope);
  const edits = await write.db.select(selectAdminPolicyEdits, { source: record.source });
  const trackedByAdmin = new Set(edits.map(({ field_name }) => normalizeName(field_name)));
  // Only an admin can have tracked or unblocked a sensitive field, or have restricted or blocked one that is not sensitive.
  const hasAdminPolicy = (field: Field): boolean =>
    field.sensitivity
      ? field.policy === "tracked" || (field.policy === "restricted" && field.defaultPolicy === "blocked")
      : field.policy === "restricted" ||
        field.policy === "blocked" ||
        [field.name, getFieldLabel(field)].some((name) => trackedByAdmin.has(normalizeName(name)));

  const fields: Field[] = [];
  const types: Record<number, FieldType | "amount"> = {};
  for (const field of catalog.fields) {
    const values = samples.get(field.id) ?? [];
    const type = amountKeys.includes(field.key) ? "amount" : inferFieldType(getFieldLabel(field), values);
    if (type) types[field.id] = type;
    const typedField = catalog.hasFeed && type !== "amount" ? { ...field, sourceType: type } : field;
    const group = getMergeGroup(catalog.fields, field);
    if (group.some(hasAdminPolicy)) {
      fields.push({ ...typedField, adminPolicy: field.policy });
    } else {
      const names = group.flatMap(({ name, sourceLabel }) => (sourceLabel ? [name, sourceLabel] : name));
      const sensitivity = await classifyValues(group.flatMap(({ id }) => samples.get(id) ?? []));
      const classification = sensitivity
        ? classifySensitivity(sensitivity)
        : getDefaultClassification({ names });
      // A connector maps sensitive names to policies itself. Its next sync clears `pending` for its standard fields.
      const isFromApi =
        catalog.hasFeed || catalog.hasStatements || write.state.snapshots.some(({ takenLive }) => takenLive);
      const isDeferred = isFromApi && !sensitivity && classification.policy === "restricted";
      fields.push(
        field.sensitivity
          ? typedField
          : tightenField(
              typedField,
              manifest?.classifyReleasedField?.(field) ?? (isDeferred ? PENDING_REVIEW : classification),
            ),
      );
    }
  }
  const layouts = catalog.layouts.map((layout) => ({
    ...layout,
    types: Object.fromEntries(layout.fields.flatMap((id) => (types[id] ? [[id, types[id]]] : []))),
  }));
  const distinctVariantSets = await listNumericVariantSets(write);
  const upgraded = {
    ...catalog,
    fields,
    layouts,
    isClassified: true,
    ...(distinctVariantSets.length > 0 && { distinctVariantSets }),
  };
  await write.commit({
    catalog: resolveFieldTypes(upgraded, listActiveLayouts({ ...write.state, catalog: upgraded })),
  });
}
