/**
 * The DuckDB baseline: reads each export, finds the rows whose hash differs from the stored state, unpivots those
 * and appends their changes, in a database file. It reads every value as text and detects no leaver.
 */
import { availableParallelism } from "node:os";
import { DuckDBInstance } from "@duckdb/node-api";
import { measureTime } from "./report.ts";

export interface DuckDbBaseline extends Disposable {
  /** Returns the duration in milliseconds. */
  importFile(path: string, at: number): Promise<number>;
  countChanges(): Promise<number>;
}

function buildImportSql(path: string, fieldNames: readonly string[], at: number): string {
  const columns = ["id", ...fieldNames].map((name) => `"${name}": 'VARCHAR'`).join(", ");
  const source = path.endsWith(".jsonl")
    ? `read_json('${path}', format = 'newline_delimited', columns = {${columns}})`
    : `read_csv('${path}', header = true, auto_detect = false, columns = {${columns}})`;
  const unpivot = (rows: string): string =>
    `(UNPIVOT (SELECT * EXCLUDE (row_hash) FROM ${rows}) ON COLUMNS(* EXCLUDE (id)) INTO NAME field VALUE value)`;
  return `
    BEGIN;
    CREATE OR REPLACE TEMP TABLE changed AS
      SELECT * FROM (SELECT *, hash(*COLUMNS(*)) AS row_hash FROM ${source}) ANTI JOIN state USING (id, row_hash);
    INSERT INTO changes
      SELECT id, field, previous.value, next.value, ${at}
      FROM ${unpivot("changed")} AS next FULL JOIN ${unpivot("state SEMI JOIN changed USING (id)")} AS previous USING (id, field)
      WHERE previous.value IS DISTINCT FROM next.value;
    DELETE FROM state WHERE id IN (SELECT id FROM changed);
    INSERT INTO state SELECT * FROM changed;
    COMMIT;`;
}

export async function openDuckDbBaseline(
  databasePath: string,
  fieldNames: readonly string[],
): Promise<DuckDbBaseline> {
  const instance = await DuckDBInstance.create(databasePath, { threads: String(availableParallelism()) });
  const connection = await instance.connect();
  await connection.run(`
    CREATE TABLE state (id VARCHAR, ${fieldNames.map((name) => `"${name}" VARCHAR`).join(", ")}, row_hash UBIGINT);
    CREATE TABLE changes (id VARCHAR, field VARCHAR, old_value VARCHAR, new_value VARCHAR, changed_at BIGINT);`);
  return {
    importFile: (path, at) => measureTime(() => connection.run(buildImportSql(path, fieldNames, at))),
    countChanges: async () =>
      Number((await connection.runAndReadAll("SELECT count(*) FROM changes")).getRows()[0]?.[0]),
    [Symbol.dispose]() {
      connection.closeSync();
      instance.closeSync();
    },
  };
}
