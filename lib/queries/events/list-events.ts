import { z } from "zod";
import { type Field, PRESENCE } from "#lib/catalog/catalog.ts";
import { defineQuery } from "#lib/clickhouse/query.ts";
import { FTE_UNITS } from "#lib/model/compensation.ts";
import { type ChangeTimeRange, getChangeTimeRange } from "../change-time-range.ts";
import { resolveEntityIds } from "../entities/find-entity.ts";
import { type NamedEntity, toNamedEntity } from "../entities/get-assignments.ts";
import { createListing, fetchNumberedPage, type Listing, pagingParams } from "../listing.ts";
import { PAGE_SIZE } from "../paging.ts";
import { toTimeRange } from "../periods.ts";
import type { QueryContext } from "../query-context.ts";
import { addSpellings } from "../spellings.ts";
import { loadUnitChanges } from "../unit-changes.ts";
import { buildEventParams, eventParams, withGroupSource } from "./event-params.ts";
import { resolveGroupField } from "./group-mapping.ts";
import {
  getTerminationType,
  listTerminationReasons,
  TERMINATION_TYPES,
  type TerminationType,
} from "./termination-types.ts";

/** sql/events/event-flags.sql has the same order. */
export const EVENT_KINDS = [
  "hire",
  "rehire",
  "termination",
  "transfer",
  "promotion",
  "raise",
  "manager_change",
  "fte_change",
] as const;
export type EventKind = (typeof EVENT_KINDS)[number];

/** The values that an event carries. */
export const EVENT_ATTRIBUTES = ["group", "title", "manager", "level", "pay", "fte"] as const;
export type EventAttribute = (typeof EVENT_ATTRIBUTES)[number];

/** All events of one entity at one time. */
export interface EntityEvent {
  key: string;
  entity: NamedEntity;
  kinds: EventKind[];
  time: ChangeTimeRange;
  /** Level and pay are empty unless they changed at this time. */
  before: Record<EventAttribute, string>;
  after: Record<EventAttribute, string>;
  /** The currency or the pay period changes at this time. */
  hasNewUnit: boolean;
  terminationReason: string;
  terminationType?: TerminationType;
}

const input = z.object({
  from: z.iso.date(),
  to: z.iso.date(),
  kinds: z
    .array(z.enum(EVENT_KINDS))
    .default([])
    .transform((kinds) => (kinds.length > 0 ? kinds : [...EVENT_KINDS])),
  by: z
    .string()
    .nullish()
    .describe("The name of the field whose change is a transfer. The default is the department."),
  groups: z.array(z.string()).default([]),
  direction: z
    .enum(["in", "out"])
    .nullish()
    .describe("Matches `groups` only after, or only before, the event."),
  entityIds: z.array(z.string()).default([]),
  managers: z.array(z.string()).default([]),
  terminationType: z.enum(TERMINATION_TYPES).nullish(),
  oldestFirst: z.boolean().default(false),
});
export type EventFilter = z.input<typeof input>;

const filterParams = eventParams.extend({
  direction: z.string(),
  managers: z.array(z.string()),
  hasReasonFilter: z.boolean(),
  reasons: z.array(z.string()),
});

const listQuery = defineQuery("queries/list-events", {
  params: filterParams.extend({ ...pagingParams.shape, selectedKinds: z.array(z.int()), order: z.int() }),
  row: z.object({
    entity: z.int(),
    entity_id: z.string(),
    name: z.string(),
    valid_from: z.int(),
    changed_at: z.int(),
    stated: z.boolean(),
    events: z.array(z.int()),
    reason: z.string(),
    old_fte_units: z.int(),
    fte_units: z.int(),
    /** The attributes other than the FTE before the event, the same after it, and the termination reason. */
    shown_values: z.array(z.string()),
  }),
});

const countQuery = defineQuery("queries/count-events", {
  params: filterParams,
  row: z.object({ events: z.array(z.int()), count: z.int() }),
});

/** Returns the kinds of events that the viewer's fields can show. */
export function listAvailableEventKinds({ roles }: QueryContext, groupField?: Field): EventKind[] {
  const requiredFields: Partial<Record<EventKind, Field | undefined>> = {
    transfer: groupField,
    promotion: roles.level ?? (roles.title && roles.pay),
    raise: roles.pay,
    manager_change: roles.manager,
    fte_change: roles.fte,
  };
  return EVENT_KINDS.filter((kind) => !(kind in requiredFields) || requiredFields[kind]);
}

