import { createHmac, randomBytes } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeEach, expect, test } from "vitest";
import { COLLECTION_EXPORTS } from "#app/export/exports.ts";
import { getUser, toViewer } from "#lib/auth/users.ts";
import { readSettings } from "#lib/settings.ts";
import { DAY_MS } from "#lib/time.ts";
import { deleteSavedView, listSavedViews, saveView, updateSavedView } from "#lib/views/manage-views.ts";
import { savedViewDocuments } from "#lib/views/saved-view.ts";
import { createTempDirectory, createTestSettings, openTestApp } from "#test/app.ts";
import { buildFeedBatch, buildStatedValues, createTestCollection } from "#test/collection.ts";
import { runCheckedCommand, runTestCommand } from "#test/command.ts";
import { findStoredFilesContaining } from "#test/file-search.ts";
import { connectHubspot } from "#test/hubspot.ts";
import { linkNewCollection } from "#test/links.ts";
import { startSmtpReceiver, startWebhookReceiver } from "#test/message-receivers.ts";
import { processAlerts } from "./alert-task.ts";
import { listSubscriptions, subscribeToView } from "./manage-subscriptions.ts";
import { subscriptionDocuments } from "./subscription.ts";

const [smtp, http] = await Promise.all([startSmtpReceiver(), startWebhookReceiver()]);
afterAll(() => Promise.all([smtp.stop(), http.stop()]));

const signingKey = randomBytes(32);
const {
  url,
  smtp: smtpSettings,
  destinations,
} = readSettings({
  ...smtp.env,
  FIELDTRAIL_URL: "https://hr.example.com",
  FIELDTRAIL_DESTINATIONS: JSON.stringify({
    "#people": { type: "slack", url: `${http.url}/people`, rows: true },
    payroll: {
      type: "webhook",
      url: `${http.url}/payroll`,
      secret: `whsec_${signingKey.toString("base64")}`,
      restricted: ["pay"],
    },
  }),
});
const settings = { ...createTestSettings(), url, smtp: smtpSettings, destinations };
// A Tuesday.
let time = Date.parse("2025-06-03T12:00Z");
const now = () => ++time;
let app = await openTestApp({ settings, now });
const cwd = createTempDirectory();

const run = (...args) => runCheckedCommand(app, args, { cwd });

const people = {
  e1: { name: "Ada Ash", country: "DE", title: "Clerk", salary: 100 },
  e2: { name: "Ben Bay", country: "DE", title: "Clerk", salary: 200 },
  e3: { name: "Quirin Zobel", country: "US", title: "Clerk", salary: 300 },
};
let snapshotCount = 0;

/** Applies `edits` to the people, and imports them as the next snapshot. */
async function importEdits(edits) {
  for (const [id, values] of Object.entries(edits)) people[id] = { ...people[id], ...values };
  const file = `2025-01-${`${++snapshotCount}`.padStart(2, "0")}.csv`;
  const lines = Object.entries(people).map(
    ([id, values]) => `${id},"${Object.values(values).join('","')}"\n`,
  );
  writeFileSync(join(cwd, file), `id,Name,Country,Title,Salary\n${lines.join("")}`);
  await run("import", file, "--source", "hr", "--id", "id");
}

const getServices = () => ({ ...app, exporters: COLLECTION_EXPORTS });
const getViewer = (name) => toViewer(getUser(app, `${name}@example.com`));
const createView = (owner, view) =>
  saveView(app, getViewer(owner), {
    name: "Watched",
    isShared: true,
    collection: "hr",
    page: "/changes",
    query: "",
    exportName: "changes",
    ...view,
  });
const subscribe = (name, view, options) =>
  subscribeToView(getServices(), getViewer(name), {
    viewId: view.id,
    destination: "email",
    frequency: "immediate",
    includesRows: false,
    ...options,
  });

/** Runs the alert task at `at`, and returns the emails that it sent. */
async function collectEmails(at = time) {
  time = at;
  await processAlerts(getServices());
  return smtp.emails.splice(0);
}

