import { z } from "zod";
import { getFieldLabel } from "#lib/catalog/catalog.ts";
import { defineQuery } from "#lib/clickhouse/query.ts";
import { getHistorySpan } from "#lib/queries/movements/get-history-span.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import { DAY_MS } from "#lib/time.ts";
import type { Finding } from "../finding.ts";

/** Two changes, there and back, are a normal temporary assignment. */
const MIN_CHANGE_COUNT = 3;
const WINDOW_MS = 365 * DAY_MS;
const ALTERNATING_NAME = /reason|leave|absence|(^|[^a-z])(action|event)/i;

const query = defineQuery("quality/flipping-values", {
  params: z.object({ since: z.int(), minChangeCount: z.int(), ignoredFields: z.array(z.int()) }),
  row: z.object({ entity: z.int(), field: z.int(), values: z.array(z.string()), change_count: z.int() }),
});

export async function findFlippingValues(context: QueryContext): Promise<Finding[]> {
  const { status, active } = context.roles;
  // Repeated leaves make a status or a leave type alternate, and so do raises and promotions the reason for a change.
  const ignoredFields = context.fields.filter(
    (field) =>
      field === status || field === active || ALTERNATING_NAME.test(`${field.name} ${getFieldLabel(field)}`),
  );
  const rows = await context.select(query, {
    since: Date.parse((await getHistorySpan(context)).lastDay) - WINDOW_MS,
    minChangeCount: MIN_CHANGE_COUNT,
    ignoredFields: [0, ...ignoredFields.map(({ id }) => id)],
  });
  return rows.map(({ entity, field, values, change_count }) => ({
    check: "flip",
    problem: `Changed ${change_count} times between two values within a year`,
    entities: [entity],
    evidence: values.map((value) => ({ field: context.getField(field), value })),
    signature: [field, ...values],
  }));
}
