/** A model-based test: each operation runs a command, and makes the same change to a list of batches for the oracle. */
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createTempDirectory, openTestApp } from "#test/app.ts";
import { createListingReader } from "#test/collection.ts";
import { runTestCommand } from "#test/command.ts";
import { writeTestFile } from "#test/files.ts";
import { computeExpectedHistory, mergeBatchIds } from "#test/oracle.ts";
import { getPropertyOptions } from "#test/properties.ts";

const options = getPropertyOptions(1);

const IDS = ["a", "b", "c", "d", "e"];
const VALUES = {
  title: ["x", "y", ""],
  grade: ["1", "1.0", "2", ""],
  dept: ["p", "q", ""],
  team: ["p", "q", ""],
};
/** The snapshots of days 4 and 6 are never undone, so that every field and id exists. */
const SNAPSHOT_DAYS = [1, 3, 5, 7, 9];

const formatDay = (day) => `2024-01-${String(day).padStart(2, "0")}`;
const pickItem = (items, index) => items[index % items.length];

const recordsArbitrary = fc.uniqueArray(
  fc.record({
    id: fc.constantFrom(...IDS),
    ...Object.fromEntries(Object.entries(VALUES).map(([name, values]) => [name, fc.constantFrom(...values)])),
  }),
  { selector: ({ id }) => id, minLength: 2 },
);
const inputArbitrary = fc.record({
  index: fc.nat(59),
  records: recordsArbitrary,
  // A file has at most one of the two names of a renamed column.
  names: fc
    .tuple(fc.subarray(["title", "grade"], { minLength: 1 }), fc.subarray(["dept", "team"], { maxLength: 1 }))
    .map((parts) => parts.flat()),
});

/** The app, and the state that the oracle expects of it. */
class Installation {
  cwd = createTempDirectory();
  /** By date: the loaded snapshot last, after those that it replaced. */
  snapshots = new Map();
  datedFiles = [];
  datedFileCount = 0;
  blockedFields = new Set();
  erasedIds = new Set();
  numberFields = [];
  fieldMerges = {};
  idMerge = undefined;
  commands = [];

  async run(command) {
    this.commands.push(command);
    const { code, stderr } = await runTestCommand(this.app, command.split(" "), { cwd: this.cwd });
    expect(code, `${this.commands.join("\n")}\n${stderr}`).toBe(0);
  }

  /** Imports a CSV file, and returns the batch that is stored of it. */
  async importFile({ at, names, records }, flags) {
    const header = ["id", ...(at ? [] : ["at"]), ...names];
    // The id z is never erased, so no file is empty.
    const rows = [...records, { ...records[0], id: "z" }];
    const lines = [header, ...rows.map((record) => header.map((name) => record[name]))];
    this.commands.push(`# ${lines.join(" | ")}`);
    const file = `file${this.commands.length}.csv`;
    writeTestFile(this.cwd, file, lines.join("\n"));
    await this.run(`import ${file} --source staff --id id ${flags}`);
    return { at, names: names.filter((name) => !this.blockedFields.has(name)), records: rows };
  }

  async importSnapshot(batch) {
    const stored = await this.importFile(batch, `--at ${batch.at} --accept --replace`);
    this.snapshots.getOrInsert(batch.at, []).push(stored);
  }

  async expectHistory() {
    const loadedBatches = [
      ...this.snapshots.values().flatMap((stack) => stack.slice(-1)),
      ...this.datedFiles,
    ];
    const batches = loadedBatches.map((batch) => {
      const names = batch.names.filter((name) => !this.blockedFields.has(name));
      const records = batch.records
        .filter(({ id }) => !this.erasedIds.has(id))
        .map((record) => Object.fromEntries(["id", "at", ...names].map((name) => [name, record[name]])));
      return { at: batch.at, names, records };
    });
    const reader = createListingReader(this.app, "staff");
    const actual = {
      changes: await reader.changes(),
      movements: await reader.movements(),
      roster: await reader.roster(),
    };
    expect(actual, this.commands.join("\n")).toEqual(
      computeExpectedHistory(
        this.idMerge ? mergeBatchIds(batches, ...this.idMerge) : batches,
        this.fieldMerges,
        this.numberFields,
      ),
    );
  }
}

