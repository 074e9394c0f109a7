import { z } from "zod";
import type { Field } from "#lib/catalog/catalog.ts";
import { defineQuery } from "#lib/clickhouse/query.ts";
import { getFirstObservedTime } from "../change-time-range.ts";
import type { QueryContext } from "../query-context.ts";

const query = defineQuery("queries/find-unknown-fields", {
  params: z.object({ fields: z.array(z.int()) }),
  row: z.object({ field: z.int(), first_at: z.int() }),
});

/**
 * Finds those of `fields` whose history starts after the local time `asOf`, so that their values are unknown rather
 * than empty. Each maps to the time of its first snapshot or earlier stated value.
 */
export async function findUnknownFields(
  context: QueryContext,
  fields: readonly Field[],
  asOf: number,
): Promise<Map<Field, number>> {
  const candidates = fields.flatMap((field) => {
    const observedAt = getFirstObservedTime(context, field.id);
    return observedAt !== undefined && observedAt > asOf ? { field, observedAt } : [];
  });
  const ids = candidates.map(({ field }) => field.id);
  const rows = ids.length > 0 && context.hasStatedTimes ? await context.select(query, { fields: ids }) : [];
  return new Map(
    candidates.flatMap(({ field, observedAt }) => {
      const startsAt = Math.min(
        observedAt,
        rows.find((row) => row.field === field.id)?.first_at ?? observedAt,
      );
      return startsAt > asOf ? [[field, startsAt]] : [];
    }),
  );
}
