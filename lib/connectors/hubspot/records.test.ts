import { text } from "node:stream/consumers";
import { beforeAll, expect, test } from "vitest";
import { COLLECTION_EXPORTS } from "#app/export/exports.ts";
import { getUser, toViewer } from "#lib/auth/users.ts";
import { commandLine } from "#lib/auth/viewer.ts";
import { openQueryContext } from "#lib/queries/query-context.ts";
import { getSource } from "#lib/sources/registry.ts";
import { formatIsoDate } from "#lib/time.ts";
import { openTestApp } from "#test/app.ts";
import { listCommandRows, runTestCommand } from "#test/command.ts";
import { clock, connectHubspot, HOUR_MS, isBatchRead, toIsoString } from "#test/hubspot.ts";
import { OAUTH_APP } from "#test/hubspot-simulator/server.ts";
import { STANDARD_OBJECTS } from "./objects.ts";

let app;
beforeAll(async () => {
  app = await openTestApp({ now: clock.now });
});

const getCollectionState = (crm) => app.getCollection(getSource(app, crm.name).collections[0].id).getState();

test("the backfill stores HubSpot's revision times and authors, and two edits between polls both appear", async () => {
  const crm = await connectHubspot(app);
  const created = clock.now();
  const id = crm.store.createRecord(
    { tier: "t1", hubspot_owner_id: "903", diagnosis: "private" },
    { user: 7 },
  );
  const edited = clock.tick(48 * HOUR_MS);
  crm.store.editRecord(id, { tier: "t2" }, { user: 0 });
  crm.store.getMutableRecord(id).associations.contacts = [12];
  clock.tick(48 * HOUR_MS);
  await crm.sync();
  crm.store.editRecord(id, { tier: "" }, { user: 6 });
  crm.store.editRecord(id, { tier: "t1" }, { at: clock.tick(), user: 8 });
  await crm.sync();

  expect(await crm.listHistory("--field", "tier")).toMatchObject([
    {
      kind: "initial",
      new_value: "t1",
      changed_at: toIsoString(created),
      changed_by: "Cy Tan",
      time: "stated",
    },
    { kind: "changed", new_value: "t2", changed_at: toIsoString(edited), changed_by: "API" },
    { kind: "removed", changed_by: "Bo Lindqvist" },
    { kind: "initial", new_value: "t1", changed_by: "User 8" },
  ]);
  expect(await listCommandRows(app, "movements", crm.collection)).toMatchObject([
    { kind: "joined", changed_at: toIsoString(created) },
  ]);
  expect(await crm.getRoster()).toEqual({
    [id]: { tier: "t1", hubspot_owner_id: "903", "associations.contacts": "12" },
  });

  const fields = Object.fromEntries(
    (await getCollectionState(crm)).catalog.fields.map((field) => [field.name, field]),
  );
  expect(fields.tier).toMatchObject({ sourceLabel: "Tier", valueLabels: { t1: "Gold" } });
  expect(fields.hubspot_owner_id.valueLabels).toMatchObject({ 901: "Ada Okafor", 903: "Cy Tan" });
  expect(fields.diagnosis.policy).toBe("blocked");
  expect(fields.hs_lastmodifieddate.policy).toBe("ignored");
  expect(JSON.stringify(crm.simulator.requests)).not.toContain("diagnosis");
  expect((await runTestCommand(app, ["verify", crm.name])).code).toBe(0);
});

test("a row scope keeps the names of only those owners that its records have had", async () => {
  const crm = await connectHubspot(app);
  const id = crm.store.createRecord({ tier: "t1", hubspot_owner_id: "901" });
  crm.store.editRecord(id, { hubspot_owner_id: "902" }, { at: clock.tick() });
  crm.store.createRecord({ tier: "t2", hubspot_owner_id: "903" });
  await crm.sync();
  await runTestCommand(app, ["field", "approve", crm.collection, "--all"]);
  const scope = `${crm.collection}:tier=t1`;
  await runTestCommand(app, ["user", "add", "rep@example.com", "--role", "analyst", "--scope", scope]);
  const listLabelled = async (viewer, name) => {
    const { fields } = await openQueryContext(app, viewer, crm.collection);
    return Object.keys(fields.find((field) => field.name === name).valueLabels);
  };
  const rep = toViewer(getUser(app, "rep@example.com"));
  expect(await listLabelled(rep, "hubspot_owner_id")).toEqual(["901", "902"]);
  expect(await listLabelled(rep, "tier")).toContain("t2");
  expect(await listLabelled(commandLine, "hubspot_owner_id")).toContain("903");
});

