import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { commandLine } from "#lib/auth/viewer.ts";
import { FieldtrailError } from "#lib/errors.ts";
import { createPollTask } from "#lib/jobs/polling.ts";
import { listSyncProblems } from "#lib/sources/freshness.ts";
import { listFeedLags } from "#lib/sources/stream-status.ts";
import { openTestApp } from "#test/app.ts";
import { clock, connectHubspot, HOUR_MS, isBatchRead, isSearch } from "#test/hubspot.ts";
import { createErrorResponse } from "#test/hubspot-simulator/portal.ts";

let app;
beforeAll(async () => {
  app = await openTestApp({ now: clock.now });
});

async function createSyncedSource(options) {
  const crm = await connectHubspot(app, options);
  await crm.sync();
  crm.takeRequestedIds();
  return crm;
}

test("25,000 records modified in the same millisecond are each read once", async () => {
  const crm = await createSyncedSource({ objects: "products" });
  crm.store.generateRecords(25_000, { perMs: 25_000 });
  clock.tick(2 * HOUR_MS);
  await crm.sync();
  const ids = crm.takeRequestedIds();
  expect([ids.length, new Set(ids).size]).toEqual([25_000, 25_000]);
  const names = (await crm.listHistory("--field", "name")).map(({ new_value }) => new_value);
  expect([names.length, new Set(names).size]).toEqual([25_000, 25_000]);
});

test("the delayed stream reads what the realtime stream missed, and skips what it committed", async () => {
  const crm = await createSyncedSource({ objects: "products" });
  const indexedId = crm.store.createRecord({ name: "prompt" });
  await crm.poll();
  const lateId = crm.store.createRecord({ name: "indexed late" }, { at: clock.now() - 5000 });
  await crm.poll();
  expect(crm.takeRequestedIds()).toEqual([indexedId]);
  clock.tick(HOUR_MS - 60_000);
  await crm.poll();
  expect(crm.takeRequestedIds()).toEqual([]);
  clock.tick(6 * 60_000);
  await crm.poll();
  expect(crm.takeRequestedIds()).toEqual([lateId]);
  expect(Object.keys(await crm.getRoster())).toEqual([indexedId, lateId]);
});

test("after a long pause, the realtime stream leaves old changes to the delayed stream", async () => {
  const crm = await connectHubspot(app);
  await crm.sync();
  crm.store.generateRecords(250);
  clock.tick(5 * HOUR_MS);
  crm.store.createRecord({ name: "Recent" });
  crm.simulator.requests.length = 0;
  await crm.sync();
  // One probe request and one page.
  expect(crm.simulator.requests.filter(({ path }) => path.includes("/recent/"))).toHaveLength(2);
  expect(Object.keys(await crm.getRoster())).toHaveLength(251);
});

test("a record whose commit failed is not cached as committed", async () => {
  const crm = await createSyncedSource();
  const id = crm.store.createRecord({ name: "nearly lost" });
  const { insert } = app.db.background;
  const failing = vi.spyOn(app.db.background, "insert");
  onTestFinished(() => failing.mockRestore());
  failing.mockImplementation((table, rows) =>
    table.name === "statements"
      ? Promise.reject(new FieldtrailError("database", "The disk is full."))
      : insert(table, rows),
  );
  const before = await crm.getCursors();
  expect((await crm.trySync()).code).toBe(1);
  expect(await crm.getCursors()).toEqual(before);
  failing.mockRestore();
  crm.simulator.behavior.legacyFeeds = false;
  clock.tick(2 * HOUR_MS);
  await crm.sync();
  expect(Object.keys(await crm.getRoster())).toEqual([id]);
});

test("out-of-order results are a warning in the realtime stream, and an error that stops the delayed cursor", async () => {
  const crm = await createSyncedSource({ objects: "products" });
  const first = clock.now();
  const ids = [..."abc"].map((name) => crm.store.createRecord({ name }, { at: clock.tick() }));
  let faults = Infinity;
  crm.simulator.behavior.modifyResponse = (request, { body }) => {
    if (isSearch(request) && faults-- > 0) body.results.reverse();
  };
  expect((await crm.sync()).stderr).toMatch(/out of order/);
  expect(crm.takeRequestedIds()).toEqual([ids[2]]);

  clock.tick(2 * HOUR_MS);
  expect(await crm.trySync()).toMatchObject({ code: 1, stderr: expect.stringMatching(/keeps listing/) });
  expect((await crm.getCursors()).delayed).toBeLessThan(first);
  faults = 3;
  await crm.sync();
  expect(Object.keys(await crm.getRoster())).toEqual(ids);
});

