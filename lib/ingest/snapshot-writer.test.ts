import { beforeAll, expect, test } from "vitest";
import { openTestApp } from "#test/app.ts";
import { buildSnapshotBatch, createTestCollection } from "#test/collection.ts";

let app;
beforeAll(async () => {
  app = await openTestApp();
});

/** 1,200 of these rows fill several chunks of a first snapshot. */
const buildRecords = (count, getTitle = () => "a") =>
  Array.from({ length: count }, (_, index) => ({ id: `e${index}`, title: getTitle(index) }));

test("a first snapshot finds duplicates of ids from earlier chunks, and keeps the rows after them", async () => {
  const subject = await createTestCollection(app);
  const duplicates = [
    { id: "e0", title: "a" },
    { id: "e1", title: "b" },
  ];
  const records = buildRecords(2400).toSpliced(1200, 0, ...duplicates);
  const { counts } = await subject.ingest(buildSnapshotBatch("2024-01-01", records, ["title"]));
  expect(counts).toMatchObject({ records: 2399, setAside: 2 });
  expect((await subject.roster()).map(({ entity_id }) => entity_id).sort()).toEqual(
    buildRecords(2400)
      .toSpliced(1, 1)
      .map(({ id }) => id)
      .sort(),
  );
});

test("a snapshot that changes nearly every row leaves the unchanged entities between them as they are", async () => {
  const subject = await createTestCollection(app);
  const getTitle = (index) => (index % 50 === 7 ? "a" : "b");
  const { counts } = await subject.ingest(
    buildSnapshotBatch("2024-01-01", buildRecords(200), ["title"]),
    buildSnapshotBatch("2024-02-01", buildRecords(200, getTitle), ["title"]),
  );
  expect(counts).toMatchObject({ records: 200, changed: 196, left: 0 });
  expect((await subject.changes()).filter((change) => change.includes(" e57 "))).toEqual([
    "2024-01-01 e57 title →a",
  ]);
});

test("records a leaver whose row was rejected in the cached snapshot, and whom a back-dated one lists", async () => {
  const subject = await createTestCollection(app);
  await subject.ingest(
    buildSnapshotBatch("2024-02-01", [{ id: "a" }, { id: "b", isRejected: true }]),
    buildSnapshotBatch("2024-01-01", [{ id: "a" }, { id: "b" }]),
    buildSnapshotBatch("2024-03-01", [{ id: "a" }]),
  );
  expect(await subject.movements()).toContain("2024-03-01 b left");
});
