// Data flows one way: connectors → ingest → storage → model → queries → page, export, CLI or API.
const TESTS = "\\.test\\.ts$";

function forbid(name, from, to) {
  return { name, severity: "error", from: { pathNot: TESTS, ...from }, to };
}

/** Limits the imports of `lib/<directory>` to itself, the files directly in `lib/`, and `allowedPaths` under `lib/`. */
function allowOnly(directory, allowedPaths) {
  return forbid(
    `${directory}-imports-against-the-flow`,
    { path: `^lib/${directory}/` },
    { path: "^lib/[^/]+/", pathNot: `^lib/(${[`${directory}/`, ...allowedPaths].join("|")})` },
  );
}

module.exports = {
  forbidden: [
    forbid("no-cycles", {}, { circular: true }),
    allowOnly("clickhouse", []),
    allowOnly("catalog", ["ingest/batch\\.ts", "storage/state\\.ts"]),
    allowOnly("storage", ["clickhouse/", "catalog/"]),
    allowOnly("ingest", ["clickhouse/", "catalog/", "storage/"]),
    allowOnly("model", ["clickhouse/", "catalog/", "storage/"]),
    // Connectors produce batches and never access the database.
    allowOnly("connectors", ["catalog/", "ingest/(batch|result)\\.ts"]),
    forbid(
      "queries-only-read",
      { path: "^lib/(queries|exports)/" },
      { path: "^lib/(backup|connectors|jobs|notifications)/" },
    ),
    forbid(
      "only-entry-points-use-the-composition-root",
      { path: "^lib/", pathNot: `^lib/(server|cli)/|${TESTS}` },
      { path: "^lib/(server|cli)/" },
    ),
    forbid(
      "connectors-are-used-through-their-index",
      { path: "^(app|components|lib)/", pathNot: `^lib/connectors/|${TESTS}` },
      { path: "^lib/connectors/[^/]+/", pathNot: "^lib/connectors/[^/]+/index\\.ts$" },
    ),
    forbid(
      "lib-is-framework-free",
      { path: "^lib/", pathNot: `^lib/server/serve\\.ts$|${TESTS}` },
      { path: "^(app|components)/|node_modules/(next|react|react-dom)/" },
    ),
    forbid(
      "only-lib-clickhouse-uses-the-drivers",
      { path: "^(app|components|lib)/", pathNot: `^lib/clickhouse/|${TESTS}` },
      { path: "node_modules/(chdb|@clickhouse)/" },
    ),
    forbid(
      "pages-do-not-run-sql",
      { path: "^(app|components)/" },
      { path: "^lib/(clickhouse/(?!query)|cli/)" },
    ),
    forbid(
      "source-does-not-import-tests",
      { path: "^(app|components|lib)/" },
      { path: "^(test|bench|e2e)/" },
    ),
  ],
  options: {
    doNotFollow: { path: "node_modules" },
    tsConfig: { fileName: "tsconfig.json" },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ["exports"], conditionNames: ["import", "node", "default"] },
  },
};