await importEdits({});
await run("user", "add", "boss@example.com", "--role", "admin");
await run("user", "add", "ana@example.com", "--role", "analyst");

beforeEach(async () => {
  for (const kind of [savedViewDocuments, subscriptionDocuments])
    for (const { id } of app.metadata.list(kind)) await app.metadata.delete(kind, id);
  await run("user", "set", "ana@example.com", "--no-scope", "--no-restricted", "--sources", "all");
  Object.assign(smtp, { emails: [], failureCode: undefined });
  Object.assign(http, { requests: [], status: 200 });
});

test("emails the count and a link once, and nothing for existing rows, a rebuild or a new grant", async () => {
  await importEdits({ e1: { title: "Lead", salary: 110 } });
  const view = await createView("ana");
  await subscribe("ana", view);
  await run("rebuild", "hr");
  expect(await collectEmails()).toEqual([]);
  await run("user", "set", "ana@example.com", "--restricted");
  expect(await collectEmails()).toEqual([]);

  await importEdits({ e2: { title: "Lead", salary: 210 } });
  const [email, ...others] = await collectEmails();
  expect(email).toMatchObject({
    to: "ana@example.com",
    headers: { Subject: "Fieldtrail: Watched: 2 new rows" },
  });
  expect(email.text).toContain(`https://hr.example.com/views?open=${view.id}`);
  expect(email.text).not.toMatch(/Ben|Lead|210/);
  expect([...others, ...(await collectEmails(time + DAY_MS))]).toEqual([]);
});

test("every export can be subscribed to, and a rebuild sends nothing for any", async () => {
  await linkNewCollection(app, "hr", [{ id: "e1", Title: "Clerk" }]);
  for (const exportName of Object.keys(COLLECTION_EXPORTS))
    await subscribe(
      "boss",
      await createView("boss", {
        name: exportName,
        exportName,
        exportParams: ["timeline", "record"].includes(exportName)
          ? { id: "e1" }
          : ["pairs", "values", "statistics"].includes(exportName)
            ? { field: "Salary" }
            : {},
      }),
    );
  await run("rebuild", "hr");
  expect(await collectEmails()).toEqual([]);
  await importEdits({
    e1: { salary: 150 },
    e4: { name: "Di Dale", country: "DE", title: "Clerk", salary: 50 },
  });
  const subjects = (await collectEmails()).map(({ headers }) => headers.Subject);
  for (const name of ["directory", "timeline", "record", "changes", "movements", "pairs", "org"])
    expect(subjects).toContain(`Fieldtrail: ${name}: 1 new row`);
});

test("sends nothing for a first load, and reports a scheduled change on the day that it takes effect", async () => {
  const feed = await createTestCollection(app, "feed");
  await subscribe("boss", await createView("boss", { collection: "feed" }));
  const titles = [
    ["Title", "2020-01-01", "Clerk"],
    ["Title", "2021-01-01", "Lead"],
    ["Title", time + 20 * DAY_MS, "Head"],
  ];
  await feed.ingest(
    buildFeedBatch([{ id: "f1", at: "2020-01-01", Name: "Fay" }], {
      statedValues: [[buildStatedValues("f1", titles)]],
    }),
  );
  expect(await feed.changes()).toContain("2021-01-01 f1 Title Clerk→Lead");
  expect([...(await collectEmails()), ...(await collectEmails(time + 19 * DAY_MS))]).toEqual([]);
  expect(await collectEmails(time + 2 * DAY_MS)).toMatchObject([
    { text: expect.stringContaining("1 new row in feed") },
  ]);

  await run("source", "remove", "feed", "--yes");
  await collectEmails();
  expect([...app.metadata.list(savedViewDocuments), ...app.metadata.list(subscriptionDocuments)]).toEqual([]);
});

