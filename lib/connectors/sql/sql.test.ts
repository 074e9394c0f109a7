import pg from "pg";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { RETRY_POLICY } from "#lib/connectors/retry.ts";
import { findFilesContaining } from "#test/file-search.ts";
import { startPostgres } from "#test/servers.ts";
import { createSourceFixture } from "#test/source-fixture.ts";

let server;
let client;
beforeAll(async () => {
  server = await startPostgres();
  const { port, user, password } = server;
  client = new pg.Client({ host: "127.0.0.1", port, user, password, database: "postgres" });
  await client.connect();
  await client.query(`CREATE TABLE workers AS SELECT n AS id, 'Analyst' AS title, '078-05-' || 1100 + n AS ssn FROM generate_series(1, 30) n;
    CREATE FUNCTION delete_workers() RETURNS int LANGUAGE sql AS 'DELETE FROM workers RETURNING id'`);
});
afterAll(async () => {
  await client?.end();
  await server?.stop();
});

const createSource = (query) =>
  createSourceFixture("sql", ["--url", server.url, "--query", query, "--id", "id"], {
    PGPASSWORD: server.password,
  });

const FIELDTRAIL_SESSIONS = "pg_stat_activity WHERE application_name = 'Fieldtrail'";

test("values keep their precision and text, regardless of the server's locale settings", async () => {
  const source =
    await createSource(`SELECT 9007199254740993 AS id, E'Zoë "Z", line\\nbreak' AS name, 1.234 AS fte,
    date '2024-03-04' AS hire_date, timestamptz '2024-03-04 09:00+01' AS seen_at, true AS active, NULL AS department,
    1234567890123456::float8 AS big, 0.00001::real AS small; -- end`);
  await (await source.connect()).sync();
  expect(await source.getRoster()).toEqual({
    "9007199254740993": {
      name: 'Zoë "Z", line\nbreak',
      fte: "1.234",
      hire_date: "2024-03-04",
      seen_at: expect.stringMatching(/^2024-03-04T08:00(:00(.000)?)?Z$/),
      active: "true",
      big: "1234567890123456",
      small: "0.00001",
    },
  });
});

test("no row is read as a label, a total or a continuation", async () => {
  const source = await createSource(`SELECT * FROM (VALUES ('user', 'Name', 'Team'), ('e1', 'Ada', 'Sales'),
    (NULL, NULL, 'Legal'), ('total', NULL, NULL), ('e2', 'Ben', 'Sales')) AS workers (id, name, team)`);
  await (await source.connect()).sync();
  expect(await source.getRoster()).toEqual({
    user: { name: "Name", team: "Team" },
    e1: { name: "Ada", team: "Sales" },
    total: {},
    e2: { name: "Ben", team: "Sales" },
  });
});

test("each sync records a snapshot without blocked columns, and a much smaller result is held", async () => {
  await client.query("CREATE TABLE staff AS TABLE workers");
  const source = await (await createSource("SELECT * FROM staff")).connect();
  await source.sync();
  await client.query("UPDATE staff SET title = 'Lead' WHERE id = 7");
  await source.sync();
  expect(await source.listChanges()).toEqual(["7 title Analyst→Lead"]);
  await client.query("DELETE FROM staff WHERE id > 5");
  expect(await source.sync(3)).toContain("25 of the 30");
  await client.query("DELETE FROM staff");
  expect(await source.sync(3)).toContain("held for review");
  expect(findFilesContaining(source.app.settings.dataDirectory, "078-05-1101", server.password)).toEqual([]);
});

test.each([
  ["DELETE FROM workers RETURNING id", /syntax error/],
  ["WITH deleted AS (DELETE FROM workers RETURNING id) SELECT id FROM deleted", /data-modifying/],
  ["SELECT 1 AS id; COMMIT; DELETE FROM workers", /multiple commands/],
  ["SELECT delete_workers() AS id", /read-only transaction/],
  ["SELECT id FROM missing_table", /"missing_table" does not exist/],
  ["SELECT ssn::int AS id FROM workers", /rejected the request: SQLSTATE 22P02\./],
  ["SELECT id, title, title FROM workers", /more than one column "title"\. Rename/],
  ["SELECT title FROM workers", /"id"/],
])("%s adds no source and writes nothing", async (query, message) => {
  const { code, stderr } = await (await createSource(query)).tryAdd();
  expect([code > 0, stderr]).toEqual([true, expect.stringMatching(message)]);
  expect((await client.query("TABLE workers")).rowCount).toBe(30);
});

test("a wrong password, an unverified certificate or a password in the URL adds no source", async () => {
  const source = await createSource("TABLE workers");
  for (const [options, env, message] of [
    [[], { PGPASSWORD: "wrong" }, /password authentication failed.*Check --url and the password/],
    [[], {}, /requires a password/],
    [["--tls", "verify"], undefined, /SELF_SIGNED.*NODE_EXTRA_CA_CERTS/],
    [["--url", server.url.replace("@", ":secret@")], undefined, /without a password/],
  ])
    expect((await source.tryAdd(options, env)).stderr).toMatch(message);
  await source.connect([
    "--tls",
    "unverified",
    "--query",
    "SELECT 1 AS id, ssl AS status FROM pg_stat_ssl WHERE pid = pg_backend_pid()",
  ]);
  await source.sync();
  expect(await source.getRoster()).toEqual({ 1: { status: "true" } });
});

test("a connection that is terminated between fetches is retried from the first row", async () => {
  const source = await createSource(
    "SELECT n AS id, pg_sleep(CASE n WHEN 150 THEN 1 ELSE 0 END)::text AS title FROM generate_series(1, 20000) n",
  );
  await source.connect();
  const sync = source.sync();
  await vi.waitFor(async () => {
    const { rowCount } = await client.query(
      `SELECT pg_terminate_backend(pid) FROM ${FIELDTRAIL_SESSIONS} AND wait_event = 'PgSleep'`,
    );
    expect(rowCount).toBe(1);
  }, 10_000);
  expect(await sync).toMatch(/57P01.*retried[\s\S]*20,000 joined/);
});

test("a query that hangs times out, and stops on the server", async () => {
  const { timeoutMs } = RETRY_POLICY;
  onTestFinished(() => void Object.assign(RETRY_POLICY, { timeoutMs }));
  RETRY_POLICY.timeoutMs = 250;
  const { stderr } = await (await createSource("SELECT 1 AS id, pg_sleep(600)")).tryAdd();
  expect(stderr).toMatch(/did not respond for 1 s/);
  await vi.waitFor(
    async () => expect((await client.query(`SELECT FROM ${FIELDTRAIL_SESSIONS}`)).rowCount).toBe(0),
    10_000,
  );
});
