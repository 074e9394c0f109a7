import { z } from "zod";
import type { Field } from "#lib/catalog/catalog.ts";
import { defineQuery, uncheckedArray } from "#lib/clickhouse/query.ts";
import type { QueryContext } from "../query-context.ts";
import { buildEventParams, eventParams, withGroupSource } from "./event-params.ts";

const query = defineQuery("queries/list-group-members", {
  params: eventParams,
  row: z.object({ ids: uncheckedArray<string>() }),
});

/** Returns the ids of those whom the bridge counts in `group` at the local time `asOf`. */
export async function listGroupMembers(
  context: QueryContext,
  groupField: Field,
  group: string,
  asOf: number,
): Promise<string[]> {
  const options = { since: asOf + 1, until: asOf, groupField, groups: [group], headcountOnly: true };
  const [row] = await context.select(
    withGroupSource(context, query, groupField),
    await buildEventParams(context, options),
  );
  return row?.ids ?? [];
}
