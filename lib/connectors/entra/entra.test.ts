import { expect, onTestFinished, test } from "vitest";
import { listCommandRows } from "#test/command.ts";
import { ENTRA_APP, EntraSimulator } from "#test/entra-simulator.ts";
import { createSourceFixture } from "#test/source-fixture.ts";

async function startSimulator() {
  const simulator = await EntraSimulator.start();
  onTestFinished(() => simulator.close());
  return simulator;
}

/** A tenant of six users, of which `b` reports to `a`. */
async function createSource() {
  const simulator = await startSimulator();
  for (const id of "abcdef") simulator.setUser(id, { displayName: id.toUpperCase(), accountEnabled: true });
  simulator.setUser("b", { manager: "a", jobTitle: "Analyst", mobilePhone: "555-0100" });
  const { tenantId, clientId, clientSecret } = ENTRA_APP;
  const options = ["--tenant-id", tenantId, "--client-id", clientId, "--base-url", simulator.url];
  return {
    simulator,
    source: await createSourceFixture("entra", options, { ENTRA_CLIENT_SECRET: clientSecret }),
  };
}

async function createSyncedSource() {
  const { simulator, source } = await createSource();
  await (await source.connect()).sync();
  simulator.requests.length = 0;
  return { simulator, source };
}

const listDepartures = async ({ app, name }) =>
  (await listCommandRows(app, "movements", name))
    .filter(({ kind }) => kind !== "joined")
    .map((row) => `${row.entity_id} ${row.kind}`);
const hasFullListing = ({ requests }) => requests.some(({ searchParams }) => searchParams.has("$select"));

test("a delta round applies partial updates, manager changes, deletions and restorations", async () => {
  const { simulator, source } = await createSyncedSource();
  expect((await source.getRoster()).b).toEqual({
    displayName: "B",
    accountEnabled: "true",
    jobTitle: "Analyst",
    manager: "a",
  });
  simulator.setUser("b", { manager: "c", jobTitle: null });
  simulator.setUser("c", { accountEnabled: false });
  simulator.deleteUser("d");
  simulator.deleteUser("never-listed");
  await source.sync();
  simulator.setUser("b", { manager: null });
  simulator.setUser("d", { displayName: "D", accountEnabled: true });
  await source.sync();
  expect(await source.sync()).not.toContain("stored");

  expect((await source.listChanges()).sort()).toEqual([
    "b jobTitle Analyst→",
    "b manager a→c",
    "b manager c→",
    "c accountEnabled true→false",
  ]);
  expect(await listDepartures(source)).toEqual(["d left", "d returned"]);
  expect(hasFullListing(simulator)).toBe(false);
  expect((await source.runCommand(["verify", source.name])).code).toBe(0);
});

test("throttling and an access token that expires between pages are retried", async () => {
  const { simulator, source } = await createSource();
  await source.connect();
  const faults = [
    () => ({ status: 429, headers: { "retry-after": "0.1" } }),
    () => void Object.assign(simulator, { accessToken: "expired" }),
  ];
  simulator.intercept = ({ searchParams }) =>
    searchParams.has("$skiptoken") ? faults.shift()?.() : undefined;
  expect(await source.sync()).toMatch(/\(429\)\. The request was retried[\s\S]*6 joined/);
  expect(faults).toEqual([]);
});

test.each([
  ["syncStateNotFound", (simulator) => Object.assign(simulator, { oldestValidIndex: Infinity })],
  [
    "status 410",
    (simulator) =>
      Object.assign(simulator, {
        intercept: ({ search }) => (search.includes("deltatoken") ? { status: 410 } : undefined),
      }),
  ],
])("after %s, a full listing finds cleared values and deleted users", async (_name, expireDeltaToken) => {
  const { simulator, source } = await createSyncedSource();
  expireDeltaToken(simulator);
  simulator.setUser("b", { manager: null, jobTitle: null });
  simulator.deleteUser("f");
  await source.sync();
  expect((await source.listChanges()).sort()).toEqual(["b jobTitle Analyst→", "b manager a→"]);
  expect(await listDepartures(source)).toEqual(["f left"]);
});

test("a full listing that omits over a third of the users needs --accept, and an empty one always fails", async () => {
  const { simulator, source } = await createSyncedSource();
  for (const id of "def") simulator.users.delete(id);
  expect(await source.sync(1, "--full")).toContain("omits 3 of the 6");
  await source.sync(0, "--full", "--accept");
  simulator.users.clear();
  expect(await source.sync(1, "--full", "--accept")).toContain("listed no users");
  expect(Object.keys(await source.getRoster())).toEqual(["a", "b", "c"]);
});

test("a round that fails on a later page stores nothing, and the token is not sent to another host", async () => {
  const { simulator, source } = await createSyncedSource();
  const otherHost = await startSimulator();
  for (const id of "abc") simulator.setUser(id, { department: "Legal" });
  for (const [response, message] of [
    [{ body: { value: [], "@odata.nextLink": `${otherHost.url}/v1.0/users/delta` } }, /another host/],
    [{ status: 307, headers: { location: otherHost.url } }, /redirect/],
    [{ body: "<html>Sign in</html>" }, /other than JSON/],
    [{ body: { value: [] } }, /documented schema/],
  ]) {
    simulator.intercept = ({ searchParams }) => (searchParams.has("$skiptoken") ? response : undefined);
    expect(await source.sync(1)).toMatch(message);
  }
  expect([otherHost.requests, (await source.getRoster()).a.department]).toEqual([[], undefined]);
  simulator.intercept = undefined;
  expect(await source.sync()).toContain("3 initial");
});

test("a blocked field is not requested, and its current values are read when it is tracked again", async () => {
  const { simulator, source } = await createSyncedSource();
  const setPolicy = (policy) =>
    source.runCommand(["field", "set", source.name, "jobTitle", "--policy", policy]);
  await setPolicy("blocked");
  simulator.setUser("b", { jobTitle: "Lead" });
  await source.sync();
  expect(simulator.requests.join()).not.toContain("jobTitle");
  await setPolicy("tracked");
  await source.sync();
  expect((await source.getRoster()).b.jobTitle).toBe("Lead");
});

test("a wrong secret, tenant or permission adds no source, and names the cause", async () => {
  const { simulator, source } = await createSource();
  simulator.hasPermission = false;
  for (const [options, env, message] of [
    [[], { ENTRA_CLIENT_SECRET: "wrong" }, /AADSTS7000215.*value, not its ID/],
    [["--tenant-id", "other.example"], undefined, /tenant does not exist/],
    [["--tenant-id", "../common"], undefined, /is a GUID, or a domain/],
    [[], undefined, /User\.Read\.All/],
  ])
    expect((await source.tryAdd(options, env)).stderr).toMatch(message);
});
