import { once } from "node:events";
import { createServer } from "node:http";
import * as fc from "fast-check";
import { OpenAPIClientAxios } from "openapi-client-axios";
import { afterAll, expect, test } from "vitest";
import { z } from "zod";
import { ingestBatch } from "#lib/ingest/ingest-batch.ts";
import { rebuildModel } from "#lib/model/model.ts";
import { DAY_MS } from "#lib/time.ts";
import { openTestApp } from "#test/app.ts";
import { buildSnapshotBatch, createTestCollection, job } from "#test/collection.ts";
import { listCommandRows, runTestCommand } from "#test/command.ts";
import { findStoredFilesContaining } from "#test/file-search.ts";
import { handleApiRequest, MAX_REQUESTS_PER_MINUTE } from "./handle-request.ts";

let clockOffsetMs = 0;
const app = await openTestApp({ now: () => Date.now() + clockOffsetMs });
const server = createServer(async ({ url, method, headers }, outgoing) => {
  const response = await handleApiRequest(
    app,
    new Request(`http://localhost${url}`, { method, headers }),
    "192.0.2.1",
  );
  outgoing.writeHead(response.status, Object.fromEntries(response.headers)).end(await response.text());
}).listen(0, "127.0.0.1");
await once(server, "listening");
afterAll(() => server.close());
const baseUrl = `http://127.0.0.1:${server.address().port}/api/v1`;

async function createToken(email, ...grants) {
  await runTestCommand(app, ["user", "add", email, "--role", "analyst", ...grants]);
  const { stdout } = await runTestCommand(app, ["token", "create", email, "--name", "test"]);
  expect(stdout).toMatch(/^fieldtrail_\S+\n$/);
  return stdout.trim();
}

function request(token, path, options = {}) {
  return fetch(`${baseUrl}/collections/${path}`, {
    headers: { authorization: `Bearer ${token}` },
    ...options,
  });
}

const COLUMNS = ["name", "title", "salary"];
function buildMonth(month, titles, extra = {}) {
  const rows = titles.flatMap((title, i) =>
    title === null ? [] : { id: `e/${i}`, name: `Person ${i}`, title, salary: `${month}000` },
  );
  return buildSnapshotBatch(`2024-0${month}-01`, rows, COLUMNS, extra);
}

const staff = await createTestCollection(app, "staff");
await staff.ingest(buildMonth(1, ["Clerk", "Cook", "Cook"]), buildMonth(3, ["Lead", "Chef", null]));
await runTestCommand(app, ["field", "set", "staff", "salary", "--policy", "restricted"]);
const fullToken = await createToken("full@example.com", "--restricted");
const toSortedJson = (rows) => rows.map((row) => JSON.stringify(row)).sort();

test("a client generated from the OpenAPI document pages through the rows that the commands print", async () => {
  const definition = await (await fetch(`${baseUrl}/openapi.json`)).json();
  const axiosConfigDefaults = {
    baseURL: baseUrl,
    headers: { authorization: `Bearer ${fullToken}` },
    proxy: false,
  };
  const client = await new OpenAPIClientAxios({ definition, axiosConfigDefaults }).init();
  const bridge = { from: "2024-01-01", to: "2024-03-01", by: "title" };
  for (const [operation, path, command, params = {}] of [
    ["listChanges", "changes", "history"],
    ["listEntities", "entities", "roster"],
    ["listMovements", "movements", "movements"],
    ["getHeadcount", "headcount", "headcount", bridge],
  ]) {
    const schema = z.fromJSONSchema(
      definition.paths[`/collections/{name}/${path}`].get.responses[200].content["application/json"].schema,
    );
    const rows = [];
    for (let cursor; cursor !== null;) {
      const page = schema.parse(
        (await client[operation]({ name: "staff", limit: 1, cursor, ...params })).data,
      );
      rows.push(...page.data);
      cursor = page.next_cursor;
    }
    expect(toSortedJson(rows), operation).toEqual(
      toSortedJson(
        await listCommandRows(
          app,
          command,
          "staff",
          ...Object.entries(params).flatMap(([key, value]) => [`--${key}`, value]),
        ),
      ),
    );
  }
  expect((await client.getEntity({ name: "staff", id: "e/2", as_of: "2024-02-01" })).data.data).toMatchObject(
    [{ fields: { title: "Cook" } }],
  );
});

