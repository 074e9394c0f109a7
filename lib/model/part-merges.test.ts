import { expect, test } from "vitest";
import { openEngine } from "#bench/engine.ts";
import { recoverAfterCrash } from "#lib/sources/crash-recovery.ts";
import { openTestApp } from "#test/app.ts";
import { withDeferredMerges } from "./part-merges.ts";

test.skipIf(process.env.CLICKHOUSE_URL)("merges resume after a failure, and after a crash", async () => {
  const app = await openTestApp();
  const engine = await openEngine(app.settings.database);
  const listDeferredTables = async () =>
    engine.selectRows(`SELECT name FROM system.tables
      WHERE database = currentDatabase() AND engine_full LIKE '%max_bytes_to_merge%' ORDER BY name`);
  const states = [];
  const failingWrite = withDeferredMerges(app.db.background, 10, async () => {
    states.push(await listDeferredTables());
    throw new Error("Failed.");
  });
  await expect(failingWrite).rejects.toThrow("Failed.");
  states.push(await listDeferredTables());
  await withDeferredMerges(app.db.background, 10, async () => {
    await recoverAfterCrash(app);
    states.push(await listDeferredTables());
  });
  await engine.close();
  expect(states).toEqual([[{ name: "assignments" }, { name: "changes" }], [], []]);
});
