/** The only code that rewrites ingested rows. Each step is idempotent. */

import { z } from "zod";
import type { Catalog } from "#lib/catalog/catalog.ts";
import { successionSchema } from "#lib/catalog/role-successions.ts";
import type { SqlClient } from "#lib/clickhouse/database.ts";
import { defineQuery, defineStatement, uncheckedArray } from "#lib/clickhouse/query.ts";
import { findIdGroups } from "#lib/ingest/id-groups.ts";
import { listLinkedEntities } from "#lib/ingest/merge-entities.ts";
import type { Write } from "#lib/storage/collection.ts";
import { INGEST_TABLES } from "#lib/storage/housekeeping.ts";
import { compareNumbers } from "#lib/storage/scope.ts";
import { containsAlias, ERASED_VALUE, parseStoredReference } from "./aliases.ts";

/** What to delete. It contains no id or value, so it can be stored before the deletion starts. */
export const erasureTargetsSchema = z.object({
  /** The review rows of these handovers have a purged field's value as their old value. */
  payHandovers: successionSchema.shape.handovers.default([]),
  entities: z.array(z.int()).default([]),
  /** The entity key and time of each departure that was a merge into one of `entities`. */
  merges: z.array(z.tuple([z.int(), z.int()])).default([]),
  /** The positions of other entities' values that refer to one of `entities`. */
  references: z.array(z.string()).default([]),
  fields: z.array(z.int()).default([]),
});
export type ErasureTargets = z.infer<typeof erasureTargetsSchema>;

const collectionParams = z.object({ collection: z.int() });
const keys = uncheckedArray<number>();
const texts = uncheckedArray<string>();
const fieldsParams = collectionParams.extend({ fields: keys });
const maskParams = collectionParams.extend({ positions: texts, mask: z.string() });

const targetsQuery = defineQuery("erasure/targets", {
  params: collectionParams.extend({ ids: texts }),
  row: erasureTargetsSchema,
});
const referenceValuesQuery = defineQuery("erasure/reference-values", {
  params: fieldsParams,
  row: z.object({ reference_field: z.int(), value: z.string() }),
});
const referencePositionsQuery = defineQuery("erasure/reference-positions", {
  params: fieldsParams.extend({ valueFields: keys, values: texts }),
  row: z.object({ positions: texts }),
});
const commentsQuery = defineQuery("erasure/review-comments", {
  params: collectionParams,
  row: z.object({ comment: z.string(), position: z.string() }),
});
const deleteEntities = defineStatement(
  "erasure/delete-entities",
  collectionParams.extend({ table: z.enum(INGEST_TABLES), entities: keys }),
);
const maskVersions = defineStatement("erasure/mask-versions", maskParams);
const maskStatements = defineStatement("erasure/mask-statements", maskParams);
const maskReviewRows = defineStatement("erasure/mask-review-rows", maskParams);
const deleteReviewRows = defineStatement(
  "erasure/delete-review-rows",
  fieldsParams.extend({ entities: keys, handoverTimes: keys, handoverFields: keys }),
);
const clearMergeTargets = defineStatement(
  "erasure/clear-merge-targets",
  collectionParams.extend({ entities: keys, times: keys }),
);
const deleteStatements = defineStatement("erasure/delete-statements", fieldsParams);
const deleteCells = defineStatement("erasure/delete-cells", fieldsParams);
const clearOldCommits = defineStatement(
  "erasure/clear-old-commits",
  collectionParams.extend({ commit: z.int() }),
);

/** Returns `ids` and the other ids of the same people: spelling variants and merged ids. */
export async function listLinkedIds(write: Write, ids: readonly string[]): Promise<string[]> {
  // A retention rule erases thousands of ids at once, and few of them have a variant or a merge to look up.
  const groups = await findIdGroups(write, ids, write.state.catalog.entityMerges ?? []);
  const groupedIds = new Set(
    [...groups.values()].flatMap((group) => (group.length > 1 ? group.map(({ id }) => id) : [])),
  );
  const linked = await Array.fromAsync(groupedIds.intersection(new Set(ids)), (id) =>
    listLinkedEntities(write, id),
  );
  return [...new Set([...ids, ...linked.flat().map(({ id }) => id)])];
}

