import { z } from "zod";
import type { SqlClient } from "#lib/clickhouse/database.ts";
import { defineQuery } from "#lib/clickhouse/query.ts";
import { type CommitScope, commitScope } from "#lib/storage/scope.ts";

const selectFieldSamples = defineQuery("ingest/field-samples", {
  params: commitScope,
  row: z.object({ field: z.int(), samples: z.array(z.string()) }),
});

/** Returns some distinct stored values of each field, by field id. It applies no field policy. */
export async function sampleFieldValues(db: SqlClient, scope: CommitScope): Promise<Map<number, string[]>> {
  return new Map((await db.select(selectFieldSamples, scope)).map(({ field, samples }) => [field, samples]));
}
