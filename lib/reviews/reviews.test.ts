import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { exportEvidence } from "#components/review/export.ts";
import { commandLine } from "#lib/auth/viewer.ts";
import { openQueryContext } from "#lib/queries/query-context.ts";
import { createTempDirectory, openTestApp } from "#test/app.ts";
import { runTestCommand } from "#test/command.ts";
import { findStoredFilesContaining } from "#test/file-search.ts";
import { createImportWorkspace } from "#test/import-workspace.ts";
import {
  decideRows,
  listReviewLines,
  listRows,
  signOffNextReview,
  signOffOpenReview,
  startNextReview,
} from "#test/reviews.ts";
import { collectExport } from "#test/series.ts";
import { decisionSchema, discardReview, signOffReview } from "./actions.ts";

let now = Date.parse("2024-01-31T12:00Z");
const app = await openTestApp({ now: () => now });
const { load, run } = createImportWorkspace(app, "hr");
const HEADER = "id,Name,Manager,Dept,Salary,Gender";
const analyst = { name: "ana@example.com", role: "analyst", sources: "all", restricted: false };
const payrollAnalyst = { ...analyst, restricted: ["pay"] };
const salesAnalyst = { ...payrollAnalyst, scopes: [{ collection: "hr", field: "Dept", value: "Sales" }] };

async function importRows(options, ...lines) {
  const { code, stderr } = await load(`- --id id --accept --at ${options}`, lines.join("\n"));
  expect(code, stderr).toBe(0);
}
const runSuccessfully = async (line) => expect(await run(line)).toMatchObject({ code: 0 });
const listLines = (options) => listReviewLines(app, "hr", options);
const signOffAs = async (viewer, number) =>
  signOffReview(app, await openQueryContext(app, viewer, "hr"), number);

const FEBRUARY = [
  HEADER,
  "1,Ada Ash,,Sales,55000,F",
  "2,Ben Bay,Zed Zebulon,Legal,46000,X",
  "3,Zed Zebulon,,Legal,27000,M",
  "5,Eve Elm,,Sales,70000,F",
];

// The tests are consecutive steps of one company's reviews.
test("lists the period's changes, movements and starting pay, and filters and sorts them by size", async () => {
  await importRows(
    "2024-01-31",
    HEADER,
    "1,Ada Ash,,Sales,50000,F",
    "2,Ben Bay,Ada Ash,Legal,40000,M",
    "3,Zed Zebulon,,Legal,30000,M",
    "4,Di Dale,,Sales,1000,F",
  );
  now = Date.parse("2024-03-01T12:00Z");
  await importRows("2024-02-29", ...FEBRUARY);
  await expect(startNextReview(app, "hr", { from: "2024-02-01", to: "2024-02-29" }, analyst)).rejects.toThrow(
    "may read pay",
  );
  await expect(startNextReview(app, "hr", { from: "2024-02-01", to: "2042-02-28" })).rejects.toThrow(
    "within 92 days",
  );
  await startNextReview(app, "hr", { from: "2024-01-01", to: "2024-02-29" });
  expect(await listLines()).toEqual([
    "02-29 1 Salary 50000→55000 new pending",
    "02-29 2 Manager Ada Ash→Zed Zebulon new pending",
    "02-29 2 Salary 40000→46000 new pending",
    "02-29 2 Gender M→X new pending",
    "02-29 3 Salary 30000→27000 new pending",
    "02-29 4 left new pending",
    "02-29 5 joined new pending",
    "02-29 5 Salary →70000 new pending",
  ]);
  const listPercents = async (query) => (await listRows(app, "hr", query)).map(({ percent }) => percent);
  expect(await listPercents({ size: { direction: "up", percent: 10 } })).toEqual([15]);
  expect(await listPercents({ size: { direction: "down", percent: 0 } })).toEqual([-10]);
  expect(await listPercents({ field: "Salary", sort: { by: "size", desc: true } })).toEqual([
    15,
    10,
    -10,
    null,
  ]);
  const byName = await listRows(app, "hr", { sort: { by: "name", desc: true } });
  expect([byName[0].entity.name, byName.at(-1).entity.name]).toEqual(["Zed Zebulon", "Ada Ash"]);
});

