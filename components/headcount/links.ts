import { buildDirectoryPath, toConditionKey, toFilterKey } from "#components/directory/params.ts";
import { buildEventsPath, type EventParams } from "#components/events/params.ts";
import type { Field } from "#lib/catalog/catalog.ts";
import { includesManager, listGroupColumns, listGroupValues } from "#lib/queries/events/group-mapping.ts";
import type { BridgeRow, FlowColumn } from "#lib/queries/headcount/get-headcount-bridge.ts";
import { addDays, getDayEnd } from "#lib/queries/periods.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import { toUtcTime } from "#lib/time.ts";
import type { BridgeScope } from "./load-bridge.ts";

const FLOW_FILTERS: Record<FlowColumn, Partial<EventParams>> = {
  hires: { event: "hire" },
  rehires: { event: "rehire" },
  transfersIn: { event: "transfer", direction: "in" },
  transfersOut: { event: "transfer", direction: "out" },
  terminations: { event: "termination" },
  fteChanges: { event: "fte_change", direction: "in" },
  voluntary: { event: "termination", type: "voluntary" },
  involuntary: { event: "termination", type: "involuntary" },
  promotions: { event: "promotion", direction: "in" },
};

/** Returns the directory's filter for `group` on `day`. It is by value, unless the reported values do not decide the group. */
export function buildGroupFilter(
  context: QueryContext,
  day: string,
  field?: Field,
  group?: string,
): { is: string[]; where: string[] } {
  if (!field || group === undefined) return { is: [], where: [] };
  const at = toUtcTime(getDayEnd(day), context.timeZone);
  const hasLaterValues = context
    .listColumnGaps(listGroupColumns(context, field))
    .some(({ until }) => at < until);
  return hasLaterValues || includesManager(field)
    ? { is: [], where: [toConditionKey(field.id, "counts", group)] }
    : { is: listGroupValues(context, field, group).map((value) => toFilterKey(field.id, value)), where: [] };
}

/** Returns the URL of the rows that `column` of a bridge counts. */
export function buildBridgeLink(
  { context, dates, groupField, group }: BridgeScope,
  column: keyof BridgeRow,
): string {
  const { name } = context.collection;
  const known = context.knownOn;
  if (column === "opening" || column === "closing") {
    const day = column === "opening" ? addDays(dates.from, -1) : dates.to;
    return buildDirectoryPath(name, { on: day, known, ...buildGroupFilter(context, day, groupField, group) });
  }
  return buildEventsPath(name, {
    from: dates.from,
    to: dates.to,
    known,
    ...FLOW_FILTERS[column],
    by: groupField && groupField !== context.roles.department ? groupField.name : null,
    ...(group === undefined ? { direction: null } : { group: [group] }),
  });
}