test("sends nothing for a first HubSpot backfill that fails and is resumed, and reports the next change", async () => {
  const crm = await connectHubspot(app, { objects: "products", now });
  crm.store.generateRecords(150, { from: time - DAY_MS });
  const view = { collection: crm.collection, page: "", exportName: "directory" };
  await subscribe("boss", await createView("boss", view));
  crm.simulator.onRequest = ({ query }) => query.has("after") && { status: 418 };
  expect((await crm.trySync()).code).toBe(1);
  expect(Object.keys(await crm.getRoster())).toHaveLength(100);
  expect(await collectEmails()).toEqual([]);
  crm.simulator.onRequest = undefined;
  time += 60_000;
  await crm.poll();
  expect(await collectEmails()).toEqual([]);
  crm.store.createRecord({ name: "New" });
  await crm.poll();
  expect(await collectEmails()).toMatchObject([{ text: expect.stringContaining("1 new row") }]);
});

test("pauses while the view's field is merged into another, and resumes after an unmerge", async () => {
  for (const [index, column] of ["Title", "Job Title"].entries()) {
    writeFileSync(join(cwd, "renamed.txt"), `id,${column}\n1,Clerk\n`);
    await run("import", "renamed.txt", "--source", "renamed", "--id", "id", "--at", `2025-0${index + 1}-01`);
  }
  await subscribe("boss", await createView("boss", { collection: "renamed", query: "field=Title" }));
  const getPauseReason = async (...fieldCommand) => {
    await run("field", ...fieldCommand);
    await collectEmails();
    return listSubscriptions(app, getViewer("boss"))[0].pauseReason;
  };
  expect(await getPauseReason("merge", "renamed", "Title", "Job Title")).toContain("was merged");
  expect(await getPauseReason("unmerge", "renamed", "Title")).toBeUndefined();
});

test("warns once when the source drops a filtered column, and keeps reporting while columns alternate", async () => {
  let month = 0;
  const importAndCollect = async (content) => {
    writeFileSync(join(cwd, "dropped.txt"), content);
    await run("import", "dropped.txt", "--source", "dropped", "--id", "id", "--at", `2025-0${++month}-01`);
    return (await collectEmails()).map(({ text }) => text.split("\r")[0]);
  };
  const withoutTeam = "id,Unit\n1,Sales\n2,Sales\n";
  await importAndCollect(withoutTeam);
  await importAndCollect("id,Team\n1,Sales\n2,Legal\n");
  const view = { collection: "dropped", page: "", exportName: "directory", query: "is=2:Sales" };
  await subscribe("boss", await createView("boss", view));
  expect(await importAndCollect(withoutTeam)).toEqual([
    expect.stringContaining('Watched: a field is missing in dropped. The latest data has no "Team"'),
  ]);
  expect(await importAndCollect(withoutTeam)).toEqual([]);
  expect(listSubscriptions(app, getViewer("boss"))[0].warning).toContain('no "Team"');
  expect(await importAndCollect("id,Team\n1,Sales\n2,Sales\n")).toEqual(["Watched: 1 new row in dropped."]);
  expect(await importAndCollect(withoutTeam)).toEqual([]);
});

test("starts alerts after two syncs that fail only on an invalid file, and says so until then", async () => {
  const directory = createTempDirectory();
  const syncMonth = async (month) => {
    writeFileSync(join(directory, `2025-0${month}-01.csv`), `id,Title\n1,Title ${month}\n`);
    expect((await runTestCommand(app, ["sync", "faulty"])).code).toBe(1);
    const emails = await collectEmails();
    return [emails.length, listSubscriptions(app, getViewer("boss"))[0].awaitsFirstLoad];
  };
  writeFileSync(join(directory, "2024-12-01.csv"), "other,Title\n1,Clerk\n");
  await run("source", "add", "folder", "faulty", "--path", directory, "--id", "id");
  await subscribe("boss", await createView("boss", { collection: "faulty" }));
  expect(await Array.fromAsync([1, 2, 3], syncMonth)).toEqual([
    [0, true],
    [0, false],
    [1, false],
  ]);
});