test("lets a viewer decide only the rows that they may read, and sign off only if that is all of them", async () => {
  expect(
    decisionSchema.safeParse({ number: 1, generation: 1, rows: [1], decision: "flagged", comment: " " })
      .success,
  ).toBe(false);
  await decideRows(app, "hr", {
    viewer: analyst,
    rows: [1, 2],
    decision: "flagged",
    comment: "Ask Zed Zebulon.",
  });
  await decideRows(app, "hr", { viewer: analyst });
  expect(await listLines({ viewer: analyst })).toEqual([
    "02-29 2 Manager Ada Ash→Zed Zebulon new flagged",
    "02-29 4 left new approved",
    "02-29 5 joined new approved",
  ]);
  await decideRows(app, "hr", { viewer: salesAnalyst });
  expect((await listLines({ decision: "pending" })).map((line) => line.slice(6, 14))).toEqual([
    "2 Salary",
    "2 Gender",
    "3 Salary",
  ]);
  await expect(signOffAs(commandLine, 1)).rejects.toThrow("Still pending: 3");
  await decideRows(app, "hr");
  for (const viewer of [analyst, salesAnalyst])
    await expect(signOffAs(viewer, 1)).rejects.toThrow("no row scope");
  await expect(signOffAs(payrollAnalyst, 1)).rejects.toThrow("fields that you may not read");
});

test("keeps decisions through a rebuild, but not the decision on a row whose values changed", async () => {
  const { generation } = await decideRows(app, "hr");
  await importRows("2024-02-29 --replace", ...FEBRUARY.with(1, "1,Ada Ash,,Sales,95000,F"));
  await runSuccessfully("rebuild hr");
  await expect(signOffAs(commandLine, 1)).rejects.toThrow("Still pending: 1");
  await expect(decideRows(app, "hr", { generation })).rejects.toThrow("History has changed");
  expect(await listLines({ decision: "pending" })).toEqual(["02-29 1 Salary 50000→95000 new pending"]);
  await signOffOpenReview(app, "hr");
  await expect(decideRows(app, "hr")).rejects.toThrow("no longer open");
});

test("shows an undo as a correction in the next review, and neither merge as a new change", async () => {
  const signedRows = await listRows(app, "hr");
  now = Date.parse("2024-04-01T12:00Z");
  await runSuccessfully("undo hr --at 2024-02-29");
  await importRows(
    "2024-03-31",
    ...FEBRUARY.with(0, HEADER.replace("Salary", "Base Salary")).with(2, FEBRUARY[2].replace("2", "22")),
  );
  await runSuccessfully("entity merge hr 2 22");
  expect(await runTestCommand(app, ["field", "merge", "hr", "Salary", "Base Salary"])).toMatchObject({
    code: 0,
  });
  await startNextReview(app, "hr", { to: "2024-03-31" });
  expect(await listRows(app, "hr")).toMatchObject([
    { status: "corrected", timing: "backdated", newValue: "55000", signedNewValue: "95000", percent: 10 },
  ]);
  const pickFrozen = ({ entity, time, ...row }) => ({
    ...row,
    id: entity.id,
    name: entity.name,
    at: time.utcAt,
    field: row.field?.id,
  });
  expect((await listRows(app, "hr", { number: 1 })).map(pickFrozen)).toEqual(signedRows.map(pickFrozen));
  await discardReview(app, await openQueryContext(app, commandLine, "hr"), 2);
  await signOffNextReview(app, "hr", { to: "2024-03-30" });
  expect(await listLines()).toHaveLength(1);
});

test("hides a retracted row under the policy that its undone import caused", async () => {
  now = Date.parse("2024-05-01T12:00Z");
  await importRows("2024-04-30", "id,Name", '1,"{""salary"":5}"', "22,Ben Bay", "3,Zed Zebulon", "5,Eve Elm");
  await signOffNextReview(app, "hr", { to: "2024-04-30" });
  await runSuccessfully("undo hr --at 2024-04-30");
  await startNextReview(app, "hr", { to: "2024-05-31" });
  expect(await listLines()).toEqual(['04-30 1 Name Ada Ash→{"salary":5} retracted pending']);
  expect((await openQueryContext(app, analyst, "hr")).fields.map(({ name }) => name)).toContain("Name");
  for (const number of [3, 4]) expect(await listLines({ viewer: analyst, number })).toEqual([]);
  await signOffOpenReview(app, "hr");
});

