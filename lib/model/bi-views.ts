/**
 * The views in `sql/views`, for dbt and BI tools. They store no data, so they are replaced instead of
 * migrated.
 */
import { createHash } from "node:crypto";
import { z } from "zod";
import type { SqlClient } from "#lib/clickhouse/database.ts";
import { defineStatement, noParams } from "#lib/clickhouse/query.ts";
import { getSqlText, listSqlFiles } from "#lib/clickhouse/sql-files.ts";
import type { DocumentKind, MetadataStore } from "#lib/storage/metadata-store.ts";

/** A hash of the last published view definitions. */
const published: DocumentKind<string> = { name: "views", schema: z.string() };

export async function publishViews(db: SqlClient, documents: MetadataStore): Promise<void> {
  const files = listSqlFiles("views").map((name) => `views/${name}`);
  const hash = createHash("sha256")
    .update(files.map((file) => getSqlText(file)).join())
    .digest("hex");
  if (documents.get(published, "bi") === hash) return;
  for (const file of files) await db.execute(defineStatement(file, noParams), {});
  await documents.put(published, "bi", hash);
}
