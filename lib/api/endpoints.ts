/** The endpoints under `/api/v1/collections/NAME`. Parameters and rows come from the query functions' schemas. */

import { z } from "zod";
import { getFieldLabel, normalizeName } from "#lib/catalog/catalog.ts";
import { FieldtrailError } from "#lib/errors.ts";
import { changeUpdateSchema, listChangeUpdates } from "#lib/queries/changes/list-change-updates.ts";
import { listChanges } from "#lib/queries/changes/list-changes.ts";
import { resolveEntityIds } from "#lib/queries/entities/find-entity.ts";
import { listEntities } from "#lib/queries/entities/list-entities.ts";
import { BRIDGE_COLUMN_NAMES, listBridgeRecords } from "#lib/queries/headcount/list-bridge-records.ts";
import { findFieldByName, resolveTimeRange, timeInput } from "#lib/queries/inputs.ts";
import { decodeCursor, encodeCursor, type Listing } from "#lib/queries/listing.ts";
import { listMovements } from "#lib/queries/movements/list-movements.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";

export interface Endpoint {
  /** Relative to the collection. `{id}` is an entity id. */
  path: string;
  operationId: string;
  summary: string;
  /** The query parameters, in camel case. URLs use snake case. */
  input: z.ZodObject;
  response: z.ZodObject;
  handle(context: QueryContext, input: never, entityId: string): Promise<unknown>;
}

const pagingShape = {
  limit: z.int().min(1).max(10_000).default(1000).describe("The most rows to return."),
  cursor: z
    .string()
    .optional()
    .describe("The `next_cursor` of the previous page. Repeat the other parameters unchanged."),
};
const knownOnShape = {
  knownOn: z.iso.date().optional().describe("Omit what was recorded after this day."),
};
const rangeShape = {
  from: timeInput.describe("The first day, or an ISO 8601 time."),
  to: timeInput.describe("The last day, or an ISO 8601 time. A future one includes scheduled changes."),
};
type Paging = z.infer<z.ZodObject<typeof pagingShape>>;

function defineEndpoint<Input extends z.ZodObject, Response extends z.ZodObject>(
  endpoint: Pick<Endpoint, "path" | "operationId" | "summary"> & {
    input: Input;
    response: Response;
    handle(context: QueryContext, input: z.output<Input>, entityId: string): Promise<z.output<Response>>;
  },
): Endpoint {
  return endpoint;
}

function createPageSchema<Row extends z.ZodType>(row: Row) {
  return z.object({
    data: z.array(row),
    next_cursor: z.string().nullable().describe("Null on the last page."),
  });
}

async function fetchRecordPage<Row, Record>(
  listing: Listing<Row>,
  toRecord: (row: Row) => Record,
  { limit, cursor }: Paging,
) {
  const { rows, nextCursor } = await listing.fetchPage({ limit, cursor });
  return { data: rows.map(toRecord), next_cursor: nextCursor };
}

/** A script must not mistake a mistyped field for an empty result. A hidden field gets the same error as a missing one. */
function requireFields(context: QueryContext, names: readonly string[] = []): void {
  const unknown = names.find((name) => !findFieldByName(context, name));
  if (unknown === undefined) return;
  const match = context.fields.find(
    (field) => normalizeName(getFieldLabel(field)) === normalizeName(unknown),
  );
  const advice = match ? ` Use its exact name, "${match.name}".` : "";
  throw new FieldtrailError("input", `${context.collection.name} has no field "${unknown}".${advice}`);
}

/** A script must not mistake swapped bounds for an empty result either. */
function requireOrderedRange(
  context: QueryContext,
  range: Parameters<typeof resolveTimeRange>[1],
  prefix = "",
): void {
  const { since, until } = resolveTimeRange(context, range);
  if (since > until) throw new FieldtrailError("input", `${prefix}from: It is after \`${prefix}to\`.`);
}

const filterInput = z
  .array(z.string().includes("=", "Expected FIELD=VALUE."))
  .optional()
  .describe("`FIELD=VALUE`. An entity matches if each named field has one of its listed values.");