test("sends nothing for the files of a folder's first sync, if it takes two attempts", async () => {
  const directory = createTempDirectory();
  const writeMonth = (month, header = "id,Title") =>
    writeFileSync(join(directory, `2025-0${month}-01.csv`), `${header}\n1,Title ${month}\n`);
  writeMonth(1);
  writeMonth(2, "other,Title");
  await run("source", "add", "folder", "drop", "--path", directory, "--id", "id");
  await subscribe("boss", await createView("boss", { collection: "drop" }));
  expect((await runTestCommand(app, ["sync", "drop"])).code).toBe(1);
  await collectEmails();
  for (const [month, expectedCount] of [
    [2, 0],
    [3, 1],
  ]) {
    writeMonth(month);
    await run("sync", "drop");
    expect(await collectEmails()).toHaveLength(expectedCount);
  }
});

test("a digest waits for 08:00, and applies the policies and scope of that time", async () => {
  await run("user", "set", "ana@example.com", "--restricted");
  const view = await createView("boss");
  await collectEmails(Date.parse("2025-07-01T12:00Z"));
  await subscribe("ana", view, { frequency: "daily", includesRows: true });
  await subscribe("boss", view, { frequency: "weekly" });
  for (const edits of [{ e1: { title: "Chef\nde rang", salary: 98765 } }, { e3: { title: "Pilot" } }]) {
    await importEdits(edits);
    expect(await collectEmails()).toEqual([]);
  }
  await run("user", "set", "ana@example.com", "--no-restricted", "--scope", "hr:Country=DE");
  expect(await collectEmails(Date.parse("2025-07-02T07:59Z"))).toEqual([]);
  const [{ to, text }] = await collectEmails(Date.parse("2025-07-02T08:00Z"));
  expect([to, text]).toEqual(["ana@example.com", expect.stringMatching(/1 new row.*Ada Ash.*Chef de rang/s)]);
  expect(text).not.toMatch(/98765|Salary|Quirin|Pilot|more/);
  expect(await collectEmails(Date.parse("2025-07-07T07:59Z"))).toEqual([]);
  expect(await collectEmails(Date.parse("2025-07-07T08:00Z"))).toMatchObject([
    { to: "boss@example.com", text: expect.stringContaining("3 new rows") },
  ]);
});

test("retries a failed delivery with backoff after a restart, under one signed id, and follows no redirect", async () => {
  const view = await createView("boss", { query: "field=Salary" });
  await subscribe("boss", view);
  await subscribe("boss", view, { destination: "payroll" });
  [smtp.failureCode, http.status] = [451, 307];
  await importEdits({ e2: { salary: 220 } });
  await collectEmails();
  await collectEmails(time + 30_000);
  expect(listSubscriptions(app, getViewer("boss")).map(({ error }) => error)).toEqual([
    "The mail server refused the message with code 451.",
    "The webhook responded with status 307.",
  ]);

  await app.close();
  app = await openTestApp({ settings, now });
  [smtp.failureCode, http.status] = [undefined, 204];
  expect(await collectEmails(time + 31_000)).toHaveLength(1);
  expect(await collectEmails(time + 3_600_000)).toEqual([]);
  expect(http.requests.map(({ path }) => path)).toEqual(["/payroll", "/payroll"]);
  const [first, { headers, body }] = http.requests;
  expect(headers["webhook-id"]).toBe(first.headers["webhook-id"]);
  const signedContent = `${headers["webhook-id"]}.${headers["webhook-timestamp"]}.${body}`;
  expect(headers["webhook-signature"]).toBe(
    `v1,${createHmac("sha256", signingKey).update(signedContent).digest("base64")}`,
  );
  expect(JSON.parse(body).data).toEqual({
    view: expect.objectContaining({ name: "Watched" }),
    new_row_count: 1,
  });
});

test("a destination receives only what the operator allows, with Slack markup escaped", async () => {
  const [view, payView] = [await createView("boss"), await createView("boss", { query: "field=Salary" })];
  await expect(subscribe("boss", payView, { destination: "#people" })).rejects.toThrow(
    "this destination may not receive",
  );
  await expect(subscribe("boss", view, { destination: "payroll", includesRows: true })).rejects.toThrow(
    "only counts",
  );
  await expect(subscribe("boss", view, { destination: `${http.url}/other` })).rejects.toThrow("not set up");
  await subscribe("boss", view, { destination: "#people", includesRows: true });
  await importEdits({ e2: { title: "<!channel>", salary: 54321 } });
  await collectEmails();
  expect(http.requests.map(({ body }) => JSON.parse(body).text)).toEqual([
    expect.stringMatching(/1 new row.*&lt;!channel&gt;/s),
  ]);
  expect(http.requests[0].body).not.toContain("54321");
});

