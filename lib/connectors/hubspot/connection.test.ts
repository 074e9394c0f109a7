import { beforeAll, expect, test } from "vitest";
import { commandLine } from "#lib/auth/viewer.ts";
import { createMetricsRegistry } from "#lib/server/metrics.ts";
import { connectSource, reconfigureSource } from "#lib/sources/connections.ts";
import { listSyncProblems } from "#lib/sources/freshness.ts";
import { getSource } from "#lib/sources/registry.ts";
import { openTestApp } from "#test/app.ts";
import { clock, connectHubspot, HOUR_MS, startHubspotSimulator } from "#test/hubspot.ts";
import { OAUTH_APP } from "#test/hubspot-simulator/server.ts";

let app;
beforeAll(async () => {
  app = await openTestApp({ now: clock.now });
});

async function createSourceWithDeal() {
  const crm = await connectHubspot(app);
  const id = crm.store.createRecord({ name: "First" });
  expect((await crm.poll()).counts).toMatchObject({ records: 1 });
  return { crm, id };
}

test("a deselected object keeps its history, and resumes when it is selected again", async () => {
  const { crm, id } = await createSourceWithDeal();
  const selectObjects = (...objects) =>
    reconfigureSource(app, commandLine, crm.name, { settings: { objects } });
  await selectObjects("products");
  crm.store.editRecord(id, { name: "Second" });
  clock.tick(3 * HOUR_MS);
  await crm.sync();
  expect(await crm.listChanges()).toEqual([`${id} name →First`]);
  await selectObjects("Deals");
  await crm.sync();
  expect(await crm.listChanges()).toEqual([`${id} name →First`, `${id} name First→Second`]);
});

test("credentials that are rejected or belong to another account are not saved", async () => {
  const { crm, id } = await createSourceWithDeal();
  const replaceToken = (token) =>
    reconfigureSource(app, commandLine, crm.name, { credentials: { origin: "form", values: { token } } });
  const { secrets } = getSource(app, crm.name);
  await expect(replaceToken("pat-na1-wrong")).rejects.toThrow(/rejected the token/);
  crm.simulator.behavior.token = "pat-na1-new";
  crm.store.getMutableRecord(id).purged = true;
  await expect(replaceToken("pat-na1-new")).rejects.toThrow(/another HubSpot account/);
  expect(getSource(app, crm.name).secrets).toEqual(secrets);
  crm.store.getMutableRecord(id).purged = false;
  await replaceToken("pat-na1-new");
  await crm.sync();
});

test("a duplicate source name is rejected before the refresh token is rotated", async () => {
  const { name, simulator } = await connectHubspot(app);
  const settings = { objects: ["deals"], baseUrl: simulator.url };
  const input = { kind: "hubspot", name, settings, credentials: { origin: "form", values: OAUTH_APP } };
  await expect(connectSource(app, commandLine, input)).rejects.toThrow("already a source");
  expect(simulator.grantCount).toBe(0);
});

test("the token is not sent to a redirect target, and appears in no message or record", async () => {
  const crm = await connectHubspot(app);
  const { token } = crm.simulator.behavior;
  const redirectTarget = await startHubspotSimulator();
  const results = [];
  for (const response of [
    { status: 307, headers: { location: redirectTarget.url } },
    { status: 400, body: { message: token } },
  ]) {
    crm.simulator.onRequest = () => response;
    results.push(await crm.trySync());
  }
  expect(results.map(({ code }) => code)).toEqual([1, 1]);
  expect(redirectTarget.requests).toEqual([]);
  expect(JSON.stringify([results, getSource(app, crm.name), await app.runs.list()])).not.toContain(token);
});

test("polls sweep archived records hourly, and associations and calculated properties daily", async () => {
  const { crm, id } = await createSourceWithDeal();
  const other = crm.store.createRecord({ name: "Other" });
  clock.tick(2 * HOUR_MS);
  await crm.poll();
  crm.store.archiveRecord(other);
  Object.assign(crm.store.getMutableRecord(id), { values: { score: "9" }, associations: { contacts: [7] } });
  clock.tick(HOUR_MS);
  await crm.poll();
  expect(await crm.getRoster()).toEqual({ [id]: { name: "First" } });
  clock.tick(24 * HOUR_MS);
  await crm.poll();
  expect(await crm.getRoster()).toEqual({
    [id]: { name: "First", score: "9", "associations.contacts": "7" },
  });
});

test("a source is reported as failing while polls skip its failed object", async () => {
  const metrics = createMetricsRegistry(app);
  const { crm } = await createSourceWithDeal();
  const sample = `fieldtrail_source_failing{source="${crm.name}"}`;
  crm.simulator.behavior.missingScopes = ["deals"];
  expect([(await crm.poll()).status, (await crm.poll()).status]).toEqual(["failed", "done"]);
  expect(await metrics.metrics()).toContain(`${sample} 1`);
  crm.simulator.behavior.missingScopes = [];
  await crm.sync();
  expect(await metrics.metrics()).toContain(`${sample} 0`);
});

test("during an account migration (477), polls send no request and the source stays failed", async () => {
  const { crm } = await createSourceWithDeal();
  crm.simulator.onRequest = () => ({ status: 477, headers: { "retry-after": "7200" } });
  await crm.poll();
  crm.simulator.requests.length = 0;
  clock.tick(60_000);
  await crm.poll();
  expect(crm.simulator.requests).toEqual([]);
  expect(await listSyncProblems(app, commandLine)).toContainEqual(
    expect.objectContaining({ source: crm.name, failure: expect.stringContaining("moving the account") }),
  );
});
