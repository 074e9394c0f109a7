/** An incremental step updates the derived tables for the entities that new commits affect. */
import { z } from "zod";
import { defineQuery, MIN_TIME, uncheckedArray } from "#lib/clickhouse/query.ts";
import type { Collection, Job, Write } from "#lib/storage/collection.ts";
import type { CollectionState, Model, Snapshot } from "#lib/storage/state.ts";
import { listIrregularFields } from "./irregular-fields.ts";
import { buildModelParams, hasEventDates, modelParams } from "./params.ts";
import { partitionByCells, sumCells } from "./ranges.ts";
import { buildModelInputs } from "./staleness.ts";
import { type EntityUpdate, type RangeGroup, type SupersededEpoch, TableWriter } from "./write-tables.ts";

const affectedEntities = defineQuery("model/affected-entities", {
  params: modelParams,
  row: z.object({
    entity: z.int(),
    cells: z.int(),
    isStored: z.boolean(),
    rewritesChanges: z.boolean(),
    writesAssignments: z.boolean(),
    since: z.int(),
    appendedFields: uncheckedArray<number>(),
    changesEpoch: z.int(),
    assignmentsEpoch: z.int(),
  }),
});
type AffectedEntity = z.infer<typeof affectedEntities.row>;

/** The statement needs about 1 KB of memory for each entity. */
const PAGE_SIZE = 25_000;
/** A rebuild is faster than a step for this many entities. */
export const MAX_STEP_ENTITIES = 100_000;
/** Up to this many cells outside plain appends, passing the changes through the fold is faster than a second diff. */
const MAX_FOLDED_CELLS = 20_000;

export interface Step {
  entities: AffectedEntity[];
  superseded: SupersededEpoch[];
  /** The model after the step. */
  model: Model;
}

/** A model and the snapshots that it includes. */
interface ModelState {
  model: Model;
  snapshots: readonly Snapshot[];
}

/** Plans the step from `before` to the state of `write`, for at most `limit` entities. */
export async function planStep(
  collection: Collection,
  { id, state }: Write,
  before: ModelState,
  limit: number,
): Promise<Step> {
  const model = { ...before.model, ...buildModelInputs(collection, state) };
  const [entities, irregularFields] = await Promise.all([
    listAffectedEntities(collection, state, before, { ...state, model }, limit),
    listIrregularFields(collection, state, model),
  ]);
  return buildStep(entities, { ...model, irregularFields, commit: id, modelled: state.captured });
}

/**
 * Plans a step that takes `base`, the model of `current`, back to `past` in `generation`. It rewrites each entity that
 * has a later fact.
 */
export async function planReverseStep(
  collection: Collection,
  current: CollectionState,
  base: Model,
  past: CollectionState,
  generation: number,
): Promise<Step> {
  const model = {
    ...base,
    ...buildModelInputs(collection, past),
    generation,
    baseGeneration: base.generation,
    irregularFields: await listIrregularFields(collection, past, base),
    modelled: Math.min(base.modelled, past.captured),
  };
  const before = { ...current.modelledImports, model: base };
  const entities = await listAffectedEntities(
    collection,
    current,
    before,
    { ...past, model },
    MAX_STEP_ENTITIES,
  );
  const rewrite = {
    isStored: true,
    rewritesChanges: true,
    writesAssignments: true,
    since: MIN_TIME,
    appendedFields: [],
  };
  return buildStep(
    entities.map((entity) => ({ ...entity, ...rewrite })),
    { ...model, commit: past.head, modelled: past.captured },
  );
}

/**
 * Lists the entities that have facts in `state` after `model.modelled`, whose events the change of `snapshots` can move,
 * or that were merged or unmerged since `before`.
 */
