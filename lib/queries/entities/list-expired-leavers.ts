import { z } from "zod";
import { defineQuery } from "#lib/clickhouse/query.ts";
import type { QueryContext } from "../query-context.ts";

const query = defineQuery("queries/list-expired-leavers", {
  params: z.object({ cutoff: z.int() }),
  row: z.object({ entity: z.int(), id: z.string(), left_at: z.int() }),
});

/** Lists the entities that left more than `years` ago and have not returned, earliest first. */
export function listExpiredLeavers(
  context: QueryContext,
  years: number,
): Promise<z.infer<typeof query.row>[]> {
  const now = Temporal.Instant.fromEpochMilliseconds(context.now).toZonedDateTimeISO("UTC");
  return context.select(query, { cutoff: now.subtract({ years }).epochMilliseconds });
}