async function buildFilterParams(
  context: QueryContext,
  filter: z.output<typeof input>,
): Promise<z.infer<typeof filterParams>> {
  const { by, groups, direction, managers, terminationType } = filter;
  const groupField = resolveGroupField(context, by);
  const entityIds = await resolveEntityIds(context, filter.entityIds);
  return {
    ...(await buildEventParams(context, { ...toTimeRange(filter), groupField, groups, entityIds })),
    direction: direction ?? "",
    managers: await addSpellings(context, context.roles.manager, managers),
    hasReasonFilter: Boolean(terminationType),
    reasons: terminationType ? await listTerminationReasons(context, terminationType) : [],
  };
}

function toEventKinds(flags: readonly number[]): EventKind[] {
  return EVENT_KINDS.filter((_, index) => flags[index]);
}

function toAttributes(values: readonly string[], fteUnits: number): Record<EventAttribute, string> {
  const [group = "", title = "", manager = "", level = "", pay = ""] = values;
  return { group, title, manager, level, pay, fte: String(fteUnits / FTE_UNITS) };
}

export function listEvents(context: QueryContext, eventFilter: EventFilter): Listing<EntityEvent> {
  const filter = input.parse(eventFilter);
  return createEventListing(context, filter, () => buildFilterParams(context, filter));
}

function createEventListing(
  context: QueryContext,
  filter: z.output<typeof input>,
  getFilterParams: () => Promise<z.infer<typeof filterParams>>,
): Listing<EntityEvent> {
  const { kinds } = filter;
  return createListing(context, {
    query: withGroupSource(context, listQuery, resolveGroupField(context, filter.by)),
    params: async () => ({
      ...(await getFilterParams()),
      selectedKinds: EVENT_KINDS.map((kind) => Number(kinds.includes(kind))),
      order: filter.oldestFirst ? 1 : -1,
    }),
    async toRows(rows) {
      const { pay } = context.roles;
      // A raise has the same unit by definition.
      const hasOtherPayChange = rows.some(
        (row) => row.shown_values[4] && !toEventKinds(row.events).includes("raise"),
      );
      const hasNewUnit = await loadUnitChanges(context, hasOtherPayChange ? [pay] : []);
      return rows.map((row) => ({
        key: `${row.entity}/${row.valid_from}`,
        entity: toNamedEntity(row),
        kinds: toEventKinds(row.events),
        time: getChangeTimeRange(context, { field: PRESENCE, utcAt: row.changed_at, stated: row.stated }),
        before: toAttributes(row.shown_values, row.old_fte_units),
        after: toAttributes(row.shown_values.slice(5), row.fte_units),
        hasNewUnit: hasNewUnit(row.entity, pay, row.valid_from),
        terminationReason: row.shown_values[10] ?? "",
        terminationType: getTerminationType(context, row.reason),
      }));
    },
  });
}

export interface EventsPage {
  rows: EntityEvent[];
  page: number;
  total: number;
  /** The number of events of each kind that match the filter, ignoring its `kinds`. */
  counts: Map<EventKind, number>;
}

export async function getEventsPage(
  context: QueryContext,
  eventFilter: EventFilter,
  requestedPage = 1,
): Promise<EventsPage> {
  const filter = input.parse(eventFilter);
  const params = await buildFilterParams(context, filter);
  const statement = withGroupSource(context, countQuery, resolveGroupField(context, filter.by));
  const combinations = context.select(statement, params);
  const countEvents = async (kinds: readonly EventKind[]): Promise<number> =>
    (await combinations)
      .filter(({ events }) => toEventKinds(events).some((kind) => kinds.includes(kind)))
      .reduce((sum, { count }) => sum + count, 0);
  const listing = {
    ...createEventListing(context, filter, async () => params),
    count: () => countEvents(filter.kinds),
  };
  return {
    ...(await fetchNumberedPage(listing, requestedPage, PAGE_SIZE)),
    counts: new Map(
      await Array.fromAsync(EVENT_KINDS, async (kind) => [kind, await countEvents([kind])] as const),
    ),
  };
}
