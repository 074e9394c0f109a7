import { afterEach, beforeAll, expect, test, vi } from "vitest";
import { commandLine } from "#lib/auth/viewer.ts";
import { FieldtrailError } from "#lib/errors.ts";
import { mergeFields } from "#lib/ingest/edit-fields.ts";
import { openQueryContext } from "#lib/queries/query-context.ts";
import { runWithBatchWriter } from "#lib/sources/batch-writer.ts";
import { executeDirectly, openTestApp } from "#test/app.ts";
import { buildSnapshotBatch, createTestCollection, job } from "#test/collection.ts";
import { runTestCommand } from "#test/command.ts";
import { rebuildModel, updateModel } from "./model.ts";

let app;
beforeAll(async () => {
  app = await openTestApp();
});

afterEach(() => vi.restoreAllMocks());

const buildTitleSnapshot = (at, ...values) =>
  buildSnapshotBatch(
    at,
    values.map((title, i) => ({ id: `e${i}`, title })),
    ["title"],
  );

/** Calls `before` ahead of each statement that derives changes, to observe, delay or fail it. */
function interceptDiffs(before) {
  const { selectBinary } = app.db.background;
  return vi.spyOn(app.db.background, "selectBinary").mockImplementation(async (statement, params) => {
    if (statement.file === "model/text-changes") await before(params);
    return selectBinary(statement, params);
  });
}

test("a model failure after ingestion fails the run and reports stale history, which the next run updates", async () => {
  const subject = await createTestCollection(app);
  await subject.ingest(buildTitleSnapshot("2024-01-01", "a"));
  const spy = interceptDiffs(() => {
    throw new FieldtrailError("database", "The disk is full.");
  });
  const run = await app.runs.start({ kind: "import", source: subject.name, actor: "test" }, (active) =>
    runWithBatchWriter(
      app,
      active,
      subject.collection,
      async (ingestInRun) => void (await ingestInRun(buildTitleSnapshot("2024-02-01", "b"))),
    ),
  ).finished;
  spy.mockRestore();

  expect(run).toMatchObject({
    status: "failed",
    failures: [{ message: expect.stringMatching(/history update failed/) }],
  });
  expect((await openQueryContext(app, commandLine, subject.name)).isBehind).toBe(true);
  expect((await runTestCommand(app, ["history", subject.name])).stderr).toMatch(/History is behind/);
  expect(await subject.changes()).toEqual(["2024-01-01 e0 title →a"]);
  expect((await runTestCommand(app, ["verify", subject.name])).code).toBe(1);

  expect((await runTestCommand(app, ["sync", subject.name])).code).toBe(0);
  expect((await openQueryContext(app, commandLine, subject.name)).isBehind).toBe(false);
  expect(await subject.changes()).toEqual(["2024-01-01 e0 title →a", "2024-02-01 e0 title a→b"]);
  expect((await runTestCommand(app, ["verify", subject.name])).code).toBe(0);
});

test("history stays readable during a rebuild, and the new generation includes batches ingested meanwhile", async () => {
  const subject = await createTestCollection(app);
  await subject.ingest(buildTitleSnapshot("2024-01-01", "a", "x"));
  const before = (await subject.collection.getState()).model.generation;
  let during;
  interceptDiffs(async ({ entities }) => {
    if (entities.length > 0) return;
    await subject.ingest(buildTitleSnapshot("2024-02-01", "b", "x"));
    during = await subject.changes();
  });
  await rebuildModel(subject.collection, job);

  expect(during).toEqual(["2024-01-01 e0 title →a", "2024-01-01 e1 title →x", "2024-02-01 e0 title a→b"]);
  expect((await subject.collection.getState()).model.generation).toBeGreaterThan(before);
  expect(await subject.changes()).toEqual(during);
  expect(await subject.isModelValid()).toBe(true);
});

test("a cancelled rebuild leaves the live history unchanged", async () => {
  const subject = await createTestCollection(app);
  await subject.ingest(buildTitleSnapshot("2024-01-01", "a"));
  const { model } = await subject.collection.getState();
  const controller = new AbortController();
  interceptDiffs(() => controller.abort());
  await expect(rebuildModel(subject.collection, { ...job, signal: controller.signal })).rejects.toThrow();
  expect((await subject.collection.getState()).model).toEqual(model);
  expect(await subject.changes()).toEqual(["2024-01-01 e0 title →a"]);
});

