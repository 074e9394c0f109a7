/** A page labels any value in its URL. Under a row scope, only the owners of visible records may have a label. */
import { z } from "zod";
import type { Field } from "#lib/catalog/catalog.ts";
import { defineQuery, type Query } from "#lib/clickhouse/query.ts";

const ownerIdsQuery = defineQuery("queries/list-owner-ids", {
  params: z.object({ ownerFields: z.array(z.int()) }),
  row: z.object({ field: z.int(), owner_id: z.string() }),
});

/** Returns a line `FIELD:OWNER` for each owner that the records in the row scope of `context` have had. */
export async function listOwnerKeys(context: {
  fields: readonly Field[];
  select<Params, Row>(query: Query<Params, Row>, params: Params): Promise<Row[]>;
}): Promise<string> {
  const ownerFields = context.fields.filter((field) => field.hasOwnerLabels).map(({ id }) => id);
  const rows = ownerFields.length > 0 ? await context.select(ownerIdsQuery, { ownerFields }) : [];
  return rows.map(({ field, owner_id }) => `${field}:${owner_id}`).join("\n");
}

export function limitOwnerLabels(field: Field, ownerKeys: ReadonlySet<string> | undefined): Field {
  if (!ownerKeys || !field.hasOwnerLabels) return field;
  const labels = Object.entries(field.valueLabels ?? {}).filter(([id]) => ownerKeys.has(`${field.id}:${id}`));
  return { ...field, valueLabels: Object.fromEntries(labels) };
}