test("applies filters, and only the user's current grants", async () => {
  const token = await createToken("plain@example.com");
  const getData = async (path) => (await (await request(token, path)).json()).data;
  expect(await getData("staff/entities?filter=title%3DChef&fields=title")).toEqual([
    { entity_id: "e/1", fields: { title: "Chef" } },
  ]);
  expect(await getData("staff/changes?from=2024-03-01&kind=changed")).toHaveLength(2);
  expect(JSON.stringify([await getData("staff/entities"), await getData("staff/updates")])).not.toContain(
    "salary",
  );
  expect((await request(token, "staff/changes?field=salary")).status).toBe(400);
  await runTestCommand(app, ["user", "set", "plain@example.com", "--sources", ""]);
  expect((await request(token, "staff/entities")).status).toBe(404);
  expect(
    await listCommandRows(app, "audit", "--field", "salary", "--actor", "full@example.com"),
  ).toContainEqual(
    expect.objectContaining({ detail: expect.stringMatching(/^API request for entities, token \w+$/) }),
  );
});

test.each([
  ["--entity nobody", 'staff has no entity with the id "nobody".'],
  ["--since 2024-03-02 --until 2024-03-01", "--since (2024-03-02) is after --until (2024-03-01)."],
])("the history command explains the empty result of %s", async (options, message) => {
  const { code, stderr } = await runTestCommand(app, ["history", "staff", ...options.split(" ")]);
  expect([code, stderr]).toEqual([0, `${message}\n`]);
});

test.each([
  ["staff/changes?limit=0", 400, "limit: The minimum is 1."],
  ["staff/changes?limit=10001", 400, "limit: The maximum is 10000."],
  ["staff/changes?limit=ten", 400, "limit: Expected an integer."],
  ["staff/changes?kind=Changed", 400, "kind: Use one of initial, changed, removed."],
  ["staff/headcount", 400, "from: It is required. to: It is required."],
  ["staff/changes?feild=title", 400, "feild"],
  ["staff/changes?field=Title", 400, 'Use its exact name, "title".'],
  ["staff/changes?from=yesterday", 400, "from"],
  ["staff/changes?from=2024-03-02&to=2024-03-01", 400, "from: It is after"],
  ["staff/changes?recorded_from=2024-03-02&recorded_to=2024-03-01", 400, "recorded_from: It is after"],
  ["staff/movements?from=2024-03-02&to=2024-03-01", 400, "from: It is after"],
  ["staff/headcount?from=2024-03-02&to=2024-03-01", 400, "from: It is after"],
  ["staff/headcount?from=2024-03-02", 400, "to: It is required."],
  ["staff/entities?known_on=2024-03-01", 400, "first sync or import was after 2024-03-01"],
  ["staff/entities/e%2F0?as_of=2020-01-01", 404, "as of 2020-01-01"],
  ["stuff/entities", 404, "Name one of staff."],
  ["staff/changes?cursor=abc", 400, "cursor"],
  ["staff/updates?cursor=abc", 400, "cursor"],
  ["staff/entities/%E0", 400, "percent-encoding"],
  ["staff/entities/nobody", 404, "no entity"],
  ["staff/other", 404, "no such endpoint"],
])("responds to %s with problem details of status %i", async (path, status, cause) => {
  const response = await request(fullToken, path);
  expect([response.status, response.headers.get("content-type")]).toEqual([
    status,
    "application/problem+json",
  ]);
  expect(await response.json()).toMatchObject({ status, detail: expect.stringContaining(cause) });
});

test("a cursor neither skips nor repeats a change when earlier changes arrive between pages", async () => {
  const { name, ingest, history } = await createTestCollection(app);
  await ingest(buildMonth(2, ["A", "B"]), buildMonth(4, ["C", "D"]));
  const before = (await history("--since", "2024-04-01")).map((row) => `${row.entity_id} ${row.field_name}`);
  const first = await (await request(fullToken, `${name}/changes?limit=8`)).json();
  await ingest(buildMonth(1, ["Y", "Z"]));
  const second = await (await request(fullToken, `${name}/changes?cursor=${first.next_cursor}`)).json();
  const actual = [...first.data, ...second.data].filter((row) => row.changed_at >= "2024-04");
  expect(actual.map((row) => `${row.entity_id} ${row.field_name}`).sort()).toEqual(before.sort());
});

test("a copy that follows the updates equals history, through late, replaced and undone snapshots", async () => {
  const { name, ingest, history } = await createTestCollection(app);
  const copy = new Set();
  const operations = new Set();
  let cursor = "";
  const fetchUpdates = async () => {
    const page = await (await request(fullToken, `${name}/updates?limit=7&cursor=${cursor}`)).json();
    for (const { operation, ...change } of page.data) {
      const key = JSON.stringify(change);
      expect(copy.has(key), operation).toBe(operation === "retract");
      copy[operation === "add" ? "add" : "delete"](key);
      operations.add(operation);
    }
    cursor = page.next_cursor;
    return page.has_more;
  };
  const titles = await fc.sample(
    fc.array(fc.constantFrom("A", "B", "", null), { minLength: 3, maxLength: 3 }),
    { seed: 4, numRuns: 6 },
  );
  for (const [i, month] of [3, 5, 1, 4, 3, 2].entries()) {
    await ingest(buildMonth(month, ["Kept", ...titles[i]], { replace: true, accept: true }));
    // One page per import, so that history also changes between the pages of one update.
    await fetchUpdates();
  }
  await runTestCommand(app, ["undo", name, "--at", "2024-04-01"]);
  for (let pass = 0; pass < 2; pass++) while (await fetchUpdates());
  expect([...copy].sort()).toEqual(toSortedJson(await history()));
  expect([...operations].sort()).toEqual(["add", "retract"]);

  await runTestCommand(app, ["erase", name, "e/0", "--yes"]);
  expect((await request(fullToken, `${name}/updates?cursor=${cursor}`)).status).toBe(410);
});

