import { z } from "zod";
import type { Field } from "#lib/catalog/catalog.ts";
import { defineQuery, uncheckedArray } from "#lib/clickhouse/query.ts";
import { DAY_MS, formatUtcTimestamp } from "#lib/time.ts";
import { type ChangeTimeRange, getChangeTimeRange } from "../change-time-range.ts";
import { createEntityResolver } from "../entities/entity-resolver.ts";
import { resolveEntityIds } from "../entities/find-entity.ts";
import type { NamedEntity } from "../entities/get-assignments.ts";
import { sortFieldsByKey } from "../field-order.ts";
import { mapByFieldId, timeOrderInput } from "../inputs.ts";
import { createListing, defineListing, pagingParams } from "../listing.ts";
import { loadUnitChanges } from "../unit-changes.ts";
import {
  buildChangeFilterParams,
  CHANGE_KINDS,
  type ChangeKind,
  changeFilterParams,
  changeFilterSchema,
} from "./change-filter.ts";

export interface Change {
  type: "change";
  entity: NamedEntity;
  field: Field;
  kind: ChangeKind;
  oldValue: string;
  newValue: string;
  /** The currency or the pay period changes too, so the values have no numeric difference. */
  hasNewUnit: boolean;
  time: ChangeTimeRange;
  /** The order of the changes to one field at the same time. */
  seq: number;
  /** A UTC time. */
  recordedAt: number;
  changedBy: string;
  backdated: boolean;
  /** The entity's department and location directly after the change. */
  department: string;
  location: string;
}

const input = changeFilterSchema.extend({
  entityId: z.array(z.string()).default([]).describe("Entity ids. The default is every entity."),
  order: timeOrderInput,
  /** The bulk edits that the feed shows as one line each. */
  excludedGroups: z.array(z.object({ day: z.int(), field: z.int() })).default([]),
});

const record = z.object({
  entity_id: z.string(),
  field_name: z.string(),
  kind: z.enum(CHANGE_KINDS),
  old_value: z.string(),
  new_value: z.string(),
  changed_at: z.iso.datetime(),
  time: z.enum(["stated", "observed"]),
  recorded_at: z.iso.datetime(),
  changed_by: z.string(),
});

function toRecord(change: Change): z.infer<typeof record> {
  return {
    entity_id: change.entity.id,
    field_name: change.field.name,
    kind: change.kind,
    old_value: change.oldValue,
    new_value: change.newValue,
    changed_at: formatUtcTimestamp(change.time.utcAt),
    time: change.time.stated ? "stated" : "observed",
    recorded_at: formatUtcTimestamp(change.recordedAt),
    changed_by: change.changedBy,
  };
}

const query = defineQuery("queries/list-changes", {
  params: changeFilterParams.extend({
    ...pagingParams.shape,
    entityIds: z.array(z.string()),
    excludedDays: uncheckedArray<number>(),
    excludedFields: uncheckedArray<number>(),
    direction: z.int(),
    entitySpan: z.int(),
    sortsById: z.boolean(),
    readsEntityIds: z.boolean(),
    fieldRanks: uncheckedArray<number>(),
  }),
  row: z.object({
    entity: z.int(),
    field: z.int(),
    local_at: z.int(),
    changed_at: z.int(),
    seq: z.int(),
    kind: z.enum(CHANGE_KINDS),
    old: z.string(),
    new: z.string(),
    stated: z.boolean(),
    recorded_at: z.int(),
    changed_by: z.string(),
    backdated: z.boolean(),
    department: z.string(),
    location: z.string(),
    absence_ms: z.int(),
  }),
  readRow: (reader) => ({
    entity: reader.readUInt32(),
    field: reader.readUInt16(),
    local_at: reader.readInt64(),
    changed_at: reader.readInt64(),
    seq: reader.readUInt32(),
    kind: CHANGE_KINDS[reader.readUInt8() - 1] as ChangeKind,
    old: reader.readString(),
    new: reader.readString(),
    stated: reader.readBoolean(),
    recorded_at: reader.readInt64(),
    changed_by: reader.readString(),
    backdated: reader.readBoolean(),
    department: reader.readString(),
    location: reader.readString(),
    absence_ms: reader.readInt64(),
  }),
});
type Row = z.infer<typeof query.row>;

/** Includes the next quarterly snapshot. */
const PREFIX_SPAN_MS = 100 * DAY_MS;

/** Lists the changes that match a filter, in time order. */
export const listChanges = defineListing(
  { input, record, toRecord },
  (context, { entityId, order, excludedGroups, ...filter }) => {
    const direction = order === "newest" ? -1 : 1;
    const sortsById = order === "id";
    const ranks = new Map(sortsById ? sortFieldsByKey(context).map((field, rank) => [field, rank]) : []);
    const resolveEntities = createEntityResolver(context);
    const getKey = (row: Row): number[] => [
      row.local_at * direction,
      row.entity,
      row.field,
      row.changed_at * direction,
      row.seq * direction,
    ];
    return createListing(context, {
      query,
      params: async () => ({
        ...(await buildChangeFilterParams(context, filter)),
        entityIds: await resolveEntityIds(context, entityId),
        excludedDays: excludedGroups.map(({ day }) => day),
        excludedFields: excludedGroups.map(({ field }) => field),
        direction,
        entitySpan: 0,
        sortsById,
        readsEntityIds: sortsById || entityId.length > 0,
        fieldRanks: sortsById ? mapByFieldId(context, (field) => ranks.get(field) ?? 0) : [0],
      }),
      cursor: sortsById ? undefined : { schema: z.array(z.int()).length(5), getKey },
      // The table is ordered by field, so a page would otherwise read every change after its start.
      listPrefixes(params) {
        if (params.after.length === 0) {
          const bound =
            (context.snapshots.at(direction > 0 ? 0 : -1)?.at ?? NaN) + direction * PREFIX_SPAN_MS;
          const isNarrower = bound > params.since && bound < params.until;
          return isNarrower ? [{ ...params, [direction > 0 ? "until" : "since"]: bound }] : [];
        }
        const at = Number(params.after[0]) * direction;
        const narrowTo = (spanMs: number) => ({
          ...params,
          since: Math.max(params.since, at - spanMs),
          until: Math.min(params.until, at + spanMs),
        });
        return [{ ...narrowTo(0), entitySpan: params.limit }, narrowTo(DAY_MS), narrowTo(PREFIX_SPAN_MS)];
      },
      // Small batches are garbage before they leave the heap's young generation.
      batchSize: 500,
      async toRows(rows: Row[]) {
        const [getEntity, hasNewUnit] = await Promise.all([
          resolveEntities(rows),
          loadUnitChanges(
            context,
            rows.map((row) => (row.kind === "changed" ? context.getField(row.field) : undefined)),
          ),
        ]);
        return rows.map(
          (row): Change => ({
            type: "change",
            seq: row.seq,
            entity: getEntity(row.entity),
            field: context.getField(row.field),
            kind: row.kind,
            oldValue: row.old,
            newValue: row.new,
            hasNewUnit: hasNewUnit(row.entity, context.getField(row.field), row.local_at),
            time: getChangeTimeRange(context, {
              field: row.field,
              utcAt: row.changed_at,
              stated: row.stated,
              absenceMs: row.absence_ms,
            }),
            recordedAt: row.recorded_at,
            changedBy: row.changed_by,
            backdated: row.backdated,
            department: row.department,
            location: row.location,
          }),
        );
      },
    });
  },
);
