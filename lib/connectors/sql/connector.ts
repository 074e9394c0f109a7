import { createSnapshotConnector } from "#lib/connectors/source-files.ts";
import type { SqlConfig } from "./config.ts";
import { exportQueryResult, RESULT_NAME } from "./export-query.ts";

const TESTED_ROW_COUNT = 100;

export const sqlConnector = createSnapshotConnector<SqlConfig>("sql", async (config, context, file) => {
  const onProgress = (done?: number): void => context.reportProgress?.({ label: "Running the query", done });
  onProgress();
  const maxRowCount = context.mode ? Infinity : TESTED_ROW_COUNT;
  await exportQueryResult(config, context, file, { maxRowCount, onProgress });
  // PostgreSQL always prints numbers with a decimal point, so none is ambiguous.
  return { name: RESULT_NAME, options: { decimal: "point" } };
});
