import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { commandLine } from "#lib/auth/viewer.ts";
import { RETRY_POLICY } from "#lib/connectors/retry.ts";
import { getSource } from "#lib/sources/registry.ts";
import { listFeedLags } from "#lib/sources/stream-status.ts";
import { startSync } from "#lib/sources/sync.ts";
import { openTestApp } from "#test/app.ts";
import { listCommandRows } from "#test/command.ts";
import { clock, connectHubspot, HOUR_MS, toIsoString } from "#test/hubspot.ts";
import { createErrorResponse } from "#test/hubspot-simulator/portal.ts";

let app;
beforeAll(async () => {
  app = await openTestApp({ now: clock.now });
});

const isLegacyFeed = ({ path }) => /\/recent\b|modified\/after|change-log/.test(path);
const ignoreRequest = () => new Promise(() => undefined);

function shortenTimeout(timeoutMs) {
  const previousPolicy = { ...RETRY_POLICY };
  RETRY_POLICY.timeoutMs = timeoutMs;
  onTestFinished(() => void Object.assign(RETRY_POLICY, previousPolicy));
}

test("an equation keeps its real history, also from a sweep, and a read-time calculation is observed", async () => {
  const crm = await connectHubspot(app);
  const id = crm.store.createRecord({ name: "Deal" });
  crm.store.getMutableRecord(id).values.score = "7";
  const recalculateMargin = (value) => {
    const at = clock.tick(HOUR_MS);
    crm.store.recalculateProperty(id, "margin", value);
    return { new_value: value, changed_at: toIsoString(at), time: "stated" };
  };
  const expected = ["10", "20"].map(recalculateMargin);
  await crm.sync();
  expected.push(...["30", "20"].map(recalculateMargin));
  clock.tick(25 * HOUR_MS);
  await crm.sync();
  expect(await crm.listHistory("--field", "margin")).toMatchObject(expected);
  await crm.sync("--full");
  expect(await crm.listHistory("--field", "score")).toMatchObject([{ new_value: "7", time: "observed" }]);
});

test.each([
  ["deals", "a malformed row", { body: { results: [{ dealId: 1 }], hasMore: false } }],
  ["contacts", "status 401", createErrorResponse(401, "INVALID_AUTHENTICATION")],
  ["tickets", "an HTML page", { body: "<html>" }],
  ["engagements", "a malformed row", { body: { results: [{}], hasMore: false } }],
  ["engagements", "status 401", createErrorResponse(401, "INVALID_AUTHENTICATION")],
])(
  "both streams of %s continue through search if the legacy feed returns %s",
  async (objects, _name, response) => {
    const crm = await connectHubspot(app, { objects });
    await crm.sync();
    crm.simulator.onRequest = (request) => (isLegacyFeed(request) ? response : undefined);
    const olderId = crm.store.createRecord({ name: "older" });
    clock.tick(2 * HOUR_MS);
    const recentId = crm.store.createRecord({ name: "recent" });
    await crm.sync();
    expect(Object.keys(await crm.getRoster())).toEqual([olderId, recentId]);
  },
);

test("a sync is complete, through the engagement subtypes, when every numbered API responds with 410", async () => {
  const crm = await connectHubspot(app, {
    objects: "deals,engagements",
    datedEngagements: false,
    numberedApisRetired: true,
  });
  const [calls, notes] = ["calls", "notes"].map((type) => crm.simulator.getStore(type));
  notes.lastId = 1000;
  calls.generateRecords(150, { from: clock.now() - HOUR_MS });
  const [dealId, noteId] = [crm.store.createRecord({ name: "Deal" }), notes.createRecord({ name: "Note" })];
  Object.assign(crm.store.getMutableRecord(dealId).associations, { calls: [100], notes: [Number(noteId)] });
  notes.getMutableRecord(noteId).associations.deals = [Number(dealId)];
  const listEngagements = () => listCommandRows(app, "roster", `${crm.name}/engagements`);
  expect((await crm.sync()).stderr).not.toContain("keep their last values");
  expect((await crm.getRoster())[dealId]["associations.engagements"]).toBe(`100;${noteId}`);
  expect(await listEngagements()).toHaveLength(151);

  notes.editRecord(noteId, { name: "Edited" });
  calls.archiveRecord(100);
  clock.tick(25 * HOUR_MS);
  await crm.sync();
  const engagements = await listEngagements();
  expect(engagements).toHaveLength(150);
  expect(engagements.find((row) => row.entity_id === noteId).fields).toEqual({
    name: "Edited",
    "associations.deals": dealId,
  });
});

