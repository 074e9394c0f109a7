import { z } from "zod";
import type { Field } from "#lib/catalog/catalog.ts";
import { defineQuery } from "#lib/clickhouse/query.ts";
import type { QueryContext } from "../query-context.ts";

const query = defineQuery("queries/list-departments", {
  params: z.object({ field: z.int() }),
  row: z.object({
    name: z.string(),
    headcount: z.int(),
    successor: z.string(),
    successorCount: z.int(),
    transferCount: z.int(),
  }),
});
type Department = z.infer<typeof query.row>;

/** Lists past and present departments, those with the most outgoing transfers first. */
export function listDepartments(context: QueryContext, departmentField: Field): Promise<Department[]> {
  return context.select(query, { field: departmentField.id });
}
