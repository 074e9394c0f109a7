import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ClickHouseLogLevel, createClient } from "@clickhouse/client";
import { z } from "zod";
import { connectEmbedded } from "#lib/clickhouse/embedded.ts";
import { getSqlText } from "#lib/clickhouse/sql-files.ts";
import { getPackageRoot } from "#lib/package-root.ts";
import type { DatabaseSettings } from "#lib/settings.ts";

type Params = Record<string, unknown>;

/**
 * Reads an SQL file under `bench/`, resolving `{{bench/name}}` from `bench/sql` and other includes from
 * `sql/`.
 */
export function readBenchSql(file: string): string {
  return readFileSync(join(getPackageRoot(), "bench", `${file}.sql`), "utf8")
    .replace(/^\s*--.*\n/gm, "")
    .replace(/\{\{([\w/-]+)\}\}/g, (_, name: string) =>
      name.startsWith("bench/") ? readBenchSql(name.replace("bench/", "sql/")) : getSqlText(name),
    );
}

/** A direct connection to ClickHouse that bypasses the product's query layer. */
export interface Engine {
  /** Runs each statement of a script. */
  run(sql: string, params?: Params): Promise<void>;
  selectRows(sql: string, params?: Params): Promise<unknown[]>;
  close(): Promise<void>;
}

export async function openEngine(settings: DatabaseSettings): Promise<Engine> {
  const { url, name: database } = settings;
  const client = url
    ? createClient({ url, database, request_timeout: 3_600_000, log: { level: ClickHouseLogLevel.OFF } })
    : await connectEmbedded(settings);
  return {
    async run(sql, query_params) {
      for (const query of sql.split(";\n")) await client.command({ query, query_params });
    },
    selectRows: async (query, query_params) =>
      (await client.query({ query, query_params, format: "JSONEachRow" })).json(),
    close: () => client.close(),
  };
}

/** Returns the row count of a query of changes and the sum of the rows' hashes. */
export async function computeChecksum(engine: Engine, sql: string, params?: Params): Promise<string> {
  const query = `SELECT concat(toString(count()), ':', hex(sum(cityHash64(id, key, at, old_value, new_value)))) AS sum FROM (${sql})`;
  return z.object({ sum: z.string() }).parse((await engine.selectRows(query, params))[0]).sum;
}
