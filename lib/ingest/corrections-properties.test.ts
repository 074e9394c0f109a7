/** Imports successive exports of a table of periods that is corrected between them. It reads versions, not the model. */
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { readFileBatches } from "#lib/connectors/files/index.ts";
import { writeAllBatches } from "#lib/sources/batch-writer.ts";
import { getEntityIds } from "#lib/storage/entities.ts";
import { ALL_ENTITIES } from "#lib/storage/scope.ts";
import { loadAllHistories } from "#lib/storage/version-store.ts";
import { createTempDirectory, openTestApp } from "#test/app.ts";
import { createTestCollection, job } from "#test/collection.ts";
import { writeTestFile } from "#test/files.ts";
import { getPropertyOptions } from "#test/properties.ts";
import { ingestBatch } from "./ingest-batch.ts";
import { undoDatedFile } from "./undo.ts";

const app = await openTestApp();
const directory = createTempDirectory();
const PERSON_COUNT = 200;

const createTuple = (arbitrary, length) => fc.array(arbitrary, { minLength: length, maxLength: length });
const value = fc.constantFrom("a", "b", "");
/** It sets, deletes or moves a person's row of `day`, or ends the last row. */
const edit = fc.record({
  kind: fc.constantFrom("set", "set", "delete", "move", "end", "none", "none", "none"),
  day: fc.constantFrom(12, 14, 16),
  otherDay: fc.constantFrom(12, 14, 16),
  end: fc.constantFrom("", "2024-01-20", "2024-01-24"),
  values: fc.record({ team: value, site: value }),
});
const tableExport = fc.record({
  edits: createTuple(createTuple(edit, 2), PERSON_COUNT),
  names: fc.constantFrom(["team", "site"], ["team", "site"], ["team"], ["site"]),
  /** It is undone after this many more imports. */
  undoDelay: fc.option(fc.nat(3), { freq: 2 }),
});

function applyEdit(person, { kind, day, otherDay, end, values }) {
  const row = person.rows[day];
  if (kind === "set") person.rows[day] = values;
  if (kind === "end") person.end = end;
  if (kind === "delete" || kind === "move") delete person.rows[day];
  if (kind === "move" && row) person.rows[otherDay] = row;
}

function buildCsv(people, names) {
  const lines = people.flatMap(({ rows, end }, id) =>
    Object.entries(rows).map(([day, values], index, entries) => [
      `E${id}`,
      `2024-01-${day}`,
      entries[index + 1] ? `2024-01-${entries[index + 1][0] - 1}` : end,
      ...names.map((name) => values[name]),
    ]),
  );
  return `${[["id", "valid_from", "valid_to", ...names], ...lines].join("\n")}\n`;
}

async function createCollection(batchOptions) {
  const { collection } = await createTestCollection(app);
  return {
    /** Returns the import's commit id. */
    async importCsv(csv) {
      const file = { name: "export.csv", path: writeTestFile(directory, "export.csv", csv) };
      const context = { ...job, fields: [], addNotice() {} };
      const batches = readFileBatches(file, { id: ["id"], atColumn: "valid_from" }, context, batchOptions);
      await writeAllBatches(batches, (batch) => ingestBatch(collection, job, batch));
      return (await collection.getState()).datedFiles.at(-1).commit;
    },
    undo: (commit) => undoDatedFile(collection, job, commit),
    async listChanges() {
      const state = await collection.getState();
      const scope = collection.getScope(state);
      const ids = await getEntityIds(collection.db, scope, ALL_ENTITIES);
      const changes = [];
      for (const [entity, { versions }] of await loadAllHistories(collection.db, scope, [...ids.keys()])) {
        const values = [];
        for (const { at, fields, cells } of versions)
          for (const [index, field] of fields.entries()) {
            const name = state.catalog.fields[field - 1]?.name ?? "listed";
            if (cells[index] !== (values[field] ?? ""))
              changes.push(`${ids.get(entity)} ${new Date(at).getUTCDate()} ${name} ${cells[index]}`);
            values[field] = cells[index];
          }
      }
      return changes.sort();
    },
  };
}

test.each([
  ["--replace", { replace: true }],
  ["sync --accept", { isLatest: true, accept: true }],
])(
  "undoing exports that %s loaded gives the history of a source that never had them",
  async (_, batchOptions) => {
    const property = fc.asyncProperty(fc.noBias(createTuple(tableExport, 4)), async (tableExports) => {
      const people = Array.from({ length: PERSON_COUNT }, () => ({ rows: { 10: { team: "a", site: "a" } } }));
      const actual = await createCollection(batchOptions);
      const loaded = new Map();
      for (let step = 0; step < tableExports.length + 3; step++) {
        if (step < tableExports.length) {
          const { edits, names, undoDelay } = tableExports[step];
          for (const [id, person] of people.entries()) for (const each of edits[id]) applyEdit(person, each);
          const csv = buildCsv(people, names);
          loaded.set(await actual.importCsv(csv), { csv, names, undoStep: step + (undoDelay ?? Infinity) });
        }
        for (const [commit, { undoStep }] of loaded)
          if (undoStep === step && loaded.delete(commit)) await actual.undo(commit);
      }
      const expected = await createCollection(batchOptions);
      for (const { csv } of loaded.values()) await expected.importCsv(csv);
      const changes = await actual.listChanges();
      expect(changes).toEqual(await expected.listChanges());

      const latest = [...loaded.values()].at(-1);
      if (!batchOptions.accept || latest?.names.length !== 2) return;
      const mirror = await createCollection({});
      await mirror.importCsv(latest.csv);
      expect(changes).toEqual(await mirror.listChanges());
    });
    await fc.assert(property, getPropertyOptions(1));
  },
  600_000,
);
