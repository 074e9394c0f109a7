/**
 * Derives the rows of the tables `respellings` and `assignments` from the changes that sql/model/changes.sql finds as
 * text. Each row depends on the ones before it, which SQL expresses poorly and takes long to plan.
 */
import type { Catalog, Field } from "#lib/catalog/catalog.ts";
import { getComparisonType, SpellingTracker } from "#lib/catalog/equivalence.ts";
import type { SqlClient } from "#lib/clickhouse/database.ts";
import { defineStatement } from "#lib/clickhouse/query.ts";
import { RowBinaryReader } from "#lib/clickhouse/row-binary.ts";
import { createEntityIdLookup, type EntityIdLookup } from "#lib/storage/entities.ts";
import type { EntityRange } from "#lib/storage/scope.ts";
import type { CollectionState, Model } from "#lib/storage/state.ts";
import { toLocalTime } from "#lib/time.ts";
import { type AssignmentRow, toAssignmentRows } from "./assignment-rows.ts";
import { type ChangeRow, type TextChange, toChangeRows } from "./change-rows.ts";
import { listEntityStates } from "./employment.ts";
import { buildModelParams, hasEventDates, modelParams, withModelIncludes } from "./params.ts";

/** The keys are the table's columns from `entity` on. */
export interface RespellingRow {
  entity: number;
  field: number;
  at: number;
  seq: number;
}

export interface FoldedEntity {
  entity: number;
  assignments: AssignmentRow[];
  respellings: RespellingRow[];
  /** Empty unless the range has `since`. */
  changes: ChangeRow[];
}

/** A range with the further parameters of sql/model/text-changes.sql that a step sets. */
export interface FoldRange extends EntityRange {
  appendedFields?: number[];
  wholeEntities?: number[];
  since?: number[];
}

const textChangesQuery = defineStatement("model/text-changes", modelParams);

function readTextChange(reader: RowBinaryReader): TextChange {
  return {
    entity: reader.readUInt32(),
    field: reader.readUInt16(),
    at: reader.readInt64(),
    seq: reader.readUInt32(),
    ordinal: reader.readUInt32(),
    isUncertain: reader.readBoolean(),
    oldValue: reader.readString(),
    value: reader.readString(),
    isOpening: reader.readBoolean(),
    stated: reader.readBoolean(),
    recordedAt: reader.readInt64(),
    changedBy: reader.readString(),
  };
}

/** Decodes one entity at a time, so that the changes of a whole range are never in the heap at once. */
function* readChangesByEntity(reader: RowBinaryReader): Generator<[entity: number, changes: TextChange[]]> {
  let changes: TextChange[] = [];
  while (reader.hasMoreRows) {
    const change = readTextChange(reader);
    if (changes[0] && changes[0].entity !== change.entity) {
      yield [changes[0].entity, changes];
      changes = [];
    }
    changes.push(change);
  }
  if (changes[0]) yield [changes[0].entity, changes];
}

/** Yields the rows of each entity in the consecutive `ranges`, from all commits of `state`. */
export async function* foldChanges(
  db: SqlClient,
  collection: number,
  state: CollectionState,
  model: Model,
  ranges: readonly FoldRange[],
  needsAssignments: (entity: number) => boolean = () => true,
): AsyncGenerator<FoldedEntity> {
  const { roles, timeZone } = model;
  const snapshots = hasEventDates(model) ? state.snapshots : [];
  const snapshotTimes = snapshots.map(({ at }) => toLocalTime(at, timeZone)).sort((a, b) => a - b);
  const rules = { roles, timeZone, snapshotTimes };
  const params = {
    ...buildModelParams(collection, state, model),
    appendedFields: [],
    since: [],
    watermark: state.head,
    hasRespellings: false,
    irregularFields: model.irregularFields,
  };
  const entities = ranges.flatMap((range) => range.entities);
  // The table is ordered by id, so a statement reads all of it, whatever the range of keys.
  const idRange = { first: ranges[0]?.first ?? 0, last: ranges.at(-1)?.last ?? 0, entities };
  const needsIds = entities.length === 0 || entities.some(needsAssignments);
  let findId: EntityIdLookup | undefined;
  const roleFields = new Set(params.roleFields);
  for (const range of ranges) {
    await db.yieldToQueries();
    const [bytes, lookup] = await Promise.all([
      db.selectBinary(withModelIncludes(textChangesQuery, state.catalog, model.plan), {
        ...params,
        ...range,
      }),
      findId ?? (needsIds ? createEntityIdLookup(db, params, idRange) : undefined),
    ]);
    findId = lookup;
    const sinceByEntity = new Map(range.since?.map((since, index) => [range.entities[index], since]));
    for (const [entity, textChanges] of readChangesByEntity(new RowBinaryReader(bytes))) {
      const respellings = findRespellings(textChanges, state.catalog);
      const changes = textChanges.filter((change) => !respellings.has(change));
      const since = sinceByEntity.get(entity) ?? Infinity;
      const newChanges = changes.filter(({ at }) => at > since);
      const id = needsAssignments(entity) ? findId?.(entity) : undefined;
      const roleChanges = changes.filter(({ field }) => roleFields.has(field));
      const states = id !== undefined || newChanges.length > 0 ? listEntityStates(roleChanges, rules) : [];
      const assignments = toAssignmentRows(entity, id ?? "", states, roles);
      yield {
        entity,
        assignments: id === undefined ? [] : assignments,
        changes: toChangeRows(newChanges, assignments, timeZone),
        respellings: [...respellings].map(({ field, at, seq }) => ({ entity, field, at, seq })),
      };
    }
  }
}

/**
 * `changes` are those of one entity, in time order. A change that follows a respelling is given the first spelling as
 * its `oldValue`.
 */
function findRespellings(changes: readonly TextChange[], { fields }: Catalog): Set<TextChange> {
  const respellings = new Set<TextChange>();
  const latest = new Map<number, { change: TextChange; tracker: SpellingTracker }>();
  for (const change of changes) {
    const { field, ordinal, oldValue, value } = change;
    const previous = latest.get(field);
    const isConsecutive = previous?.change.ordinal === ordinal - 1;
    if (isConsecutive && respellings.has(previous.change)) change.oldValue = previous.change.oldValue;
    if (!change.isUncertain) continue;
    const tracker = isConsecutive
      ? previous.tracker
      : new SpellingTracker(getComparisonType(fields[field - 1] as Field), oldValue);
    latest.set(field, { change, tracker });
    if (!tracker.addValue(value)) respellings.add(change);
  }
  return respellings;
}
