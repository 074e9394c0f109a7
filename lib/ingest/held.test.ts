import { beforeAll, expect, test } from "vitest";
import { commandLine } from "#lib/auth/viewer.ts";
import { recoverAfterCrash } from "#lib/sources/crash-recovery.ts";
import { startReview } from "#lib/sources/snapshots.ts";
import { deleteUncommittedRows } from "#lib/storage/housekeeping.ts";
import { openTestApp } from "#test/app.ts";
import { buildSnapshotBatch, createTestCollection } from "#test/collection.ts";
import { runWithFault } from "#test/faults/inject.ts";

let app;
beforeAll(async () => {
  app = await openTestApp();
});

const buildSnapshot = (at, size, title) =>
  buildSnapshotBatch(
    at,
    Array.from({ length: size }, (_, i) => ({ id: `e${i}`, title })),
    ["title"],
  );
const reviewSnapshot = (subject, at, decision) =>
  startReview(app, commandLine, subject.name, Date.parse(at), decision).finished;

test.each([
  [30, 20, "committed"],
  [30, 19, "held"],
  [12, 3, "committed"],
  [3, 0, "held"],
])("given a snapshot of %i rows, the next snapshot of %i rows is %s", async (before, after, status) => {
  const subject = await createTestCollection(app);
  expect(
    (await subject.ingest(buildSnapshot("2024-01-01", before, "a"), buildSnapshot("2024-02-01", after, "a")))
      .status,
  ).toBe(status);
});

test("leaves history unchanged for a held snapshot, and accepting it later equals accepting it immediately", async () => {
  const [first, small, later] = [
    ["2024-01-01", 30, "a"],
    ["2024-02-01", 5, "b"],
    ["2024-03-01", 30, "a"],
  ];
  const subject = await createTestCollection(app);
  await subject.ingest(buildSnapshot(...first));
  const historyBefore = await subject.history();
  await subject.ingest(buildSnapshot(...small));
  expect(await subject.history()).toEqual(historyBefore);
  await subject.ingest(buildSnapshot(...later));
  expect((await reviewSnapshot(subject, "2024-02-01", "accept")).status).toBe("done");

  const acceptedImmediately = await createTestCollection(app);
  await acceptedImmediately.ingest(
    buildSnapshot(...first),
    { ...buildSnapshot(...small), accept: true },
    buildSnapshot(...later),
  );
  expect(await subject.changes()).toEqual(await acceptedImmediately.changes());
  expect(await subject.movements()).toEqual(await acceptedImmediately.movements());
  expect((await subject.movements()).filter((line) => line.endsWith("returned"))).toHaveLength(25);
});

test("fails to accept a discarded snapshot", async () => {
  const subject = await createTestCollection(app);
  await subject.ingest(buildSnapshot("2024-01-01", 30, "a"), buildSnapshot("2024-02-01", 5, "b"));
  expect((await reviewSnapshot(subject, "2024-02-01", "discard")).status).toBe("done");
  expect((await reviewSnapshot(subject, "2024-02-01", "accept")).failures).toMatchObject([
    { code: "not-found" },
  ]);
  expect(await subject.roster()).toHaveLength(30);
});

/** Returns the highest id of an uncommitted write that has rows, or 0. */
function findAbandonedWrite({ collection }) {
  return deleteUncommittedRows(collection.db, collection.id, 0, []);
}

test("deletes the rows of a held snapshot that another of its date replaces", async () => {
  const subject = await createTestCollection(app);
  await subject.ingest(buildSnapshot("2024-01-01", 30, "a"), buildSnapshot("2024-02-01", 5, "b"));
  await subject.ingest(buildSnapshot("2024-02-01", 30, "b"));
  expect(await findAbandonedWrite(subject)).toBe(0);
});

test("crash recovery deletes the rows that a failed discard left", async () => {
  const subject = await createTestCollection(app);
  await subject.ingest(buildSnapshot("2024-01-01", 30, "a"), buildSnapshot("2024-02-01", 5, "b"));
  const fault = { at: ({ name }) => name === "store/delete-writes", persistent: true };
  const { result } = await runWithFault(app.db, fault, () =>
    reviewSnapshot(subject, "2024-02-01", "discard"),
  );
  expect(result.status).toBe("failed");
  app.clearCollectionCache();
  await recoverAfterCrash(app);
  expect(await findAbandonedWrite(subject)).toBe(0);
});
