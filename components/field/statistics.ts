import { buildDirectoryPath, toConditionKey, toFilterKey } from "#components/directory/params.ts";
import { buildGroupFilter } from "#components/headcount/links.ts";
import type { Field } from "#lib/catalog/catalog.ts";
import { getRoleColumnAt } from "#lib/catalog/role-successions.ts";
import type { NumberScope, NumberSummary } from "#lib/queries/fields/summarize-numbers.ts";
import { getDayEnd } from "#lib/queries/periods.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import { listUnitRoles } from "#lib/queries/unit-changes.ts";
import { toUtcTime } from "#lib/time.ts";
import type { FieldParams } from "./params.ts";

export type PathBuilder = (changed: Partial<FieldParams>) => string;

export const STATISTICS = [
  ["min", "Minimum"],
  ["lowerQuartile", "Lower quartile"],
  ["median", "Median"],
  ["upperQuartile", "Upper quartile"],
  ["max", "Maximum"],
  ["mean", "Mean"],
] as const;

/** Rounds a `value` of 1,000 or more to a whole number. */
export function roundStatistic(value: number): number {
  return Math.abs(value) >= 1000 ? Math.round(value) : value;
}

/** Returns the URL of the directory with the entities of `summary` whose value is in [`min`, `max`]. */
export function buildPeoplePath(
  context: QueryContext,
  { field, groupField, ...scope }: NumberScope,
  summary: NumberSummary,
  min = summary.min,
  max = summary.max,
): string {
  const [currency, payPeriod] = listUnitRoles(context, field).map((role) => context.roles[role]);
  const {
    group = scope.group,
    unit: [symbol, currencyValue, periodValue],
  } = summary;
  // Statistics follow a role through its columns, but a range condition reads one column.
  const dayEnd = toUtcTime(getDayEnd(summary.day), context.timeZone);
  const getColumn = ({ id }: Field): number => getRoleColumnAt(context.roles, id, dayEnd);
  const valueId = field === context.roles.pay ? getColumn(field) : field.id;
  const { is, where } = buildGroupFilter(context, summary.day, groupField, group);
  return buildDirectoryPath(context.collection.name, {
    on: summary.day,
    where: [toConditionKey(valueId, "range", min, max, symbol), ...where],
    is: [
      ...is,
      ...(currency ? [toFilterKey(getColumn(currency), currencyValue)] : []),
      ...(payPeriod ? [toFilterKey(getColumn(payPeriod), periodValue)] : []),
    ],
    columns: [...new Set([context.roles.title?.id, groupField?.id, valueId])].flatMap((id) => id ?? []),
    sort: String(valueId),
  });
}