export const ENDPOINTS: readonly Endpoint[] = [
  defineEndpoint({
    path: "changes",
    operationId: "listChanges",
    summary: "List changes, oldest first",
    input: z.object({
      ...rangeShape,
      ...listChanges.input.pick({
        recordedFrom: true,
        recordedTo: true,
        entityId: true,
        old: true,
        new: true,
        department: true,
        location: true,
        timing: true,
      }).shape,
      field: listChanges.input.shape.field.describe("Field names."),
      kind: listChanges.input.shape.kind.describe("Whether a value was set, replaced or cleared."),
      ...knownOnShape,
      ...pagingShape,
    }),
    response: createPageSchema(listChanges.record),
    handle(context, input) {
      requireFields(context, input.field);
      requireOrderedRange(context, input);
      requireOrderedRange(context, { from: input.recordedFrom, to: input.recordedTo }, "recorded_");
      return fetchRecordPage(listChanges(context, { ...input, openings: true }), listChanges.toRecord, input);
    },
  }),
  defineEndpoint({
    path: "updates",
    operationId: "listUpdates",
    summary: "Follow changes incrementally, including retractions",
    input: z.object({
      ...pagingShape,
      cursor: z
        .string()
        .optional()
        .describe("The `next_cursor` of the previous request. Omit it to start with all history."),
    }),
    response: z.object({
      data: z.array(changeUpdateSchema),
      next_cursor: z.string().describe("Store it, and send it with the next request."),
      has_more: z.boolean().describe("False when the copy is up to date."),
    }),
    async handle(context, input) {
      const { rows, cursor, hasMore } = await listChangeUpdates(context, input);
      return { data: rows, next_cursor: cursor, has_more: hasMore };
    },
  }),
  defineEndpoint({
    path: "entities",
    operationId: "listEntities",
    summary: "List entities with their values, now or on a date",
    input: listEntities.input
      .pick({ asOf: true, population: true, text: true, fields: true })
      .extend({ filter: filterInput, ...knownOnShape, ...pagingShape }),
    response: createPageSchema(listEntities.record),
    handle(context, { filter = [], ...input }) {
      const filters = filter.map((text) => ({
        field: text.slice(0, text.indexOf("=")),
        value: text.slice(text.indexOf("=") + 1),
      }));
      requireFields(context, [...(input.fields ?? []), ...filters.map(({ field }) => field)]);
      return fetchRecordPage(listEntities(context, { ...input, filters }), listEntities.toRecord, input);
    },
  }),
  defineEndpoint({
    path: "entities/{id}",
    operationId: "getEntity",
    summary: "Get one entity's values, also if it has left",
    input: listEntities.input.pick({ asOf: true, fields: true }).extend(knownOnShape),
    response: createPageSchema(listEntities.record),
    async handle(context, input, entityId) {
      requireFields(context, input.fields);
      const page = await fetchRecordPage(
        listEntities(context, {
          ...input,
          entityId: await resolveEntityIds(context, [entityId]),
          population: "all",
        }),
        listEntities.toRecord,
        { limit: 1 },
      );
      if (page.data.length === 0)
        throw new FieldtrailError(
          "not-found",
          `${context.collection.name} has no entity with that id${input.asOf ? ` as of ${input.asOf}` : ""}.`,
        );
      return page;
    },
  }),
  defineEndpoint({
    path: "movements",
    operationId: "listMovements",
    summary: "List who joined, left and returned, oldest first",
    input: z.object({
      ...rangeShape,
      ...listMovements.input.pick({ kind: true, population: true }).shape,
      ...knownOnShape,
      ...pagingShape,
    }),
    response: createPageSchema(listMovements.record),
    handle(context, input) {
      requireOrderedRange(context, input);
      return fetchRecordPage(listMovements(context, input), listMovements.toRecord, input);
    },
  }),
  defineEndpoint({
    path: "headcount",
    operationId: "getHeadcount",
    summary: "Reconcile the headcount between two dates",
    input: z.object({
      from: z.iso.date().describe("The opening headcount is at the end of this day."),
      to: z.iso.date().describe("The closing headcount is at the end of this day."),
      by: z.string().optional().describe("A field name. There is one row for each of its values."),
      ...knownOnShape,
      ...pagingShape,
    }),
    response: createPageSchema(
      z.object({
        group: z.string(),
        ...Object.fromEntries(Object.values(BRIDGE_COLUMN_NAMES).map((name) => [name, z.int()])),
      }),
    ),
    async handle(context, { by, limit, cursor, ...dates }) {
      requireFields(context, by ? [by] : []);
      requireOrderedRange(context, dates);
      const { records } = await listBridgeRecords(
        context,
        dates,
        by ? findFieldByName(context, by) : undefined,
      );
      const after = cursor === undefined ? undefined : decodeCursor(cursor, z.string());
      const rows = (records as { group: string }[])
        .filter(({ group }) => after === undefined || group > after)
        .sort((a, b) => (a.group < b.group ? -1 : 1));
      return {
        data: rows.slice(0, limit),
        next_cursor: rows.length > limit ? encodeCursor(rows[limit - 1]?.group) : null,
      };
    },
  }),
];