const OPERATIONS = {
  importSnapshot: (state, { index, ...batch }) =>
    state.importSnapshot({ ...batch, at: formatDay(pickItem(SNAPSHOT_DAYS, index)) }),

  async importDatedRows(state, { names, records }) {
    // Two files never share a day, since ties are ordered only within a file.
    const days = [2, 11].map((day) => formatDay(day + state.datedFileCount));
    state.datedFileCount++;
    const rows = records.map((record, index) => ({ ...record, at: pickItem(days, index) }));
    const stored = await state.importFile({ names, records: rows }, "--at-column at");
    state.datedFiles.push({ ...stored, runId: (await state.app.runs.list())[0].id });
  },

  async undoSnapshot(state, { index }) {
    const loadedDays = SNAPSHOT_DAYS.map(formatDay).filter((day) => state.snapshots.get(day)?.length);
    const day = pickItem(loadedDays, index);
    if (!day) return;
    await state.run(`undo staff --at ${day}`);
    state.snapshots.get(day).pop();
  },

  async undoDatedRows(state, { index }) {
    const file = pickItem(state.datedFiles, index);
    if (!file) return;
    await state.run(`undo staff --run ${file.runId}`);
    state.datedFiles = state.datedFiles.filter((other) => other !== file);
  },

  async toggleType(state) {
    state.numberFields = state.numberFields.length > 0 ? [] : ["grade"];
    await state.run(`field set staff grade --type ${state.numberFields.length > 0 ? "number" : "code"}`);
  },

  async togglePolicy(state, { index }) {
    const [blockedField] = state.blockedFields;
    const field = blockedField ?? pickItem(["title", "grade"], index);
    state.blockedFields = new Set(blockedField ? [] : [field]);
    await state.run(
      `field set staff ${field} --policy ${blockedField ? pickItem(["tracked", "restricted"], index) : "blocked"}`,
    );
  },

  async purgeField(state) {
    for (const field of state.blockedFields) {
      await state.run(`purge staff ${field} --yes`);
      for (const batch of [...state.snapshots.values(), state.datedFiles].flat())
        batch.names = batch.names.filter((name) => name !== field);
    }
  },

  async toggleFieldMerge(state) {
    await state.run(state.fieldMerges.dept ? "field unmerge staff dept" : "field merge staff dept team");
    state.fieldMerges = state.fieldMerges.dept ? {} : { dept: "team" };
  },

  async toggleIdMerge(state, { index }) {
    const ids = IDS.filter((id) => !state.erasedIds.has(id));
    const pair = [pickItem(ids, index), pickItem(ids, index + 1)];
    await state.run(
      state.idMerge ? `entity unmerge staff ${state.idMerge[0]}` : `entity merge staff ${pair.join(" ")}`,
    );
    state.idMerge = state.idMerge ? undefined : pair;
  },

  async eraseEntity(state, { index }) {
    const id = pickItem(IDS, index);
    await state.run(`erase staff ${id} --yes`);
    const linkedIds = state.idMerge?.includes(id) ? state.idMerge : [id];
    if (linkedIds === state.idMerge) state.idMerge = undefined;
    state.erasedIds = state.erasedIds.union(new Set(linkedIds));
  },

  async rebuildHistory(state) {
    await state.run("verify staff");
    await state.run("rebuild staff");
  },

  async restoreBackup(state) {
    await state.run("backup staff.backup --unencrypted --overwrite");
    await state.app.close();
    state.app = await openTestApp();
    await state.run("restore staff.backup");
  },
};

/** Every run has each operation, and repeats those that undo themselves or that others depend on. */
const OPERATION_NAMES = [
  ...Object.keys(OPERATIONS),
  ...["importSnapshot", "importSnapshot", "importSnapshot", "importDatedRows", "undoSnapshot"],
  ...["togglePolicy", "toggleFieldMerge", "toggleIdMerge"],
];

test("after any sequence of imports, undos, edits, merges, erasures, rebuilds and restores, history equals the oracle's", {
  timeout: 120_000 * options.numRuns,
}, async () => {
  const { length } = OPERATION_NAMES;
  await fc.assert(
    fc.asyncProperty(
      fc.noBias(fc.shuffledSubarray(OPERATION_NAMES, { minLength: length })),
      fc.noBias(fc.array(inputArbitrary, { minLength: length, maxLength: length })),
      async (names, inputs) => {
        const state = new Installation();
        state.app = await openTestApp();
        for (const [at, ids, renamedColumn] of [
          [formatDay(4), IDS.slice(0, 3), "dept"],
          [formatDay(6), IDS.slice(2), "team"],
        ]) {
          const records = ids.map((id) => ({ id, title: "x", grade: "1", [renamedColumn]: "p" }));
          await state.importSnapshot({ at, names: ["title", "grade", renamedColumn], records });
        }
        await state.run("field set staff grade --type code");
        for (const [index, name] of names.entries()) {
          await OPERATIONS[name](state, inputs[index]);
          await state.expectHistory();
        }
        await state.run("verify staff");
        await state.app.close();
      },
    ),
    options,
  );
});