export async function findEntityTargets(
  db: SqlClient,
  collection: number,
  ids: string[],
): Promise<ErasureTargets> {
  return (await db.select(targetsQuery, { collection, ids }))[0] as ErasureTargets;
}

/**
 * Returns the positions of the authors, and of the values of `fields`, that stand for one of `aliases`, and of the review
 * comments that contain one.
 */
export async function findReferences(
  { db, scope, state }: Write,
  fields: number[],
  aliases: ReadonlySet<string>,
): Promise<string[]> {
  const params = { collection: scope.collection, fields };
  const matches = (await db.select(referenceValuesQuery, params)).filter(({ reference_field: id, value }) =>
    parseStoredReference(value, state.catalog.fields[id - 1]).some((alias) => aliases.has(alias)),
  );
  const [valueFields, values] = [matches.map((row) => row.reference_field), matches.map((row) => row.value)];
  const [references] =
    matches.length > 0 ? await db.select(referencePositionsQuery, { ...params, valueFields, values }) : [];
  const comments = (await db.select(commentsQuery, params)).filter(({ comment }) =>
    containsAlias(comment, aliases),
  );
  return [...(references?.positions ?? []), ...comments.map(({ position }) => position)];
}

/** Deletes the targets from the ingestion tables, and commits `cursors`. The caller must then rebuild the derived tables. */
export async function deleteTargets(
  write: Write,
  targets: ErasureTargets,
  cursors: Write["state"]["cursors"],
): Promise<void> {
  const { db, state } = write;
  const { collection } = write.scope;
  const { entities, merges, references, fields, payHandovers } = targets;
  if (entities.length > 0) {
    for (const table of INGEST_TABLES)
      if (table !== "commits") await db.execute(deleteEntities, { collection, table, entities });
  }
  await db.execute(deleteReviewRows, {
    collection,
    entities,
    fields,
    handoverTimes: payHandovers.map(({ at }) => at),
    handoverFields: payHandovers.map(({ column }) => column),
  });
  if (references.length > 0) {
    for (const statement of [maskVersions, maskStatements, maskReviewRows])
      await db.execute(statement, { collection, positions: references, mask: ERASED_VALUE });
  }
  if (merges.length > 0)
    await db.execute(clearMergeTargets, {
      collection,
      entities: merges.map(([entity]) => entity),
      times: merges.map(([, at]) => at),
    });
  if (fields.length > 0) {
    for (const statement of [deleteCells, deleteStatements])
      await db.execute(statement, { collection, fields });
  }
  const entityMerges = state.catalog.entityMerges?.filter(
    (merge) => !merge.some((key) => entities.includes(key)),
  );
  await write.commit({
    catalog: { ...removePurgedFields(state.catalog, fields), entityMerges },
    cursors,
  });
  await db.execute(clearOldCommits, { collection, commit: write.id });
}

/**
 * Returns the catalog as if the `purged` fields had always been blocked, so that old snapshots do not report
 * them as empty if they are tracked again.
 */
function removePurgedFields(catalog: Catalog, purged: readonly number[]): Catalog {
  return {
    ...catalog,
    fields: catalog.fields.map((field) =>
      purged.includes(field.id) ? { ...field, valueLabels: undefined } : field,
    ),
    layouts: catalog.layouts.map((layout) => {
      const reported = purged.filter((id) => layout.open || layout.fields.includes(id));
      return {
        ...layout,
        fields: layout.fields.filter((id) => !purged.includes(id)),
        excluded: [...new Set([...layout.excluded, ...reported])].sort(compareNumbers),
      };
    }),
  };
}