test("an incremental step derives only entities with new versions, and none for an unchanged snapshot", async () => {
  const subject = await createTestCollection(app);
  const values = Array(500).fill("a");
  await subject.ingest(buildTitleSnapshot("2024-01-01", ...values));
  const derived = [];
  interceptDiffs(({ entities }) => derived.push(entities));
  await subject.ingest(buildTitleSnapshot("2024-02-01", ...values.with(7, "b").with(300, "")));
  const outcome = await subject.ingest(
    buildTitleSnapshot("2024-03-01", ...values.with(7, "b").with(300, "")),
  );
  await updateModel(subject.collection, job);
  expect(derived).toEqual([[8, 301]]);
  expect(outcome.counts).toMatchObject({ records: 500, versions: 0 });
});

test.each([
  { joinerCount: 1, diffCount: 0 },
  { joinerCount: 1000, diffCount: 1 },
])(
  "a step with $joinerCount joiners runs $diffCount further diffs, and writes the rows of a rebuild",
  async ({ joinerCount, diffCount }) => {
    const subject = await createTestCollection(app);
    const buildSnapshot = (at, ...records) => buildSnapshotBatch(at, records, ["department", "title"]);
    const department = "𝒜".repeat(201);
    const returner = { id: "returner", department: "Sales", title: "x" };
    const mover = { id: "mover", department: "Sales", title: "a a" };
    const joiners = Array.from({ length: joinerCount }, (_, index) => ({ id: `j${index}`, title: "x" }));
    await subject.ingest(
      buildSnapshot("2024-01-01", mover, returner),
      buildSnapshot("2024-02-01", { ...mover, title: "a  a" }),
    );
    const execute = vi.spyOn(app.db.background, "execute");
    await subject.ingest(
      buildSnapshot(
        "2024-03-01",
        { ...mover, department, title: "b" },
        { ...returner, title: "y" },
        ...joiners,
      ),
    );

    expect(execute.mock.calls.filter(([{ file }]) => file === "model/write-changes")).toHaveLength(diffCount);
    expect(await subject.changes()).toContain("2024-03-01 mover title a a→b");
    expect(await subject.isModelValid()).toBe(true);
  },
);

test.each([
  ["changes", "new_value = 'c'"],
  ["assignments", "is_employed = false"],
  ["change_counts", "change_count = 7"],
  ["respellings", "seq = 7"],
])("verify detects an altered value in %s, and a rebuild repairs it", async (table, assignment) => {
  const subject = await createTestCollection(app);
  await subject.ingest(
    buildTitleSnapshot("2024-01-01", "a a", "b"),
    buildTitleSnapshot("2024-02-01", "a  a", "x"),
  );
  await executeDirectly(
    app,
    `ALTER TABLE ${table} UPDATE ${assignment} WHERE collection = ${subject.collection.id} SETTINGS mutations_sync = 2`,
  );
  expect(await runTestCommand(app, ["verify", subject.name])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/differs/),
  });
  expect((await runTestCommand(app, ["rebuild", subject.name])).code).toBe(0);
  expect((await runTestCommand(app, ["verify", subject.name])).code).toBe(0);
});

test("a rebuild finds respellings that occur only in a merged column or a stated value", async () => {
  const subject = await createTestCollection(app);
  const second = buildSnapshotBatch("2024-02-01", [{ id: "1", crew: "a  a", note: "b b" }], ["crew", "note"]);
  const statedValue = { column: second.columns[1], effectiveAt: Date.parse("2024-03-01"), value: "b  b" };
  await subject.ingest(
    buildSnapshotBatch("2024-01-01", [{ id: "1", squad: "a a", note: "b b" }], ["squad", "note"]),
    { ...second, statedValues: [[{ id: "1", values: [statedValue] }]] },
  );
  await mergeFields(subject.collection, job, 3, 1);
  await rebuildModel(subject.collection, job);

  expect(await subject.changes()).toEqual(["2024-01-01 1 note →b b", "2024-01-01 1 squad →a a"]);
  expect(await subject.isModelValid()).toBe(true);
});