test("pauses, with one message, an alert whose view filters on a field that the subscriber may no longer read", async () => {
  await run("user", "set", "ana@example.com", "--restricted", "pay");
  await subscribe("ana", await createView("ana", { query: "field=Salary" }));
  await run("user", "set", "ana@example.com", "--no-restricted");
  expect(await collectEmails()).toMatchObject([
    {
      to: "ana@example.com",
      headers: { Subject: "Fieldtrail: Watched: the alert is paused" },
      text: expect.stringContaining("The view depends on a restricted field"),
    },
  ]);
  await importEdits({ e2: { title: "Cook", salary: 230 } });
  expect(await collectEmails()).toEqual([]);
  expect(listSubscriptions(app, getViewer("ana"))).toMatchObject([
    { pauseReason: expect.stringContaining("you may not see") },
  ]);
});

test("a repeated pause sends one message a day, and keeps the rows from before and during it", async () => {
  const setPayGrant = async (isGranted) => {
    await run("user", "set", "ana@example.com", isGranted ? "--restricted" : "--no-restricted");
    return (await collectEmails()).map(({ headers }) => headers.Subject);
  };
  await setPayGrant(true);
  await subscribe("ana", await createView("ana", { query: "field=Salary" }));
  smtp.failureCode = 451;
  await importEdits({ e1: { salary: 131 } });
  await collectEmails();
  smtp.failureCode = undefined;
  expect(await setPayGrant(false)).toEqual(["Fieldtrail: Watched: the alert is paused"]);
  await importEdits({ e2: { salary: 232 } });
  expect(await collectEmails()).toEqual([]);
  expect(await setPayGrant(true)).toEqual(["Fieldtrail: Watched: 2 new rows"]);
  for (const isGranted of [false, true, false]) expect(await setPayGrant(isGranted)).toEqual([]);
  expect(await collectEmails(time + DAY_MS)).toMatchObject([{ text: expect.stringContaining("is paused") }]);
  expect(await collectEmails(time + DAY_MS)).toEqual([]);
});

test("lists a team view only for those who may read its source, fields and people", async () => {
  const plainView = await createView("boss", { name: "Plain" });
  const privateView = await createView("boss", { name: "Private", isShared: false });
  await createView("boss", { name: "By name", query: "field=Salary&new=150" });
  await createView("boss", { name: "By id", exportName: "directory", query: "is=4:150" });
  await createView("boss", { name: "Person", exportName: "timeline", exportParams: { id: "e3" } });
  await createView("boss", { name: "Raises", exportName: "events", query: "event=raise" });
  const listNames = async (...grants) => {
    await run("user", "set", "ana@example.com", ...grants);
    return (await listSavedViews(app, getViewer("ana"))).map(({ name }) => name);
  };
  expect(await listNames("--restricted")).toEqual(["By id", "By name", "Person", "Plain", "Raises"]);
  expect(await listNames("--no-restricted", "--scope", "hr:Country=DE")).toEqual(["Changes"]);
  await expect(subscribe("ana", privateView)).rejects.toThrow("no such saved view");
  await expect(deleteSavedView(app, getViewer("ana"), plainView.id)).rejects.toThrow("only by its owner");
  await expect(createView("ana", { page: "//other.example" })).rejects.toThrow("Only a page of a collection");
  expect(await listNames("--sources", "")).toEqual([]);
});