test.each([
  ["both inputs were read but not committed", 1100, 1101],
  ["the primary was committed and the other is unread", 100, 2300],
  ["the primary is unread and the other was committed", 2300, 100],
])("a merge during the backfill counts no record twice if %s", async (_name, primaryId, otherId) => {
  const crm = await connectHubspot(app, { objects: "products" });
  const beforeMerge = clock.now();
  crm.store.generateRecords(2300, { from: beforeMerge - HOUR_MS });
  crm.store.getMutableRecord(primaryId).createdAt -= 1000;
  let survivorId;
  crm.simulator.onRequest = (request) => {
    // Delays the listing of the third chunk until the second was read. The third then includes the survivor.
    if (request.query.get("after") === "2095")
      return new Promise((resolve) => setTimeout(resolve, 300)).then(() => {
        survivorId ??= crm.store.mergeRecords(primaryId, otherId, { newId: true });
      });
  };
  await crm.sync();
  const rosterBefore = await listCommandRows(
    app,
    "roster",
    crm.collection,
    "--as-of",
    toIsoString(beforeMerge),
  );
  const names = rosterBefore.map(({ fields }) => fields.name);
  expect(names.filter((name) => name === `Record ${primaryId}`)).toHaveLength(1);
  expect(new Set(names).size).toBe(names.length);
  const roster = await crm.getRoster();
  expect([Object.keys(roster).length, roster[survivorId].name]).toEqual([2299, `Record ${primaryId}`]);
});

test("a custom property is pending unless recognized, ids are found by checksum, and types follow the metadata", async () => {
  const crm = await connectHubspot(app, { objects: "contacts" });
  crm.store.properties.push(
    { name: "phone", label: "Phone Number", hubspotDefined: true },
    { name: "home_phone", label: "Home phone" },
    { name: "extra_1", label: "Extra 1" },
    { name: "konto", label: "Konto" },
    { name: "department", label: "Department" },
    { name: "tags", label: "Tags", type: "enumeration", fieldType: "checkbox" },
  );
  const id = crm.store.createRecord({ konto: "DE89370400440532013000", extra_1: "x" });
  await crm.sync();
  const { fields } = (await app.getCollection(getSource(app, crm.name).collections[0].id).getState()).catalog;
  expect(Object.fromEntries(fields.map((field) => [field.name, field]))).toMatchObject({
    phone: { policy: "tracked" },
    home_phone: { policy: "restricted", sensitivity: "contact" },
    extra_1: { policy: "restricted", pending: true },
    konto: { policy: "blocked" },
    department: { policy: "tracked" },
    tags: { type: "list" },
    amount: { policy: "tracked", type: "number" },
    closedate: { type: "datetime" },
  });
  expect(await crm.getRoster()).toEqual({ [id]: { extra_1: "x" } });
});

test("a hanging poll shows its retry, and yields to a requested sync that shows the step and cause", async () => {
  const crm = await connectHubspot(app, { objects: "products,orders" });
  await crm.sync();
  shortenTimeout(100);
  crm.simulator.onRequest = ignoreRequest;
  const poll = crm.poll();
  const waitOptions = { interval: 10, timeout: 5000 };
  await vi.waitFor(
    async () =>
      expect((await listFeedLags(app, commandLine, crm.name))[0].retry).toMatch(
        /did not respond for 0.1 s. Retry 1/,
      ),
    waitOptions,
  );

  const { run, finished } = startSync(app, commandLine, crm.name);
  expect((await poll).status).toBe("cancelled");
  await vi.waitFor(
    () => expect(run.progress?.label).toMatch(/properties of products\. HubSpot did not respond.*Retry/),
    waitOptions,
  );
  // The second object fails after one timeout instead of three.
  expect((await finished).failures.map(({ message }) => /for (\S+) s/.exec(message)[1])).toEqual([
    "0.9",
    "0.1",
  ]);
  expect(await listFeedLags(app, commandLine, crm.name)).toMatchObject([
    { retry: undefined, failure: { count: 1 } },
    {},
  ]);
});