test("erases and purges signed rows without a retraction, restores the rest from a backup, and removes them with the source", async () => {
  await runSuccessfully("erase hr 3 --yes");
  await runSuccessfully("field set hr Gender --policy blocked --purge");
  await startNextReview(app, "hr", { to: "2024-06-30" });
  const readReviews = (target) => Promise.all([1, 2, 5].map((number) => listRows(target, "hr", { number })));
  const reviews = await readReviews(app);
  expect(reviews.map(({ length }) => length)).toEqual([6, 1, 0]);
  expect(reviews[0][1]).toMatchObject({ newValue: "(erased)", decision: "flagged", comment: "(erased)" });
  expect(findStoredFilesContaining(app, "Zebulon")).toEqual([]);

  const file = join(createTempDirectory(), "backup");
  await runSuccessfully(`backup ${file} --unencrypted`);
  const restored = await openTestApp({ now: () => now });
  expect(await runTestCommand(restored, ["restore", file])).toMatchObject({ code: 0 });
  expect(await readReviews(restored)).toEqual(reviews);

  await runSuccessfully("source remove hr --yes");
  await runSuccessfully(`backup ${file}2 --unencrypted`);
  expect(gunzipSync(readFileSync(`${file}2`)).toString()).not.toMatch(/"95000"|baseline/);
});

test("gives no size to pay whose currency or pay period changes in a separate field", async () => {
  const header = "id,Salary,Currency,Pay Period";
  await importRows("2024-01-31", header, "1,100,USD,Year", "2,100,USD,Hour", "7,100,,", "8,100,USD,Year");
  await importRows(
    "2024-02-29",
    header,
    "1,150,SEK,Year",
    "2,150,USD,Day",
    "7,150,USD,Year",
    "8,120,USD,Year",
  );
  const listSizes = async () =>
    (await listRows(app, "hr", { field: "Salary" })).map(({ percent }) => percent);
  await signOffNextReview(app, "hr", { from: "2024-02-01", to: "2024-02-29" });
  expect(await listSizes()).toEqual([null, null, 50, 20]);
  await runSuccessfully("undo hr --at 2024-02-29");
  await startNextReview(app, "hr", { to: "2024-03-31" });
  expect(await listSizes()).toEqual([null, null, 50, 20]);
});

test("the evidence of a review without rows has its period and sign-off", async () => {
  await createImportWorkspace(app, "quiet").load("- --id id --at 2024-01-01", "id,Name\n1,Ada");
  await signOffNextReview(app, "quiet", { from: "2024-01-02", to: "2024-01-31" });
  const rows = await collectExport(
    exportEvidence,
    await openQueryContext(app, commandLine, "quiet"),
    {},
    app,
  );
  expect(rows.map((row) => row.filter(Boolean))).toEqual([
    ["1", "2024-01-02", "2024-01-31", commandLine.name, expect.stringMatching(/^2024-/), "0"],
  ]);
});

test("a merge retracts the signed departure and hire of a changed id, and an unmerge shows both again", async () => {
  const workspace = createImportWorkspace(app, "ids");
  for (const [day, id] of [
    ["2024-01-01", 5],
    ["2024-01-31", 9],
  ])
    await workspace.load(`- --id id --accept --at ${day}`, `id,Name\n1,Ada Ash\n${id},Ed Elm`);
  await signOffNextReview(app, "ids", { from: "2024-01-01", to: "2024-01-31" });
  for (const [command, to, status] of [
    ["merge ids 5 9", "2024-02-29", "retracted"],
    ["unmerge ids 5", "2024-03-31", "new"],
  ]) {
    await runSuccessfully(`entity ${command}`);
    await signOffNextReview(app, "ids", { to });
    expect((await listReviewLines(app, "ids")).sort()).toEqual([
      `01-31 5 left ${status} approved`,
      `01-31 9 joined ${status} approved`,
    ]);
  }
});
