import { commandLine } from "#lib/auth/viewer.ts";
import { FILE_COLLECTIONS } from "#lib/connectors/files/index.ts";
import { ingestBatch } from "#lib/ingest/ingest-batch.ts";
import { updateModel } from "#lib/model/model.ts";
import { verifyModel } from "#lib/model/verify.ts";
import { addSource } from "#lib/sources/sources.ts";
import { listCommandRows } from "./command.ts";

export const job = { id: 1, signal: new AbortController().signal, reportProgress() {} };

const buildColumn = (name) => ({ key: name, name });

function buildRow({ id, at, isRejected, deleted, mergedInto, ...values }, names, line) {
  if (isRejected) return { id, line, reason: "it has too many cells" };
  const columnNames = names ?? Object.keys(values);
  const time = at === undefined ? {} : { at: new Date(at).getTime() };
  const cells = columnNames.map((name) => (name in values ? values[name] : ""));
  return { id, line, ...time, deleted, mergedInto, columns: columnNames.map(buildColumn), values: cells };
}

/**
 * Builds a snapshot batch from records such as `{ id, title: "x" }`. Without `names` it is open, like a JSON
 * file.
 */
export function buildSnapshotBatch(at, records, names, extra = {}) {
  const rows = records.map((record, i) => ({
    raw: JSON.stringify(record),
    line: i + 2,
    parse: () => buildRow(record, names, i + 2),
  }));
  const time = at === "now" ? at : new Date(at).getTime();
  const columns = (names ?? []).map(buildColumn);
  return { type: "snapshot", at: time, label: String(at), open: !names, columns, rows: [rows], ...extra };
}

/** Builds a dated batch from records such as `{ id, at: "2024-01-01", title: "x" }`. */
export function buildDatedBatch(records, names, extra = {}) {
  const rows = records.map((record, i) => buildRow(record, names, i + 2));
  return {
    type: "dated",
    label: "dated",
    open: !names,
    columns: (names ?? []).map(buildColumn),
    rows: [rows],
    ...extra,
  };
}

export function buildFeedBatch(records, extra = {}) {
  return { type: "feed", rows: [records.map((record) => buildRow(record))], ...extra };
}

/** Builds one entity's stated values from `[field, effective date, value, by]` tuples. */
export function buildStatedValues(id, values, complete = []) {
  const stated = values.map(([name, at, value, by]) => ({
    column: buildColumn(name),
    effectiveAt: new Date(at).getTime(),
    value,
    by,
  }));
  return { id, values: stated, complete: complete.map(buildColumn) };
}

let count = 0;

/** Creates an empty collection, with helpers that ingest batches and read results through the CLI. */
export async function createTestCollection(app, name = `c${++count}`, collections = FILE_COLLECTIONS) {
  const source = await addSource(app, commandLine, { name, kind: "files", config: {}, collections });
  const collection = app.getCollection(source.collections[0].id);
  return {
    ...createListingReader(app, name),
    name,
    collection,
    async ingest(...batches) {
      let result;
      for (const batch of batches) {
        result = await ingestBatch(collection, job, batch);
        await updateModel(collection, job);
      }
      return result;
    },
    isModelValid: async () => (await verifyModel(collection, job)).equal,
  };
}

/** Returns helpers that read a collection through the CLI. */
export function createListingReader(app, name) {
  const formatDay = (time) => time.replace("T00:00:00.000Z", "");
  return {
    history: (...options) => listCommandRows(app, "history", name, ...options),
    roster: (...options) => listCommandRows(app, "roster", name, ...options),
    /** Returns lines such as `2024-01-01 e1 title a→b`. */
    changes: async () =>
      (await listCommandRows(app, "history", name)).map(
        (c) => `${formatDay(c.changed_at)} ${c.entity_id} ${c.field_name} ${c.old_value}→${c.new_value}`,
      ),
    movements: async () =>
      (await listCommandRows(app, "movements", name)).map(
        (m) => `${formatDay(m.changed_at)} ${m.entity_id} ${m.kind}`,
      ),
  };
}
