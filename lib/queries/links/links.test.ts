import { writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { exportDiscrepancies } from "#components/reconcile/export.ts";
import { getUser, toViewer } from "#lib/auth/users.ts";
import { commandLine } from "#lib/auth/viewer.ts";
import { processAlerts } from "#lib/notifications/alert-task.ts";
import { subscribeToView } from "#lib/notifications/manage-subscriptions.ts";
import { readSettings } from "#lib/settings.ts";
import { linkDocuments } from "#lib/sources/links.ts";
import { setLink } from "#lib/sources/manage-links.ts";
import { listSavedViews, saveView } from "#lib/views/manage-views.ts";
import { createTempDirectory, createTestSettings, openTestApp } from "#test/app.ts";
import { runCheckedCommand, runTestCommand } from "#test/command.ts";
import { startWebhookReceiver } from "#test/message-receivers.ts";
import { collectExport } from "#test/series.ts";
import { openQueryContext } from "../query-context.ts";
import { findDisagreementStart } from "./disagreement-time.ts";

const slack = await startWebhookReceiver();
afterAll(() => slack.stop());
const { destinations } = readSettings({
  FIELDTRAIL_DESTINATIONS: JSON.stringify({ it: { type: "slack", url: slack.url, rows: true } }),
});
let time = Date.parse("2024-06-01T12:00Z");
const app = await openTestApp({ settings: { ...createTestSettings(), destinations }, now: () => ++time });
const cwd = createTempDirectory();
const exporters = { discrepancies: exportDiscrepancies };

const run = (...args) => runCheckedCommand(app, args, { cwd });

const HEADERS = {
  hr: "id,Name,Email,Status,Termination date,Title,Country,Salary",
  ad: "id,Name,Email,Account enabled,Title,Salary",
};

async function importRows(source, rowsByDay) {
  const files = Object.entries(rowsByDay).map(([day, rows]) => {
    const file = `${source}-${day}.csv`;
    writeFileSync(join(cwd, file), [HEADERS[source], ...rows].join("\n"));
    return file;
  });
  await run("import", ...files, "--source", source, "--id", "id", "--accept");
}

const unchangedPeople = [
  "4,Di,di@x.com,Terminated,2023-11-15,Clerk,DE,1",
  "5,Ed,ed@x.com,Active,,Clerk,US,1",
  "6,Fay,,Active,,Clerk,DE,1",
  "7,Gus,gus@x.com,Active,,Clerk,US,1",
  "8,Hal,hal@x.com,Active,,Clerk,US,1",
];
await importRows("hr", {
  "2024-01-01": [
    "1,Ada,ada@x.com,Active,,Clerk,DE,1",
    "2,Ben,ben@x.com,Active,,Clerk,DE,1000",
    "3,Cy,cy@x.com,Active,,Clerk,US,1",
    ...unchangedPeople,
  ],
  // Ada's email is cleared when she leaves. Cy is rehired under another id.
  "2024-03-01": [
    "1,Ada,,Terminated,2024-02-20,Clerk,DE,1",
    "2,Ben,ben@x.com,Active,,Lead,DE,1000",
    "9,Cy,cy@x.com,Active,,Clerk,US,2",
    ...unchangedPeople,
  ],
  "2024-05-01": [
    "1,Ada,,Terminated,2024-02-20,Clerk,DE,1",
    "2,Ben,ben@x.com,Active,,Head,DE,1000",
    "9,Cy,cy@x.com,Active,,Clerk,US,2",
    ...unchangedPeople,
  ],
});
const listAccounts = (edEnabled, diEnabled = true) => [
  "a,Ada,ADA@X.com,true,Clerk,1",
  "b,Ben,ben@x.com,true,Clerk,1000.00",
  "c,Cy,cy@x.com,true,CLERK,1",
  `d,Di,di@x.com,${diEnabled},Clerk,1`,
  `e,Ed,ed@x.com,${edEnabled},Clerk,1`,
  "p,Printer,,true,,",
  "h1,Hal,hal@x.com,true,Clerk,1",
  "h2,Hal admin,hal@x.com,true,Admin,1",
  "z,Former,former@x.com,false,,",
];
await importRows("ad", { "2024-02-01": listAccounts(true), "2024-04-01": listAccounts(false) });
await run("field", "set", "ad", "Account enabled", "--policy", "tracked");
await run("user", "add", "ana@example.com", "--role", "analyst");

async function buildSide(collection, enabledField) {
  const { fields } = await openQueryContext(app, commandLine, collection);
  const getId = (name) => fields.find((field) => field.name === name)?.id ?? 0;
  return {
    collection,
    keyField: getId("Email"),
    enabledField: getId(enabledField),
    comparedFields: ["Title", "Salary"].map(getId),
  };
}
await setLink(app, commandLine, {
  own: await buildSide("hr"),
  other: await buildSide("ad", "Account enabled"),
});

async function getAnalyst(...grants) {
  await run("user", "set", "ana@example.com", "--no-scope", "--sources", "all");
  if (grants.length > 0) await run("user", "set", "ana@example.com", ...grants);
  return toViewer(getUser(app, "ana@example.com"));
}

async function listLines(viewer, query = "kind=all", collection = "hr") {
  const context = await openQueryContext(app, viewer, collection);
  return (
    await collectExport(exportDiscrepancies, context, Object.fromEntries(new URLSearchParams(query)), app)
  ).map(([kind, , id, , otherId, , field, value, , otherValue, since, isEarlier, days, last]) =>
    [
      kind,
      `${id}/${otherId}`,
      field,
      value,
      otherValue,
      since.slice(0, 10),
      `${days}${isEarlier && "+"}`,
      last,
    ]
      .filter(Boolean)
      .join(" "),
  );
}

test("lists each kind of discrepancy, with its start, its days and the side that changed last", async () => {
  expect((await listLines(commandLine)).sort()).toEqual([
    "different 2/b Title Head Clerk 2024-03-01 92 hr",
    "different 9/c Salary 2 1 2024-03-01 92+",
    "duplicate_key /h1 2024-02-01 121+",
    "duplicate_key /h2 2024-02-01 121+",
    "ended 1/a 2024-02-20 102 hr",
    "ended 4/d 2023-11-15 199 hr",
    "ended_in_other 5/e 2024-04-01 61 ad",
    "missing /p 2024-02-01 121+",
    "missing_in_other 6/ 2024-01-01 152+",
    "missing_in_other 7/ 2024-01-01 152+",
  ]);
  expect(await listLines(commandLine, "")).toEqual([
    "ended 4/d 2023-11-15 199 hr",
    "ended 1/a 2024-02-20 102 hr",
  ]);
  expect(await listLines(commandLine, "kind=ended", "ad")).toEqual(["ended e/5 2024-04-01 61 ad"]);
});

test("describes a row for an alert in the page's terms", async () => {
  const context = await openQueryContext(app, commandLine, "hr");
  const file = await exportDiscrepancies(context, new URLSearchParams("kind=all"), { services: app });
  const lines = (await Array.fromAsync(file.batches()))
    .flat()
    .map((cells) =>
      file.describeRow(Object.fromEntries(file.header.map((header, index) => [header, cells[index]]))),
    );
  expect(lines).toEqual(
    expect.arrayContaining([
      "Ben (ben@x.com): Title is “Head” in hr and “Clerk” in ad, since 1 Mar 2024 (92 days). Changed last in hr.",
      "Hal admin (hal@x.com): Shared key in ad, since 1 Feb 2024 or earlier (at least 121 days).",
      "Printer: Enabled in ad, with no record in hr, since 1 Feb 2024 or earlier (at least 121 days).",
    ]),
  );
});

test("applies the viewer's sources, field policies and row scopes on both sides", async () => {
  expect(await listLines(await getAnalyst(), "kind=different")).toEqual([
    "different 2/b Title Head Clerk 2024-03-01 92 hr",
  ]);
  const scoped = await getAnalyst(
    "--scope",
    "hr:Country=US",
    "--scope",
    "ad:Name=Ada",
    "--scope",
    "ad:Name=Ed",
  );
  expect((await listLines(scoped)).map((line) => line.split(" ", 2).join(" ")).sort()).toEqual([
    "ended_in_other 5/e",
    "missing /a",
    "missing_in_other 7/",
    "missing_in_other 8/",
    "missing_in_other 9/",
  ]);
  await expect(listLines(await getAnalyst("--sources", "hr"))).rejects.toThrow("no such link");
  await run("field", "set", "ad", "Email", "--policy", "restricted");
  await expect(listLines(await getAnalyst())).rejects.toThrow("no such link");
  await run("field", "set", "ad", "Email", "--policy", "tracked");
});

test("an alert follows both sources, and reports a discrepancy once while its days grow", async () => {
  const services = { ...app, exporters };
  const view = {
    name: "Leavers",
    isShared: true,
    collection: "hr",
    page: "/reconcile",
    query: "",
    exportName: "discrepancies",
    exportParams: { with: "ad" },
  };
  const { id: viewId } = await saveView(app, commandLine, view);
  expect(await listSavedViews(app, await getAnalyst("--sources", "hr"))).toEqual([]);
  await importRows("ad", { "2024-05-01": listAccounts(false, false) });
  await subscribeToView(services, await getAnalyst(), {
    viewId,
    destination: "it",
    frequency: "immediate",
    includesRows: true,
  });
  await importRows("ad", { "2024-05-30": listAccounts(false, true) });
  await processAlerts(services);
  time += 86_400_000;
  await processAlerts(services);
  expect(slack.requests.map(({ body }) => JSON.parse(body).text)).toEqual([
    expect.stringMatching(
      /1 new row.*\n- Di \(di@x.com\): Terminated in hr, and still enabled in ad, since 30 May 2024 \(2 days\)\. Changed last in ad\.$/s,
    ),
  ]);
});

test("a backup restores the link, the saved view, and an alert that failed to send", async () => {
  slack.status = 503;
  await importRows("ad", { "2024-06-01": listAccounts(false, false) });
  await processAlerts({ ...app, exporters });
  await importRows("ad", { "2024-06-02": listAccounts(false, true) });
  await processAlerts({ ...app, exporters });
  await run("backup", "backup", "--unencrypted");
  const settings = { ...createTestSettings(), destinations, secretKey: app.secretKey.get().toString("hex") };
  const restored = await openTestApp({ settings, now: () => ++time + 120_000 });
  expect(await runTestCommand(restored, ["restore", "backup"], { cwd })).toMatchObject({ code: 0 });
  Object.assign(slack, { status: 200, requests: [] });
  await processAlerts({ ...restored, exporters });
  expect(slack.requests).toMatchObject([{ body: expect.stringMatching(/Leavers: 1 new row.*- Di /) }]);
});

test("erase prints the commands for the linked records, and removing a source removes its link", async () => {
  const { stderr } = await run("erase", "hr", "8", "--yes");
  expect(stderr.match(/fieldtrail erase.*/g)).toEqual([
    "fieldtrail erase ad h1 --yes",
    "fieldtrail erase ad h2 --yes",
  ]);
  await run("source", "remove", "ad", "--yes");
  expect(app.metadata.list(linkDocuments)).toEqual([]);
});

test("a termination counts from its date, however late it was entered, unless the date is an earlier employment's", async () => {
  const header = "id,Name,Email,Status,Hire date,Termination date";
  Object.assign(HEADERS, { late: header, accounts: "id,Name,Email" });
  const buildRows = (...cells) => cells.map((text, i) => `${i + 1},P${i},${i}@x.com,${text}`);
  const active = buildRows(...Array(4).fill("Active,2020-01-01,"), "Active,2020-01-01,2022-05-01");
  const buildTerminated = (lateDate) =>
    buildRows(
      "Terminated,2020-01-01,2024-01-20",
      "Terminated,2020-01-01,2023-12-15",
      `Terminated,2020-01-01,${lateDate}`,
      "Terminated,2020-01-01,2019-02-20",
      "Terminated,2020-01-01,2022-05-01",
    );
  await importRows("late", {
    "2024-01-01": active,
    "2024-02-01": active,
    "2024-03-01": buildTerminated(""),
    "2024-04-01": buildTerminated("2024-02-10"),
  });
  await importRows("accounts", { "2024-01-01": active.map((row) => row.split(",", 3).join()) });
  const [own, other] = await Array.fromAsync(["late", "accounts"], (name) => buildSide(name));
  await setLink(app, commandLine, {
    own: { ...own, comparedFields: [] },
    other: { ...other, comparedFields: [] },
  });
  const lines = await listLines(commandLine, "", "late");
  expect(lines.map((line) => line.split(" ").slice(1, 3).join(" ")).sort()).toEqual([
    "1/1 2024-01-20",
    "2/2 2023-12-15",
    "3/3 2024-02-10",
    "4/4 2024-03-01",
    "5/5 2024-03-01",
  ]);
});

test("matches keys as spreadsheets write them, never by a placeholder, and dates a rehire by the last termination", async () => {
  Object.assign(HEADERS, {
    staff: "id,Name,Email,Status,Termination date",
    m365: "id,Name,Email,Block credential",
  });
  const buildStaff = (key, status) => [
    "1,A,184,Terminated,2024-01-10",
    "2,B,N/A,Terminated,2024-01-10",
    "4,C,77,Terminated,2024-01-20",
    "3,C,77,Terminated,2021-02-10",
    `5,D,${key},${status}`,
    "6,E,90,Terminated,2024-01-10",
  ];
  await importRows("staff", {
    "2024-02-01": buildStaff("88", "Active,"),
    "2024-03-01": buildStaff("n/a", "Terminated,2024-02-20"),
  });
  await importRows("m365", {
    "2024-02-01": ["a,A,184.0,False", "p,Printer,n/a,False", "c,C,0077,False", "d,D,88,False", "e,E,90,True"],
  });
  const [own, other] = [await buildSide("staff"), await buildSide("m365", "Block credential")];
  await setLink(app, commandLine, {
    own: { ...own, comparedFields: [] },
    other: { ...other, comparedFields: [] },
  });
  expect(await listLines(commandLine, "kind=all", "staff")).toEqual([
    expect.stringMatching(/^ended 1\/a 2024-01-10/),
    expect.stringMatching(/^ended 4\/c 2024-01-20/),
    expect.stringMatching(/^missing \/p/),
    expect.stringMatching(/^ended 5\/d 2024-02-20/),
  ]);
});

test("reads Active Directory's userAccountControl by its flags", async () => {
  Object.assign(HEADERS, { leavers: "id,Name,Email,Status", ad: "id,Name,Email,userAccountControl" });
  const flags = [512, 514, 66_048, 66_050];
  await importRows("leavers", {
    "2024-02-01": flags.map((flag) => `${flag},A,${flag}@x.example,Terminated`),
  });
  await importRows("ad", { "2024-02-01": flags.map((flag) => `u${flag},A,${flag}@x.example,${flag}`) });
  await setLink(app, commandLine, {
    own: { ...(await buildSide("leavers")), comparedFields: [] },
    other: { ...(await buildSide("ad", "userAccountControl")), comparedFields: [] },
  });
  const lines = await listLines(commandLine, "kind=all", "leavers");
  expect(lines.map((line) => line.split(" ")[1]).sort()).toEqual(["512/u512", "66048/u66048"]);
});

test("a disagreement starts on the first day of the last run of days on which both known values differ", () => {
  const days = fc.array(fc.constantFrom("a", "b", "c"), { minLength: 1, maxLength: 12 });
  fc.assert(
    fc.property(days, days, (ownDays, otherDays) => {
      fc.pre(ownDays.at(-1) !== otherDays.at(-1));
      // Both series end on day -1.
      const toHistory = (values) =>
        values.flatMap((value, index) =>
          value === values[index - 1] ? [] : { at: index - values.length, value },
        );
      const knownCount = Math.min(ownDays.length, otherDays.length);
      let dayCount = 1;
      while (dayCount < knownCount && ownDays.at(-dayCount - 1) !== otherDays.at(-dayCount - 1)) dayCount++;
      expect(findDisagreementStart(toHistory(ownDays), toHistory(otherDays), Object.is)).toMatchObject({
        since: -dayCount,
        isLowerBound: dayCount === knownCount,
      });
    }),
    { seed: 1, numRuns: 300 },
  );
});
