// Usage: node merge-process.ts write|count. `write` fills the disk while the embedded engine merges; `count` prints
// the number of rows that survived.
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { startEmbedded } from "#lib/clickhouse/embedded.ts";
import { readSettings } from "#lib/settings.ts";

const { dataDirectory, database } = readSettings(process.env);
const engine = await startEmbedded(database);
const connection = await engine.connect();
const runQuery = (query) => connection.query({ query, query_params: {} });
const runWrite = (kind, query) => engine.write(kind, () => runQuery(query));
const blockEventLoop = (durationMs) =>
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, durationMs);

function isMerging() {
  try {
    return readdirSync(database.directory, { recursive: true }).some((path) => path.includes("tmp_merge_"));
  } catch {
    // The engine renamed a directory during the listing.
    return false;
  }
}

if (process.argv[2] === "count") {
  process.stdout.write(await runQuery("SELECT countIf(length(text) = 1000) FROM t"));
} else {
  // The engine's own cleanup would run continuously, and so within any gap between two checks.
  await runWrite(
    "other",
    `CREATE TABLE t (n UInt64, text String CODEC(ZSTD(19))) ENGINE = MergeTree ORDER BY n
     SETTINGS max_bytes_to_merge_at_max_space_in_pool = 1, old_parts_lifetime = 0, cleanup_delay_period = 0,
       max_cleanup_delay_period = 1, cleanup_delay_period_random_add = 0, min_age_to_force_merge_seconds = 1`,
  );
  for (let i = 0; i < 6; i++)
    await runWrite("insert", "INSERT INTO t SELECT number, randomString(1000) FROM numbers(1000)");
  await runWrite("other", "ALTER TABLE t RESET SETTING max_bytes_to_merge_at_max_space_in_pool");
  const deadline = Date.now() + 60_000;
  while (!isMerging() && Date.now() < deadline) blockEventLoop(1);
  try {
    writeFileSync(join(dataDirectory, "../second-filler"), Buffer.alloc(64 << 20));
  } catch (error) {
    if (error.code !== "ENOSPC") throw error;
  }
  // No timer can check for failed writes meanwhile.
  blockEventLoop(6000);
}
await connection.close();
await engine.stop();
