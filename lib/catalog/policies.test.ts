import { expect, test } from "vitest";
import { commandLine } from "#lib/auth/viewer.ts";
import { openQueryContext } from "#lib/queries/query-context.ts";
import { startReview } from "#lib/sources/snapshots.ts";
import { openTestApp } from "#test/app.ts";
import { buildSnapshotBatch, createTestCollection } from "#test/collection.ts";
import { runTestCommand } from "#test/command.ts";
import { createImportWorkspace } from "#test/import-workspace.ts";

const app = await openTestApp();
const analyst = { name: "ana@example.com", role: "analyst", sources: "all", restricted: false };
const listVisibleFields = async ({ name }) =>
  (await openQueryContext(app, analyst, name)).fields.map((runFieldCommand) => runFieldCommand.name);
const buildSingleRowSnapshot = (at, values, extra) =>
  buildSnapshotBatch(at, [{ id: "e1", ...values }], Object.keys(values), extra);
const held = { getHoldReason: () => "the test holds it" };
const reviewSnapshot = ({ name }, at, decision) =>
  startReview(app, commandLine, name, Date.parse(at), decision).finished;
const runFieldCommand = async (...args) =>
  expect((await runTestCommand(app, ["field", ...args])).code).toBe(0);

test("restores the restricted policy when an admin-restricted or merged field leaves the ignore list", async () => {
  const subject = await createTestCollection(app);
  await subject.ingest(
    buildSingleRowSnapshot("2024-01-01", { team: "a", note: "x", band: "1" }),
    buildSingleRowSnapshot("2024-02-01", { team: "a", note: "x", grade: "1" }),
  );
  for (const name of ["note", "band"])
    await runFieldCommand("set", subject.name, name, "--policy", "restricted");
  await runFieldCommand("merge", subject.name, "band", "grade");
  await runFieldCommand("unmerge", subject.name, "band");
  await subject.ingest(
    buildSingleRowSnapshot("2024-03-01", { team: "a" }, { tracking: { ignore: [], only: ["team"] } }),
    buildSingleRowSnapshot("2024-04-01", { team: "a", note: "y" }, { tracking: { ignore: [] } }),
  );
  expect(await listVisibleFields(subject)).toEqual(["team"]);
  expect(await subject.changes()).toContain("2024-04-01 e1 note x→y");
});

test("matches a merged field on a tracking list by either name", async () => {
  const subject = await createTestCollection(app);
  await subject.ingest(
    buildSingleRowSnapshot("2024-01-01", { dept: "a" }),
    buildSingleRowSnapshot("2024-02-01", { team: "b" }),
  );
  await runFieldCommand("merge", subject.name, "dept", "team");
  await subject.ingest(
    buildSingleRowSnapshot("2024-03-01", { team: "c" }, { tracking: { ignore: [], only: ["team"] } }),
  );
  expect(await subject.changes()).toEqual([
    "2024-01-01 e1 team →a",
    "2024-02-01 e1 team a→b",
    "2024-03-01 e1 team b→c",
  ]);
});

test("restricts a field that a held snapshot classified as sensitive when the snapshot is accepted", async () => {
  const subject = await createTestCollection(app);
  const columns = [{ key: "job", name: "job", policy: "restricted", sensitivity: "pay" }];
  await subject.ingest(
    buildSingleRowSnapshot("2024-01-01", { team: "a", job: "{}" }),
    buildSingleRowSnapshot("2024-02-01", { team: "a", job: '{"salary":5}' }, { ...held, columns }),
  );
  await reviewSnapshot(subject, "2024-02-01", "accept");
  expect(await subject.changes()).toContain('2024-02-01 e1 job {}→{"salary":5}');
  expect(await listVisibleFields(subject)).toEqual(["team"]);
});

test("applies a held snapshot's tracking list on accept and not on discard", async () => {
  const subject = await createTestCollection(app);
  const trackOnly = (...names) => ({ tracking: { ignore: [], only: names } });
  await subject.ingest(
    buildSingleRowSnapshot("2024-01-01", { team: "a" }),
    buildSingleRowSnapshot("2024-02-01", { team: "a", desk: "1" }, { ...held, ...trackOnly("team") }),
  );
  await reviewSnapshot(subject, "2024-02-01", "discard");
  await subject.ingest(
    buildSingleRowSnapshot("2024-03-01", { desk: "2" }),
    buildSingleRowSnapshot("2024-04-01", { desk: "3" }, trackOnly("team")),
    buildSingleRowSnapshot("2024-05-01", { desk: "4" }, { ...held, ...trackOnly("desk") }),
  );
  await reviewSnapshot(subject, "2024-05-01", "accept");
  expect(await subject.changes()).toEqual(["2024-03-01 e1 desk →2", "2024-05-01 e1 desk 2→4"]);
});

test("keeps the value of a field that was ignored when a held JSON file was read", async () => {
  const subject = await createTestCollection(app);
  const buildJsonSnapshot = (at, team, extra) =>
    buildSnapshotBatch(at, [{ id: "e1", team, desk: "1" }], undefined, extra);
  await subject.ingest(buildJsonSnapshot("2024-01-01", "a"));
  await runFieldCommand("set", subject.name, "desk", "--policy", "ignored");
  await subject.ingest(buildJsonSnapshot("2024-02-01", "b", held));
  await runFieldCommand("set", subject.name, "desk", "--policy", "tracked");
  await reviewSnapshot(subject, "2024-02-01", "accept");
  expect(await subject.roster()).toEqual([{ entity_id: "e1", fields: { team: "b", desk: "1" } }]);
});

test("hides a column whose values or custom field labels contradict its name", async () => {
  const record = {
    id: 1,
    Title: "Mrs",
    Position: "Analyst",
    Employee: "80.50",
    Employer: "£120.00",
    Department: { id: 4, name: "Health Insurance" },
    extra: [{ label: "Passport", value: "X1234567" }],
  };
  const { load, policies } = createImportWorkspace(app, "values", {
    "2024-01-01.json": JSON.stringify([record]),
  });
  await load("2024-01-01.json --id id");
  expect((await policies()).sort()).toEqual([
    "Department tracked",
    "Employee restricted",
    "Employer restricted",
    "Position tracked",
    "Title restricted",
    "extra blocked",
  ]);
  expect((await openQueryContext(app, commandLine, "values")).roles.title.name).toBe("Position");
});
