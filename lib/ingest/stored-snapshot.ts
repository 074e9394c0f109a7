/** Reads a held or replaced snapshot back as a batch, to ingest it again on top of the commits that followed it. */

import {
  type Catalog,
  type Field,
  findSourceIdField,
  type Layout,
  LISTED,
  PRESENCE,
} from "#lib/catalog/catalog.ts";
import { getClassification } from "#lib/catalog/classification.ts";
import type { SqlClient } from "#lib/clickhouse/database.ts";
import { getEntityIds } from "#lib/storage/entities.ts";
import { ALL_ENTITIES, type CommitScope } from "#lib/storage/scope.ts";
import { splitRange } from "#lib/storage/split-range.ts";
import { getGivenTime, type Snapshot } from "#lib/storage/state.ts";
import { EMPTY_HISTORY, getStateAt, isRejected, SNAPSHOT_SEQ } from "#lib/storage/version.ts";
import { loadHistories } from "#lib/storage/version-store.ts";
import type { Column, RejectedRow, Row, SnapshotBatch } from "./batch.ts";

/** `scope` must end with the write that stored the snapshot. */
export function buildStoredSnapshotBatch(
  db: SqlClient,
  scope: CommitScope,
  catalog: Catalog,
  snapshot: Pick<Snapshot, "at" | "date" | "committedAt" | "label" | "layout">,
): SnapshotBatch {
  const at = snapshot.committedAt ?? snapshot.at;
  const layout = catalog.layouts[snapshot.layout] as Layout;
  const sourceIdField = findSourceIdField(catalog);
  const patterns = new Map(layout.header);
  const excludedIds = new Set(layout.excluded);
  // An open layout reports missing fields as empty, so its excluded fields must be passed as not reported.
  const fields = [...new Set([...patterns.keys(), ...layout.fields, ...layout.excluded])]
    .map((id) => catalog.fields[id - 1] as Field)
    .filter(
      ({ id, policy }) =>
        id !== sourceIdField && (!excludedIds.has(id) || layout.open || policy === "blocked"),
    );
  const columns = fields.map(
    (field): Column => ({
      ...(layout.detected?.[field.id]
        ? { ...layout.detected[field.id], isDetected: true }
        : getClassification(field)),
      key: field.key,
      name: layout.spellings[field.id] ?? field.name,
      inferredType: layout.types?.[field.id],
      valuePattern: patterns.get(field.id),
    }),
  );

  async function* readRows(): AsyncGenerator<(Row | RejectedRow)[]> {
    for (const range of await splitRange(db, scope.collection, ALL_ENTITIES)) {
      const histories = await loadHistories(db, scope, range, at);
      const rows: (Row | RejectedRow)[] = [];
      for (const [entity, id] of await getEntityIds(db, scope, range)) {
        const history = histories.get(entity) ?? EMPTY_HISTORY;
        const state = getStateAt(history, at);
        const ownVersion = history.versions.find(
          (version) => version.at === at && version.seq === SNAPSHOT_SEQ,
        );
        if (isRejected(ownVersion)) {
          rows.push({ id, reason: "it was set aside when the snapshot was read" });
        } else if (state[PRESENCE] === LISTED) {
          const isUnreported = (fieldId: number): boolean =>
            excludedIds.has(fieldId) || ownVersion?.skipped.includes(fieldId) === true;
          const values = fields.map((field) => (isUnreported(field.id) ? null : (state[field.id] ?? "")));
          rows.push({ id: (sourceIdField && state[sourceIdField]) || id, columns, values });
        }
      }
      yield rows;
    }
  }
  const matchesIdVariants = layout.header !== undefined;
  return {
    type: "snapshot",
    at: getGivenTime(snapshot),
    label: snapshot.label,
    open: layout.open,
    columns,
    rows: readRows(),
    matchesIdVariants,
    accept: true,
    replace: true,
  };
}
