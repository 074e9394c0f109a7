import { z } from "zod";
import type { Field } from "#lib/catalog/catalog.ts";
import { defineQuery, noParams } from "#lib/clickhouse/query.ts";
import type { QueryContext } from "../query-context.ts";

const MIN_COLUMN_COUNT = 4;

const query = defineQuery("queries/get-default-columns", {
  params: noParams,
  row: z.object({ field: z.int() }),
});

/** Returns the role fields. If there are few, it adds the email and unrestricted fields that group the entities. */
export async function getDefaultColumns(context: QueryContext): Promise<Field[]> {
  const { title, department, location, manager, status, email, searched } = context.roles;
  const columns = new Set(
    [title, department, location, manager, status].filter((field) => field !== undefined),
  );
  if (email && columns.size < MIN_COLUMN_COUNT) columns.add(email);
  if (columns.size >= MIN_COLUMN_COUNT) return [...columns];
  for (const row of await context.select(query, {})) {
    const field = context.getField(row.field);
    if (field.policy === "tracked" && !searched.includes(field) && columns.size < MIN_COLUMN_COUNT)
      columns.add(field);
  }
  return [...columns];
}