async function listAffectedEntities(
  collection: Collection,
  state: CollectionState,
  before: ModelState,
  { model, snapshots }: ModelState,
  limit: number,
): Promise<AffectedEntity[]> {
  const redatedTimes = hasEventDates(model) ? findRedatedTimes(before.snapshots, snapshots) : [];
  const rewritten = [
    ...new Set(model.plan.mergedEntities).symmetricDifference(new Set(before.model.plan.mergedEntities)),
  ];
  if (state.captured <= model.modelled && redatedTimes.length + rewritten.length === 0) return [];
  const params = {
    ...buildModelParams(collection.id, state, model),
    watermark: state.head,
    modelled: model.modelled,
    redatedTimes,
    rewritten,
  };
  let entities: AffectedEntity[] = [];
  for (let isLastPage = false; !isLastPage && entities.length < limit;) {
    const after = entities.at(-1)?.entity ?? 0;
    const page = await collection.db.select(affectedEntities, {
      ...params,
      after,
      limit: Math.min(PAGE_SIZE, limit - entities.length),
    });
    entities = entities.concat(page);
    isLastPage = page.length < PAGE_SIZE;
  }
  return entities;
}

function buildStep(entities: AffectedEntity[], model: Model): Step {
  const withNewChanges = entities.filter(({ rewritesChanges }) => rewritesChanges);
  const withNewAssignments = entities.filter(
    ({ isStored, writesAssignments }) => isStored && writesAssignments,
  );
  return {
    entities,
    superseded: [
      ...withNewChanges.map(({ entity, changesEpoch: epoch }) => ({
        table: "changes" as const,
        entity,
        epoch,
      })),
      ...withNewAssignments.map(({ entity, assignmentsEpoch: epoch }) => ({
        table: "assignments" as const,
        entity,
        epoch,
      })),
    ],
    model: {
      ...model,
      supersededChanges: model.supersededChanges + withNewChanges.length,
      supersededAssignments: model.supersededAssignments + withNewAssignments.length,
      supersededCells: model.supersededCells + sumCells(withNewChanges),
    },
  };
}

/**
 * Returns the times of the existing snapshots whose previous snapshot has changed. That changes which hire and
 * termination dates lie between the two.
 */
function findRedatedTimes(before: readonly Snapshot[], after: readonly Snapshot[]): number[] {
  const previousTimes = new Map(before.map(({ at }, index) => [at, before[index - 1]?.at]));
  return after.flatMap(({ at }, index) =>
    previousTimes.has(at) && previousTimes.get(at) !== after[index - 1]?.at ? at : [],
  );
}

export async function applyStep(write: Write, step: Step, cellBudget: number): Promise<void> {
  const writer = new TableWriter(write.db, write.scope.collection, write.state, step.model, write.id);
  await write.commit({ model: await writeStep(writer, write.job, step, cellBudget) });
}

/** Writes the rows of a step, and returns the model that reads them. */
export function writeStep(
  writer: TableWriter,
  job: Job,
  { entities, superseded }: Step,
  cellBudget: number,
): Promise<Model> {
  const wholeEntities = entities.filter(({ appendedFields }) => appendedFields.length === 0);
  const toGroups = (items: AffectedEntity[], foldsChanges: boolean): RangeGroup[] =>
    partitionByCells(items, cellBudget).map(({ members, cells }) => {
      const keys = members.map(({ entity }) => entity);
      const range = { first: keys[0] ?? 0, last: keys.at(-1) ?? 0, entities: keys };
      return { ranges: [range], updates: members.map(toEntityUpdate), cells, foldsChanges };
    });
  if (sumCells(wholeEntities) <= MAX_FOLDED_CELLS)
    return writer.writeTables(job, toGroups(entities, true), superseded);
  const appendedEntities = entities.filter(({ appendedFields }) => appendedFields.length > 0);
  const groups = [...toGroups(wholeEntities, false), ...toGroups(appendedEntities, true)];
  return writer.writeTables(job, groups, superseded);
}

function toEntityUpdate(affected: AffectedEntity): EntityUpdate {
  const { entity, since, appendedFields, isStored, rewritesChanges, writesAssignments } = affected;
  return {
    entity,
    since,
    appendedFields,
    changesEpoch: affected.changesEpoch + Number(rewritesChanges),
    assignmentsEpoch: writesAssignments ? affected.assignmentsEpoch + Number(isStored) : undefined,
  };
}