test.each(["backfill", "delayed"])(
  "%s stops listing ids under backpressure, and resumes after a failure",
  async (stream) => {
    const crm = await (stream === "delayed"
      ? createSyncedSource({ objects: "products" })
      : connectHubspot(app, { objects: "products" }));
    const from = clock.now();
    crm.store.generateRecords(4200, { from, perMs: 7 });
    clock.tick(2 * HOUR_MS);
    const isPage = (request) => (stream === "delayed" ? isSearch(request) : request.query.has("after"));
    let pagesAtFailure;
    crm.simulator.onRequest = (request) => {
      if (!isBatchRead(request) || Number(request.body.inputs[0].id) < 1200) return undefined;
      pagesAtFailure = crm.simulator.requests.filter(isPage).length;
      return createErrorResponse(500, "INTERNAL_ERROR");
    };
    expect((await crm.trySync()).code).toBe(1);
    expect(pagesAtFailure * (stream === "delayed" ? 200 : 100)).toBeLessThan(3500);
    if (stream === "delayed") expect((await crm.getCursors()).delayed).toBeGreaterThan(from);
    else
      expect(await listFeedLags(app, commandLine, crm.name)).toMatchObject([
        { backfill: { done: 1000, total: 4200 } },
      ]);

    crm.simulator.onRequest = undefined;
    crm.takeRequestedIds();
    await crm.sync();
    expect(crm.takeRequestedIds().length).toBeLessThan(3700);
    expect(await crm.listHistory("--field", "name")).toHaveLength(4200);
  },
);

test("search replaces retired legacy feeds, and engagements are searched by subtype", async () => {
  const crm = await createSyncedSource({ objects: "engagements", datedEngagements: false });
  const createNote = (name) => {
    crm.simulator.getStore("notes").createRecord({ name });
    return crm.store.createRecord({ name });
  };
  crm.simulator.behavior.legacyFeeds = false;
  const recent = createNote("recent");
  await crm.poll();
  const older = createNote("older");
  clock.tick(2 * HOUR_MS);
  await crm.poll();
  expect(Object.keys(await crm.getRoster())).toEqual([recent, older]);
});

test("an engagement feed that is empty because of a missing scope does not advance the cursor", async () => {
  const crm = await createSyncedSource({ objects: "engagements" });
  const { delayed } = await crm.getCursors();
  crm.simulator.behavior.missingScopes = ["engagements"];
  clock.tick(10 * 60_000);
  expect((await crm.poll()).status).toBe("failed");
  expect((await crm.getCursors()).delayed).toBe(delayed);
});

test("polls backfill, record no run while idle, advance the delayed cursor and back off after a failure", async () => {
  const isolatedApp = await openTestApp({ now: clock.now });
  const crm = await connectHubspot(isolatedApp);
  const poll = createPollTask(isolatedApp).run;
  const pollAfter = (ms) => {
    clock.tick(ms);
    return poll();
  };
  const listRunStatuses = async () => (await isolatedApp.runs.list()).map(({ status }) => status);
  crm.store.createRecord({ name: "first" });
  await pollAfter(2 * HOUR_MS);
  await pollAfter(16_000);
  crm.takeRequestedIds();
  await pollAfter(1000);
  expect(crm.simulator.requests).toHaveLength(0);
  await pollAfter(16_000);
  expect(crm.simulator.requests).toHaveLength(1);
  await pollAfter(HOUR_MS / 2);
  expect(await listRunStatuses()).toEqual(["done"]);
  expect(await listFeedLags(isolatedApp, commandLine)).toMatchObject([
    { realtimeLagMs: 0, delayedLagMs: HOUR_MS },
  ]);

  crm.simulator.behavior.token = "rotated";
  for (let i = 0; i < 20; i++) await pollAfter(16_000);
  expect((await listRunStatuses()).filter((status) => status === "failed")).toHaveLength(5);
  expect(await listSyncProblems(isolatedApp, commandLine)).toMatchObject([{ kind: "failed" }]);
  expect((await listFeedLags(isolatedApp, commandLine))[0].failure.message).toMatch(/rejected the token/);
});