test("an updates cursor survives a rebuild, unless the rebuild includes a change to rows that were read", async () => {
  const { name, collection, ingest, history } = await createTestCollection(app);
  const copy = [];
  let cursor = "";
  const fetchUpdates = async () => {
    const response = await request(fullToken, `${name}/updates?cursor=${cursor}`);
    if (!response.ok) return response.status;
    const page = await response.json();
    for (const { operation, ...change } of page.data)
      if (operation === "add") copy.push(JSON.stringify(change));
      else copy.splice(copy.indexOf(JSON.stringify(change)), 1);
    cursor = page.next_cursor;
    expect(copy.toSorted()).toEqual(toSortedJson(await history()));
    return page.data.map(({ operation }) => operation);
  };
  const rebuildWith = async (...batches) => {
    for (const batch of batches) await ingestBatch(collection, job, batch);
    await rebuildModel(collection, job);
  };
  await ingest(buildMonth(1, ["A", "B"]), buildMonth(4, ["C", "B"]));
  await fetchUpdates();
  await ingest(buildMonth(3, ["C", "B"]));
  expect(await fetchUpdates()).toContain("retract");

  await rebuildWith();
  expect(await fetchUpdates()).toEqual([]);
  await rebuildWith(buildMonth(6, ["D", "B"]));
  expect(await fetchUpdates()).toEqual(["add", "add", "add"]);
  await rebuildWith();
  await ingest(buildMonth(5, ["D", "B"]));
  expect(await fetchUpdates()).toContain("retract");
  await rebuildWith(buildMonth(2, ["C", "B"]));
  expect(await fetchUpdates()).toBe(410);
});

test("a token is stored hashed, is rate-limited, and stops working when revoked, reset or expired", async () => {
  const tokens = [];
  for (const name of ["revoked", "reset", "expired"]) tokens.push(await createToken(`${name}@example.com`));
  expect(findStoredFilesContaining(app, ...tokens.map((token) => token.split(".")[1]))).toEqual([]);
  const listStatuses = () =>
    Promise.all(tokens.map(async (token) => (await request(token, "staff/movements")).status));
  expect(await listStatuses()).toEqual([200, 200, 200]);
  expect((await request(tokens[0], "staff/movements", { method: "POST" })).status).toBe(405);

  clockOffsetMs = 60_000 - (Date.now() % 60_000);
  const sendCheapRequest = () =>
    handleApiRequest(app, new Request(baseUrl, { headers: { authorization: `Bearer ${tokens[0]}` } }), "");
  for (let i = 0; i < MAX_REQUESTS_PER_MINUTE; i++) expect((await sendCheapRequest()).status).toBe(404);
  expect(Number((await sendCheapRequest()).headers.get("retry-after"))).toBeGreaterThan(0);
  expect(await listStatuses()).toEqual([429, 200, 200]);

  const { id } = (await listCommandRows(app, "token", "list")).find(
    ({ email }) => email === "revoked@example.com",
  );
  await runTestCommand(app, ["token", "revoke", id]);
  await runTestCommand(app, ["user", "reset", "reset@example.com"]);
  expect(await listStatuses()).toEqual([401, 401, 200]);
  clockOffsetMs += 90 * DAY_MS;
  expect(await listStatuses()).toEqual([401, 401, 401]);
});

test("known_on omits what was recorded after that day", async () => {
  const known = await createTestCollection(app, "known");
  await known.ingest(buildMonth(1, ["Clerk"]));
  const day = new Date(app.now()).toISOString().slice(0, 10);
  clockOffsetMs += 2 * DAY_MS;
  await known.ingest(buildMonth(2, ["Lead"]));
  const token = await createToken("known@example.com");
  const getTitle = async (query) =>
    (await (await request(token, `known/entities/e%2F0?${query}`)).json()).data[0].fields.title;
  expect([await getTitle(`known_on=${day}`), await getTitle("")]).toEqual(["Clerk", "Lead"]);
});
