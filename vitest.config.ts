import { defineConfig } from "vitest/config";

/** These take too long for `npm test`, or need OpenSSH or PostgreSQL. `npm run test:extended` runs them. */
const EXTENDED_TESTS = [
  "lib/connectors/hubspot/{convergence,faults,records,streams}.test.ts",
  "lib/connectors/bamboohr/{backfill,faults,partial-responses,reading,sensitive}.test.ts",
  "lib/connectors/{entra,sftp,sql,url}/*.test.ts",
  "lib/sources/{demo,entities,import-order,undo}.test.ts",
  "lib/erasure/{erasure,references}.test.ts",
  "lib/backup/backup.test.ts",
  "lib/clickhouse/server.test.ts",
  "lib/reviews/properties.test.ts",
  "lib/ingest/stated-values.test.ts",
  "lib/model/{bi-views,past-state}.test.ts",
  "lib/notifications/alerts.test.ts",
  "bench/reference/agreement.test.ts",
  "lib/cli/properties.test.ts",
  "test/faults/{connections,disk,kills,statements}.test.ts",
];

const { TEST_SUITE } = process.env;

export default defineConfig({
  test: {
    include: TEST_SUITE === "extended" ? EXTENDED_TESTS : ["{lib,app,components,bench,test}/**/*.test.ts"],
    exclude: TEST_SUITE === "standard" ? EXTENDED_TESTS : [],
    // The embedded engine opens one directory per process, so each test file gets its own process.
    pool: "forks",
    maxWorkers: 2,
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