test("an absent property or a lost scope removes nothing, and a cleared value without a revision is a removal", async () => {
  const crm = await connectHubspot(app);
  const id = crm.store.createRecord({ name: "Kept", amount: "5", tier: "t1", closedate: "1798880400000" });
  const record = crm.store.getMutableRecord(id);
  Object.assign(record.values, { score: "3", closedate: "2027-01-02T09:00:00Z" });
  record.associations.contacts = [12];
  await crm.sync();

  crm.simulator.behavior.missingScopes = ["contacts", "owners"];
  crm.simulator.behavior.modifyResponse = (request, { body }) => {
    for (const { properties, propertiesWithHistory } of isBatchRead(request) ? body.results : []) {
      delete properties.name;
      delete propertiesWithHistory.name;
      delete properties.score;
      [properties.tier, propertiesWithHistory.tier] = [null, []];
    }
  };
  record.values.amount = "";
  crm.store.editRecord(id, {});
  const { stderr } = await crm.sync();
  expect(stderr).toMatch(/may not read the links from deals to contacts \(403/);
  expect(stderr).toMatch(/crm.objects.owners.read/);
  expect((await crm.listHistory()).filter(({ kind }) => kind !== "initial")).toMatchObject([
    { field_name: "amount", kind: "removed" },
  ]);
  expect((await crm.getRoster())[id].closedate).toBe("2027-01-02T09:00:00Z");
});

test("a different format of the same value is not a change, and a later edit does not reformat history", async () => {
  const crm = await connectHubspot(app, { objects: "products" });
  crm.store.properties.push({ name: "createdate", type: "datetime" }, { name: "due", type: "date" });
  crm.store.properties.find(({ name }) => name === "score").type = "datetime";
  const created = clock.now();
  const id = crm.store.createRecord({
    closedate: "1798880400000",
    due: "1798848000000",
    amount: "900",
    tier: "t1;t2",
  });
  const { values, history } = crm.store.getMutableRecord(id);
  Object.assign(values, {
    createdate: toIsoString(created),
    closedate: "2027-01-02T09:00:00.000Z",
    amount: "900.00",
    tier: "t2;t1",
    score: "1798880400120",
    name: "Old",
  });
  crm.store.editRecord(id, { name: "Old" }, { at: clock.tick() });
  // The history contains an edit that the record does not reflect yet.
  history.name.push({ value: "New", at: clock.tick() });
  await crm.sync();
  const before = await crm.listHistory();
  expect((await crm.listChanges()).map((change) => change.slice(id.length + 1)).sort()).toEqual([
    "amount →900",
    "closedate →2027-01-02T09:00:00Z",
    `createdate →${toIsoString(created)}`,
    "due →2027-01-02",
    "name Old→New",
    "name →Old",
    "score →2027-01-02T09:00:00.120Z",
    "tier →t1;t2",
  ]);
  expect(before.find((row) => row.field_name === "createdate").changed_at).toBe(toIsoString(created));

  Object.assign(values, { closedate: undefined, name: undefined });
  crm.store.editRecord(id, { closedate: "" });
  await crm.sync();
  expect(await crm.listHistory()).toMatchObject([
    ...before,
    { old_value: "2027-01-02T09:00:00Z", kind: "removed" },
  ]);
});

test("stages have labels, a deal's status does not filter deals, and unavailable associations give one notice", async () => {
  const crm = await connectHubspot(app);
  for (const name of ["dealstage", "pipeline", "status", "lead_routing"])
    crm.store.properties.push({ name, hubspotDefined: true });
  crm.store.createRecord({ status: "inactive" });
  crm.simulator.onRequest = ({ path }) =>
    path.includes("/associations/") ? { status: 404, body: {} } : undefined;
  const { stderr } = await crm.sync();
  expect(stderr.match(/.*links.*keep.*/g)).toEqual([
    expect.stringContaining("does not offer the links from deals to contacts, engagements and line_items"),
  ]);
  expect(stderr).toMatch(/1 record read, 1 version stored, 1 stated value,/);

  const context = await openQueryContext(app, commandLine, crm.collection);
  const fields = Object.fromEntries(context.fields.map((field) => [field.name, field]));
  expect(fields.dealstage.valueLabels).toEqual({ 4821: "Negotiation" });
  expect(fields.pipeline.valueLabels).toEqual({ default: "Sales" });
  expect(fields.lead_routing.policy).toBe("tracked");
  expect(context.roles.status).toBeUndefined();
});

test("exports show labels escaped as text, and the CLI shows stored values", async () => {
  const crm = await connectHubspot(app, { objects: "products" });
  crm.store.properties.find(({ name }) => name === "tier").options[1].label = "=Silver";
  const id = crm.store.createRecord({ name: "t1", tier: "t1" });
  crm.store.editRecord(id, { tier: "t2" }, { at: clock.tick(48 * HOUR_MS) });
  await crm.sync();
  const context = await openQueryContext(app, commandLine, crm.collection);
  const [from, to] = [24 * HOUR_MS, 0].map((ago) => formatIsoDate(clock.now() - ago));
  const exportCsv = async (name, params) =>
    text(
      (await COLLECTION_EXPORTS[name](context, new URLSearchParams({ field: "tier", ...params }), {})).csv(),
    );
  for (const name of ["changes", "differences", "pairs"])
    expect(await exportCsv(name, { from, to })).toContain(`"Gold","'=Silver"`);
  expect(await exportCsv("changes")).toContain(`"${id}","t1","tier"`);
  expect(await exportCsv("values", { q: "gol" })).toMatch(/\n"Gold",.*"1"/);
  expect(await crm.getRoster()).toEqual({ [id]: { name: "t1", tier: "t2" } });
});

test("a new property is read by the next sync, and one that HubSpot marks sensitive is blocked", async () => {
  const crm = await connectHubspot(app, { objects: "products" });
  const id = crm.store.createRecord({ name: "Before" });
  await crm.sync();
  crm.store.properties.push({ name: "colour", label: "Colour" }, { name: "ssn", label: "SSN" });
  crm.store.properties.find(({ name }) => name === "name").dataSensitivity = "highly_sensitive";
  crm.store.editRecord(id, { name: "After", colour: "red", ssn: "078-05-1120" });
  expect((await crm.sync()).stderr).toMatch(/no longer read: name/);
  expect(await crm.getRoster()).toEqual({ [id]: { colour: "red" } });

  // The field is blocked until an admin sets its policy, and its history is kept.
  await runTestCommand(app, ["field", "set", crm.collection, "name", "--policy", "restricted"]);
  expect(await crm.listChanges("--field", "name")).toEqual([`${id} name →Before`]);
  await crm.sync("--full");
  expect(await crm.getRoster()).toEqual({ [id]: { name: "After", colour: "red" } });
});

test("every sync detects archived and merged records with their last edits; a full sync detects restores and purges", async () => {
  const crm = await connectHubspot(app, { associationPageSize: 2, missingStatus: 200 });
  const { store } = crm;
  const [a, b, c, d, e, f, g] = [..."abcdefg"].map((name) => store.createRecord({ name }));
  store.getMutableRecord(g).associations.contacts = [7];
  await crm.sync();

  store.editRecord(a, { name: "last words" });
  const archivedAt = clock.tick();
  store.archiveRecord(a);
  store.mergeRecords(b, c, { silently: true });
  const survivor = store.mergeRecords(d, e, { newId: true });
  store.getMutableRecord(f).purged = true;
  Object.assign(store.getMutableRecord(g), {
    values: { score: "9" },
    associations: { line_items: [100, 9, 20, 3, 1000] },
  });
  await crm.sync();
  const listRemovals = async () =>
    (await crm.listMovements()).filter((movement) => !movement.includes("joined")).sort();
  expect(await listRemovals()).toEqual(
    [`${a} left`, `${c} left ${b}`, `${d} left ${survivor}`, `${e} left ${survivor}`].sort(),
  );
  expect(await listCommandRows(app, "movements", crm.collection)).toContainEqual(
    expect.objectContaining({ entity_id: a, kind: "left", changed_at: toIsoString(archivedAt) }),
  );
  expect(await crm.listChanges("--field", "name")).toEqual(
    expect.arrayContaining([`${a} name a→last words`, `${c} name →c`]),
  );

  store.getMutableRecord(a).archivedAt = undefined;
  await crm.sync("--full");
  expect(await listRemovals()).toEqual(expect.arrayContaining([`${a} returned`, `${f} left`]));
  const roster = await crm.getRoster();
  expect(Object.keys(roster).sort()).toEqual([a, b, g, survivor].sort());
  expect(roster[g]).toEqual({ name: "g", score: "9", "associations.line_items": "3;9;20;100;1000" });
  expect((await crm.listHistory("--field", "score"))[0].time).toBe("observed");
});

test("a record created by a merge starts at the merge, unless no input record was listed", async () => {
  const crm = await connectHubspot(app);
  const { store } = crm;
  const [a, b, c, d, e, f] = [..."abcdef"].map((name) => store.createRecord({ name }));
  const listNamesAt = async (at) =>
    (await listCommandRows(app, "roster", crm.collection, "--as-of", toIsoString(at)))
      .map(({ entity_id, fields }) => `${entity_id} ${fields.name}`)
      .sort();
  store.editRecord(a, { name: "A" }, { at: clock.tick() });
  clock.tick();
  const early = store.mergeRecords(e, f, { newId: true });
  await crm.sync();
  const synced = clock.now();

  const mergedAt = clock.tick(HOUR_MS);
  const first = store.mergeRecords(a, b, { newId: true });
  // A duplicate that no sync has read.
  const second = store.mergeRecords(c, store.createRecord({ name: "c again" }), { newId: true });
  await crm.sync();
  const chainedAt = clock.tick(HOUR_MS);
  store.mergeRecords(d, second);
  const third = store.mergeRecords(first, early, { newId: true });
  for (const flags of [[], ["--full"]]) {
    await crm.sync(...flags);
    expect(await listNamesAt(synced)).toEqual([`${a} A`, `${b} b`, `${c} c`, `${d} d`, `${early} e`].sort());
    expect(await listNamesAt(mergedAt)).toEqual([`${first} A`, `${second} c`, `${d} d`, `${early} e`].sort());
    expect(await listNamesAt(chainedAt)).toEqual([`${third} A`, `${d} d`].sort());
    expect((await crm.listChanges()).filter((change) => change.includes("a→A"))).toEqual([`${a} name a→A`]);
  }
  expect(await crm.listHistory("--entity", early, "--field", "name")).toMatchObject([
    { changed_at: toIsoString(store.getRecord(Number(e)).createdAt) },
  ]);
  expect((await runTestCommand(app, ["verify", crm.name])).code).toBe(0);
});

test("a record archived or merged between listing and reading is removed", async () => {
  const crm = await connectHubspot(app);
  const [a, b, c] = [..."abc"].map((name) => crm.store.createRecord({ name }));
  crm.simulator.onRequest = (request) => {
    if (!isBatchRead(request)) return;
    crm.simulator.onRequest = undefined;
    crm.store.archiveRecord(a);
    crm.store.mergeRecords(b, c);
  };
  await crm.sync();
  expect(Object.keys(await crm.getRoster())).toEqual([b]);
});

test("every object is a collection, and a missing scope fails only its own collection", async () => {
  const objects = [...STANDARD_OBJECTS.keys(), "p_pets"];
  const { clientId, clientSecret, refreshToken } = OAUTH_APP;
  const crm = await connectHubspot(app, {
    objects: objects.join(", ").replace("line_items", "Line Items"),
    env: {
      HUBSPOT_CLIENT_ID: clientId,
      HUBSPOT_CLIENT_SECRET: clientSecret,
      HUBSPOT_REFRESH_TOKEN: refreshToken,
    },
    missingScopes: ["companies"],
    datedEngagements: false,
  });
  const sample = { engagements: "engagements", goals: "goal_targets", p_pets: "p_pets" };
  for (const type of Object.values(sample)) crm.simulator.getStore(type).createRecord({ name: type });
  const { code, stderr } = await crm.trySync();
  expect(code).toBe(1);
  expect(stderr.match(/\S+: The token may not read.*/g)).toEqual([
    expect.stringContaining("crm.objects.companies.read"),
  ]);
  expect(getSource(app, crm.name).collections.map(({ part }) => part)).toEqual(objects);
  for (const [part, name] of Object.entries(sample))
    expect(await listCommandRows(app, "roster", `${crm.name}/${part}`)).toMatchObject([{ fields: { name } }]);
  expect(JSON.stringify(getSource(app, crm.name))).not.toMatch(/app-secret|refresh-\d/);
  expect(crm.simulator.grantCount).toBe(2);
});

test("invalid arguments exit with code 2 and add no source", async () => {
  const { simulator } = await connectHubspot(app);
  const addSource = (token, ...options) =>
    runTestCommand(app, ["source", "add", "hubspot", "bad", "--base-url", simulator.url, ...options], {
      env: { HUBSPOT_ACCESS_TOKEN: token },
    });
  const { token } = simulator.behavior;
  for (const [result, message] of [
    [await addSource("", "--objects", "deals"), /HUBSPOT_ACCESS_TOKEN/],
    [await addSource("two\nlines", "--objects", "deals"), /Copy it again/],
    [await addSource(token, "--objects", "daels"), /no HubSpot object "daels".*deals.*pets/],
    [await addSource(token, "--objects", ","), /at least one/],
    [await addSource(token, "--objects", "deals", "--delay", "5"), /such as 2s/],
  ])
    expect(result).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
  expect(() => getSource(app, "bad")).toThrow();
});