test("shows a user with a row scope neither the name nor the filter values of another user's view", async () => {
  await run("user", "set", "ana@example.com", "--scope", "hr:Country=DE");
  for (const query of ["q=zobel", "is=2:US", "where=1:ever:Zobel", "old=Zobel", "manager=Zobel"])
    await createView("boss", { query });
  await createView("ana", { name: "Mine", query: "new=Lead" });
  const view = await createView("boss", { name: "Zobel's exit", query: "field=Title&kind=changed" });
  expect((await listSavedViews(app, getViewer("ana"))).map(({ name }) => name)).toEqual([
    "Changes: Title, changed",
    "Mine",
  ]);
  await subscribe("ana", view);
  await importEdits({ e1: { title: "Judge" } });
  const emails = await collectEmails();
  expect(emails).toMatchObject([{ headers: { Subject: "Fieldtrail: Changes: Title, changed: 1 new row" } }]);
  expect(JSON.stringify(emails)).not.toContain("Zobel");
});

test("an admin who makes a team view without an owner private becomes its owner", async () => {
  await run("user", "add", "gone@example.com", "--role", "analyst");
  const { id } = await createView("gone");
  await run("user", "remove", "gone@example.com");
  await updateSavedView(app, getViewer("boss"), id, { name: "Kept", isShared: false });
  await collectEmails();
  expect(await listSavedViews(app, getViewer("boss"))).toMatchObject([{ name: "Kept" }]);
});

test("erasure removes a person from a waiting digest, and the views that name them from the disk", async () => {
  await subscribe("boss", await createView("boss"), { frequency: "daily", includesRows: true });
  await createView("boss", { name: "Timeline", exportName: "timeline", exportParams: { id: "e3" } });
  await createView("boss", { name: "Search", exportName: "directory", query: "q=zobel%2C+quirin" });
  await createView("boss", { name: "Quirin Zobel's team" });
  const { id } = await createView("boss", { name: "Quirin Zobel" });
  await updateSavedView(app, getViewer("boss"), id, { name: "Renamed", isShared: true });
  await importEdits({ e1: { title: "Baker" }, e3: { title: "Diver" } });
  await collectEmails();
  await run("erase", "hr", "e3", "--yes");
  expect((await listSavedViews(app, getViewer("boss"))).map(({ name }) => name)).toEqual([
    "Renamed",
    "Watched",
  ]);
  expect(findStoredFilesContaining(app, "Zobel", "zobel")).toEqual([]);
  const [{ text }] = await collectEmails(time + DAY_MS);
  expect(text).toMatch(/1 new row.*Baker/s);
  expect(text).not.toMatch(/Zobel|Diver/);
});

test("emails invitations and resets, and prints the link if the mail server refuses it", async () => {
  const { stdout: invitation } = await run("user", "add", "New@Example.com", "--role", "analyst");
  const { stdout: reset } = await run("user", "reset", "new@example.com");
  expect(smtp.emails).toMatchObject(
    [invitation, reset].map((link) => ({
      to: "new@example.com",
      text: expect.stringContaining(link.trim()),
    })),
  );
  smtp.failureCode = 550;
  expect(await run("user", "reset", "new@example.com")).toMatchObject({
    stdout: expect.stringMatching(/^https:\/\/hr.example.com\/join\/\S+\n$/),
    stderr: expect.stringContaining("could not be emailed"),
  });
});

test.each([
  [{ FIELDTRAIL_SMTP_URL: "smtp://mail.example.com" }, "requires FIELDTRAIL_SMTP_FROM"],
  [{ FIELDTRAIL_SMTP_URL: "https://mail.example.com" }, "must be an smtp://"],
  [{ FIELDTRAIL_DESTINATIONS: "{" }, "must be JSON"],
  [
    { FIELDTRAIL_DESTINATIONS: '{"a":{"type":"slack","url":"http://example.com"}}' },
    "a.url must be an https://",
  ],
  [
    { FIELDTRAIL_DESTINATIONS: '{"a":{"type":"webhook","url":"https://example.com"}}' },
    "a.secret is required",
  ],
  [
    { FIELDTRAIL_DESTINATIONS: '{"email":{"type":"slack","url":"https://example.com"}}' },
    "must not use the name",
  ],
])("rejects the settings %j", (environment, expectedMessage) => {
  expect(() => readSettings(environment)).toThrow(expectedMessage);
});
