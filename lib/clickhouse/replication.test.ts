/** Replication needs an interserver port, which the test server lacks. These tests check the statements only. */
import { afterAll, expect, test } from "vitest";
import { createServerSettings } from "#test/app.ts";
import { startClickHouse } from "#test/clickhouse.ts";
import { startProxy } from "#test/proxy.ts";
import { listMigrations } from "./migrate.ts";
import { toReplicatedSql } from "./replication.ts";
import { startServer } from "./server.ts";
import { getSqlText } from "./sql-files.ts";

const server = await startClickHouse();
const proxy = await startProxy(server.url);
afterAll(() => {
  proxy.stop();
  return server.stop();
});

test("rewrites every table to a replicated engine that ClickHouse knows, in statements that it parses", async () => {
  const files = [
    ...listMigrations().map((name) => `migrations/${name}`),
    "store/create-migrations",
    "store/create-owners",
  ];
  const engines = (
    await server.queryRows("SELECT name FROM system.table_engines WHERE supports_replication")
  ).map(({ name }) => name);
  for (const file of [...files, "erasure/inactive-parts", "store/kill-former-writes"]) {
    const sql = toReplicatedSql(getSqlText(file), "fieldtrail").replaceAll(/\{\w+:[\w()]+\}/g, "''");
    if (sql.startsWith("CREATE TABLE")) expect(engines, file).toContain(/ENGINE = (\w+)/.exec(sql)[1]);
    else if (!files.includes(file))
      expect(sql).toMatch(/ON CLUSTER 'fieldtrail'|clusterAllReplicas\('fieldtrail'/);
    await server.queryRows(`SELECT formatQuery($sql$${sql}$sql$)`);
  }
});

test("sends quorum settings and one insert per table at a time to a Replicated database", async () => {
  const requests = [];
  let [runningCount, maxRunningCount] = [0, 0];
  proxy.intercept = async ({ sql, url }) => {
    requests.push({ sql, settings: Object.fromEntries(url.searchParams) });
    if (sql.startsWith("INSERT INTO commits")) {
      maxRunningCount = Math.max(maxRunningCount, ++runningCount);
      await new Promise((resolve) => setTimeout(resolve, 50));
      runningCount--;
    }
    return { status: 200, text: sql.includes("system.databases") ? "Replicated\n" : "" };
  };
  const engine = await startServer(createServerSettings(proxy.url).database, () => {});
  const connection = await engine.connect();
  await Promise.all(
    [1, 2, 3].map((id) => connection.insert({ name: "commits", columns: ["id"] }, `[${id}]`)),
  );
  await engine.stop();

  expect(maxRunningCount).toBe(1);
  expect(requests[1].sql).toContain("ENGINE = ReplicatedReplacingMergeTree(revision)");
  expect(requests.find(({ sql }) => sql.startsWith("INSERT INTO commits")).settings).toMatchObject({
    insert_quorum: "auto",
    insert_quorum_parallel: "0",
    select_sequential_consistency: "1",
  });
});
