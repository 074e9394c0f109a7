/** `npm run bench [http] [SUITE…]`. docs/benchmarks.md has the method and the current figures. */
import { cpus, totalmem } from "node:os";
import { join } from "node:path";
import { getPackageRoot } from "#lib/package-root.ts";
import { formatDuration, measureTime, printGoals } from "./report.ts";
import { runBamboohrSuite } from "./suites/bamboohr.ts";
import { runHubspotSuite } from "./suites/hubspot.ts";
import { runImportSuite } from "./suites/import.ts";
import { runMillionSuite } from "./suites/million.ts";
import { runModelSuite } from "./suites/model.ts";
import { runMonthEndSuite } from "./suites/month-end.ts";
import { runPagesSuite } from "./suites/pages.ts";
import { runShapesSuite } from "./suites/shapes.ts";
import { runSmallImportsSuite } from "./suites/small-imports.ts";

const SUITES: Record<string, () => Promise<void>> = {
  pages: runPagesSuite,
  "month-end": runMonthEndSuite,
  import: runImportSuite,
  model: runModelSuite,
  shapes: runShapesSuite,
  bamboohr: runBamboohrSuite,
  "small-imports": runSmallImportsSuite,
  hubspot: runHubspotSuite,
  million: runMillionSuite,
};
/** The others run only when they are named. */
const DEFAULT_SUITES = Object.keys(SUITES).filter((name) => name !== "hubspot" && name !== "million");

const usesServer = process.argv[2] === "http";
const requestedSuites = process.argv.slice(usesServer ? 3 : 2);
const suiteNames = requestedSuites.length > 0 ? requestedSuites : DEFAULT_SUITES;
if (suiteNames.some((name) => !Object.hasOwn(SUITES, name))) {
  console.error(`The suites are ${Object.keys(SUITES).join(", ")}.`);
  process.exit(2);
}

// The test helpers are untyped, so they are imported by path.
const server =
  usesServer && (await (await import(join(getPackageRoot(), "test/clickhouse.ts"))).startClickHouse());
// Never use the server named by the environment, which may hold real data.
delete process.env.CLICKHOUSE_URL;
if (server) process.env.CLICKHOUSE_URL = server.url;

const engine = server ? "a ClickHouse server on loopback" : "embedded ClickHouse";
const memory = Math.round(totalmem() / 2 ** 30);
console.log(`${cpus().length} × ${cpus()[0]?.model}, ${memory} GiB, Node ${process.version}, ${engine}`);
try {
  for (const name of suiteNames) {
    const ms = await measureTime(async () => SUITES[name]?.());
    console.log(`\nThe suite "${name}" took ${formatDuration(ms)}.`);
  }
} finally {
  printGoals();
  if (server) await server.stop();
}
