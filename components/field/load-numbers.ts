import type { Field } from "#lib/catalog/catalog.ts";
import { resolveGroup } from "#lib/queries/events/group-mapping.ts";
import {
  type NumberScope,
  type NumberSummary,
  summarizeNumbers,
  type Unit,
} from "#lib/queries/fields/summarize-numbers.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import type { FieldParams } from "./params.ts";

export interface NumbersPage {
  scope: NumberScope;
  day: string;
  /** One total per unit, the most frequent first. */
  totals: NumberSummary[];
  /** The total of the selected unit. */
  total?: NumberSummary;
  /** The groups of all units. */
  groups: NumberSummary[];
}

/** `USD · Year`. It also identifies the unit in the URL. */
export function formatUnit(unit: Unit): string {
  return unit.filter(Boolean).join(" · ") || "No unit";
}

export async function loadNumbers(
  context: QueryContext,
  field: Field,
  params: FieldParams,
  lastDay: string,
): Promise<NumbersPage> {
  const scope = { field, ...resolveGroup(context, params) };
  const day = params.on ?? lastDay;
  const summaries = await summarizeNumbers(context, scope, [day], { byGroup: Boolean(scope.groupField) });
  const totals = summaries.filter(({ group }) => group === undefined);
  const total = totals.find(({ unit }) => formatUnit(unit) === params.unit) ?? totals[0];
  return { scope, day, totals, total, groups: summaries.filter(({ group }) => group !== undefined) };
}
