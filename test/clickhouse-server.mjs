// A ClickHouse server for tests: the HTTP handler inside chdb's library. It listens on loopback only.
// Usage: node clickhouse-server.mjs DIRECTORY PORT [CONFIG_FILE]. It ends when its stdin closes.
import { libchdbPath } from "chdb/libchdb";
import { DataType, load, open } from "ffi-rs";

const [directory, port, configFile] = process.argv.slice(2);
// The process serves only while its last query runs.
const wait =
  "SELECT sleepEachRow(1) FROM system.numbers SETTINGS max_block_size = 1, max_threads = 1 FORMAT Null";
const argv = [
  "clickhouse",
  `--path=${directory}`,
  ...(configFile ? [`--config-file=${configFile}`] : []),
  "--listen_host=127.0.0.1",
  `--http_port=${port}`,
  "--background_merges_mutations_concurrency_ratio=16",
  `--query=SYSTEM START LISTEN HTTP; ${wait}`,
];

process.stdin.on("close", () => process.kill(process.pid, "SIGKILL")).resume();
open({ library: "chdb", path: libchdbPath() });
await load({
  library: "chdb",
  funcName: "chdb_query_cmdline",
  retType: DataType.External,
  paramsType: [DataType.I32, DataType.StringArray],
  paramsValue: [argv.length, argv],
  runInNewThread: true,
});
process.exit(1);
