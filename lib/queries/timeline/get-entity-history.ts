/** Loads all changes of one entity. The timeline and the record are computed from them. */
import { z } from "zod";
import { type Field, PRESENCE } from "#lib/catalog/catalog.ts";
import { defineQuery } from "#lib/clickhouse/query.ts";
import { entityRange } from "#lib/storage/scope.ts";
import { type ChangeTimeRange, getChangeTimeRange } from "../change-time-range.ts";
import { CHANGE_KINDS, type ChangeKind } from "../changes/change-filter.ts";
import type { NamedEntity } from "../entities/get-assignments.ts";
import { sortFieldsByRole } from "../field-order.ts";
import { listEntityMovements, type Movement, type MovementKind } from "../movements/list-movements.ts";
import type { QueryContext } from "../query-context.ts";
import { hasHiddenUnit, listUnitFieldIds } from "../unit-changes.ts";

/** A change to a field, or without `field`, to whether the entity is listed. */
export interface TimelineChange {
  key: string;
  field?: Field;
  kind: ChangeKind | MovementKind;
  oldValue: string;
  newValue: string;
  /** The currency or the pay period changes too, so the values have no numeric difference. */
  hasNewUnit?: boolean;
  /** Distinguishes new values that are equal after truncation. */
  valueHash: number;
  time: ChangeTimeRange;
  isOpening: boolean;
  isScheduled: boolean;
  /** A UTC time. */
  recordedAt: number;
  changedBy: string;
  mergedInto: string;
  /** The position among the changes of its field, from 1. */
  ordinal: number;
  /** The time of the field's next change, which may be scheduled. */
  next?: ChangeTimeRange;
}

/** Each array of changes is in time order, and includes scheduled changes. */
export interface EntityHistory {
  entity: NamedEntity;
  presence: TimelineChange[];
  /** The fields that ever had a value, in display order. */
  fields: Map<Field, TimelineChange[]>;
  /** The movements into and out of employment, if the collection tracks it. */
  movements: Movement[];
}

const query = defineQuery("queries/get-entity-history", {
  params: entityRange,
  row: z.object({
    field: z.int(),
    changed_at: z.int(),
    kind: z.enum(CHANGE_KINDS),
    old: z.string(),
    new: z.string(),
    new_hash: z.int(),
    is_opening: z.boolean(),
    stated: z.boolean(),
    recorded_at: z.int(),
    changed_by: z.string(),
  }),
});
type Row = z.infer<typeof query.row>;

export async function getEntityHistory(context: QueryContext, entity: NamedEntity): Promise<EntityHistory> {
  const [rows, movements] = await Promise.all([
    context.select(query, { first: entity.key, last: entity.key, entities: [] }),
    context.tracksEmployment ? listEntityMovements(context, entity) : [],
  ]);
  const rowsByField = Map.groupBy(rows, ({ field }) => field);
  const presence = toChanges(context, rowsByField.get(PRESENCE) ?? []);
  const absenceDurations = new Map(
    presence.flatMap(({ kind, time, next }) =>
      kind === "left" && next ? [[next.utcAt, next.utcAt - time.utcAt]] : [],
    ),
  );
  const fields = sortFieldsByRole(context)
    .filter(({ id }) => rowsByField.has(id))
    .map(
      (field) =>
        [field, toChanges(context, rowsByField.get(field.id) ?? [], field, absenceDurations)] as const,
    );
  for (const [field, changes] of fields) {
    const unitChanges = listUnitFieldIds(context, field).flatMap((id) => rowsByField.get(id) ?? []);
    const changesByTime = Map.groupBy(
      unitChanges.filter((row) => row.old),
      (row) => row.changed_at,
    );
    for (const change of changes)
      change.hasNewUnit = hasHiddenUnit(context, field) || changesByTime.has(change.time.utcAt);
  }
  return { entity, presence, fields: new Map(fields), movements };
}

/** `absenceDurations` maps the UTC time of each return to the duration of the absence before it. */
function toChanges(
  context: QueryContext,
  rows: readonly Row[],
  field?: Field,
  absenceDurations?: ReadonlyMap<number, number>,
): TimelineChange[] {
  const times = rows.map(({ field: id, changed_at: utcAt, stated }) =>
    getChangeTimeRange(context, { field: id, utcAt, stated, absenceMs: absenceDurations?.get(utcAt) }),
  );
  return rows.map((row, index) => {
    const time = times[index] as ChangeTimeRange;
    const movementKind = row.kind === "removed" ? "left" : index === 0 ? "joined" : "returned";
    const kind = field ? row.kind : movementKind;
    return {
      key: `${row.field}/${index + 1}`,
      field,
      kind,
      oldValue: row.old,
      newValue: row.new,
      valueHash: row.new_hash,
      time,
      isOpening: row.is_opening,
      isScheduled: time.at > context.effectiveUntil,
      recordedAt: row.recorded_at,
      changedBy: kind === "left" ? "" : row.changed_by,
      mergedInto: kind === "left" ? row.changed_by : "",
      ordinal: index + 1,
      next: times[index + 1],
    };
  });
}

/** Returns the change whose value applies at the local time `at`, even if it is scheduled, or by default now. */
export function findChangeAt(
  changes: readonly TimelineChange[] | undefined,
  at?: number,
): TimelineChange | undefined {
  return changes?.findLast(({ time, isScheduled }) => (at === undefined ? !isScheduled : time.at <= at));
}
