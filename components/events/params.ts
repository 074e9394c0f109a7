import { createLoader, type inferParserType, parseAsString, parseAsStringLiteral } from "nuqs/server";
import { createPathBuilder, parseAsDay, parseAsTextList, tableParams } from "#components/ui/url-params.ts";
import { resolveGroupField } from "#lib/queries/events/group-mapping.ts";
import { EVENT_KINDS, type EventFilter, listAvailableEventKinds } from "#lib/queries/events/list-events.ts";
import { TERMINATION_TYPES } from "#lib/queries/events/termination-types.ts";
import { findFieldByName } from "#lib/queries/inputs.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";

const eventParams = {
  from: parseAsDay,
  to: parseAsDay,
  known: parseAsDay,
  event: parseAsStringLiteral(EVENT_KINDS),
  /** The name of the field that `group` and transfers refer to. */
  by: parseAsString,
  group: parseAsTextList,
  direction: parseAsStringLiteral(["in", "out"]),
  person: parseAsTextList,
  manager: parseAsTextList,
  type: parseAsStringLiteral(TERMINATION_TYPES),
  ...tableParams,
};
export type EventParams = inferParserType<typeof eventParams>;

export const loadEventParams = createLoader(eventParams);
export const buildEventsPath = createPathBuilder(eventParams, "events");

export function buildEventFilter(params: EventParams, dates: { from: string; to: string }): EventFilter {
  return {
    ...dates,
    kinds: params.event ? [params.event] : [],
    by: params.by,
    groups: params.group,
    direction: params.direction,
    entityIds: params.person,
    managers: params.manager,
    terminationType: params.type,
    oldestFirst: params.sort === "when",
  };
}

/** Returns `params` without the filters on fields that are unknown or hidden from the viewer. */
export function dropHiddenFilters(context: QueryContext, params: EventParams): EventParams {
  const groupField = resolveGroupField(context, params.by);
  const hasGroupField = groupField && (params.by === null || findFieldByName(context, params.by));
  const hasEvent = params.event && listAvailableEventKinds(context, groupField).includes(params.event);
  return {
    ...params,
    ...(!hasGroupField && { by: null, group: [] }),
    ...(!hasEvent && { event: null }),
    ...(!context.roles.manager && { manager: [] }),
  };
}
