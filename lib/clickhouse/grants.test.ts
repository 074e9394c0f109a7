import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { createServerSettings, createTempDirectory, openTestApp } from "#test/app.ts";
import { startClickHouse } from "#test/clickhouse.ts";
import { listCommandRows, runTestCommand } from "#test/command.ts";

const manual = readFileSync(join(import.meta.dirname, "../../docs/clickhouse.md"), "utf8");

function defineUser(name, grants) {
  const queries = grants.map((grant) => `<query>${grant}</query>`).join("");
  return `<${name}><password></password><profile>default</profile><grants>${queries}</grants></${name}>`;
}

function getDocumentedGrants(user) {
  return [...manual.matchAll(new RegExp(`^(GRANT .+) TO ${user};$`, "gm"))].map(([, grant]) => grant);
}

const server = await startClickHouse({
  usersXml: [
    defineUser("default", ["GRANT ALL ON *.*"]),
    defineUser("fieldtrail", getDocumentedGrants("fieldtrail")),
    defineUser("bi", getDocumentedGrants("bi")),
  ].join(""),
});
await server.queryRows("CREATE DATABASE fieldtrail");
const app = await openTestApp({
  settings: createServerSettings(server.url, { name: "fieldtrail", user: "fieldtrail" }),
});
afterAll(async () => {
  await app.close();
  await server.stop();
});

async function queryAsBiUser(sql) {
  return (await fetch(`${server.url}/?user=bi`, { method: "POST", body: sql })).text();
}

test("the documented grants allow every operation, and no id or name reaches system.query_log", async () => {
  const cwd = createTempDirectory();
  writeFileSync(join(cwd, "2024-01-01.csv"), "id,name,title\nid-quokka,Quentin Quokka,Clerk\n2,Kim,Cook\n");
  writeFileSync(join(cwd, "2024-02-01.csv"), "id,name,title\nid-quokka,Quentin Quokka,Lead\n2,Kim,Chef\n");
  for (const args of [
    "import . --source hr --id id",
    "history hr --entity id-quokka",
    "undo hr --at 2024-02-01",
    "rebuild",
    "erase hr id-quokka --yes",
    "verify",
    "backup hr.backup --unencrypted",
    "source remove hr --yes",
    "restore hr.backup",
  ])
    expect(await runTestCommand(app, args.split(" "), { cwd }), args).toMatchObject({ code: 0 });
  expect(await listCommandRows(app, "roster", "hr")).toMatchObject([{ entity_id: "2" }]);

  expect(await queryAsBiUser("SELECT entity_id FROM fieldtrail.bi_roster")).toBe("2\n");
  expect(await queryAsBiUser("SELECT * FROM fieldtrail.versions")).toContain("ACCESS_DENIED");

  await server.queryRows("SELECT 'control-marker' SETTINGS log_queries = 1");
  await server.queryRows("SYSTEM FLUSH LOGS");
  const log = JSON.stringify(await server.queryRows("SELECT query, exception FROM system.query_log"));
  expect(log).toContain("control-marker");
  expect(log).not.toMatch(/quokka/i);
});
