import { classifyStatus } from "#lib/catalog/employment-status.ts";
import type { QueryContext } from "../query-context.ts";
import { countStatuses } from "./count-entities-by-value.ts";

/** Returns the status values that no rule classifies, each with the number of entities that have it now. */
export async function listUnknownStatuses(
  context: QueryContext,
): Promise<{ value: string; count: number }[]> {
  const { roles } = context;
  if (!roles.status) return [];
  const getMeaning = (value: string) => classifyStatus(roles, value);
  // With an Active field beside it, the source's own status values are employment types.
  return roles.active
    ? []
    : (await countStatuses(context)).filter(({ value }) => getMeaning(value) === "unknown");
}
