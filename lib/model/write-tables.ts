/** Writes the derived tables for one rebuild or incremental step. */
import type { SqlClient, Table } from "#lib/clickhouse/database.ts";
import { defineStatement, MIN_TIME } from "#lib/clickhouse/query.ts";
import type { Job } from "#lib/storage/collection.ts";
import { type EntityRange, toEntityFieldKey } from "#lib/storage/scope.ts";
import type { CollectionState, Model } from "#lib/storage/state.ts";
import { type FoldRange, foldChanges } from "./fold-changes.ts";
import { FoldedRowBuffer } from "./folded-rows.ts";
import { buildModelParams, modelParams, withModelIncludes } from "./params.ts";
import { forEachRange, settleAll } from "./ranges.ts";

const writeChanges = defineStatement("model/write-changes", modelParams);
const writeChangeCounts = defineStatement("model/write-change-counts", modelParams);

export interface SupersededEpoch {
  table: "changes" | "assignments";
  entity: number;
  epoch: number;
}

const superseded: Table<[number, number, number, string, number, number]> = {
  name: "superseded",
  columns: ["collection", "generation", "commit", "table_name", "entity", "epoch"],
};

/** The rows that a step writes for one entity, and their epochs. */
export interface EntityUpdate {
  entity: number;
  /** The changes up to this time are already stored. */
  since: number;
  /** The only fields that can change after `since`. It is empty if any can. */
  appendedFields: readonly number[];
  changesEpoch: number;
  /** Undefined if the stored assignments stay live. */
  assignmentsEpoch?: number;
}

/** The work of one thread. `updates` is parallel to the `entities` of a step's single range, and empty in a rebuild. */
export interface RangeGroup {
  ranges: readonly EntityRange[];
  updates: readonly EntityUpdate[];
  cells: number;
  /** The fold writes the changes, instead of sql/model/write-changes.sql. */
  foldsChanges: boolean;
}

const REBUILD_UPDATE = { since: MIN_TIME, changesEpoch: 0, assignmentsEpoch: 0 };

/** Writes rows that are derived from all commits of `state`. `step` is 0 for a rebuild. */
export class TableWriter {
  private readonly db: SqlClient;
  private readonly state: CollectionState;
  private readonly model: Model;
  private readonly params: ReturnType<typeof buildModelParams> & { step: number };
  /** All threads share them, because each insert has a high fixed cost. */
  private readonly buffers: Record<"assignments" | "respellings" | "changes", FoldedRowBuffer>;
  private supersededInsert: Promise<void> = Promise.resolve();

  constructor(db: SqlClient, collection: number, state: CollectionState, model: Model, step: number) {
    this.db = db;
    this.state = state;
    this.model = { ...model };
    this.params = { ...buildModelParams(collection, state, model, step), watermark: state.head, step };
    this.buffers = {
      assignments: new FoldedRowBuffer(db, "assignments"),
      respellings: new FoldedRowBuffer(db, "respellings"),
      changes: new FoldedRowBuffer(db, "changes"),
    };
  }

  /** Returns the model that reads the written rows. No write is running when it returns or throws. */
  async writeTables(
    job: Job,
    groups: readonly RangeGroup[],
    epochs: readonly SupersededEpoch[] = [],
  ): Promise<Model> {
    if (groups.length === 0) return this.model;
    const { collection, generation, step } = this.params;
    const { assignments, respellings, changes } = this.buffers;
    const supersedesChanges = epochs.some(({ table }) => table === "changes");
    this.supersededInsert = this.db.insert(
      superseded,
      epochs.map(({ table, entity, epoch }) => [collection, generation, step, table, entity, epoch] as const),
    );
    try {
      await settleAll([
        this.supersededInsert,
        forEachRange(job, step ? "Updating history" : "Rebuilding history", groups, (group) =>
          this.writeGroup(group),
        ),
      ]);
      await settleAll([
        changes.flush().then(() => this.db.execute(writeChangeCounts, { ...this.params, supersedesChanges })),
        assignments.flush(),
        respellings.flush(),
      ]);
    } finally {
      for (const { insertBuffer } of Object.values(this.buffers)) await insertBuffer?.settle();
    }
    return this.model;
  }

  private async writeGroup({ ranges, updates, foldsChanges }: RangeGroup): Promise<void> {
    const { db, state, model, params, buffers } = this;
    const since = updates.map((update) => update.since);
    const stepParams = foldsChanges && {
      appendedFields: updates.flatMap(({ entity, appendedFields }) =>
        appendedFields.map((field) => toEntityFieldKey(entity, field)),
      ),
      wholeEntities: updates.flatMap(({ entity, appendedFields }) =>
        appendedFields.length > 0 ? [] : entity,
      ),
      since,
    };
    const hasRespellings = await this.addFoldedRows(
      ranges.map((range) => ({ ...range, ...stepParams })),
      updates,
    );
    model.hasRespellings ||= hasRespellings;
    if (foldsChanges) return;

    await settleAll([buffers.assignments.flush(), buffers.respellings.flush(), this.supersededInsert]);
    for (const range of ranges) {
      await db.yieldToQueries();
      await db.execute(withModelIncludes(writeChanges, state.catalog, model.plan), {
        ...params,
        ...range,
        hasRespellings,
        epochs: updates.map(({ changesEpoch }) => changesEpoch),
        since,
      });
    }
  }

  /** Returns true if an entity in `ranges` has a respelling, whether it is new or was already stored. */
  private async addFoldedRows(
    ranges: readonly FoldRange[],
    updates: readonly EntityUpdate[],
  ): Promise<boolean> {
    const { db, state, model, buffers } = this;
    const { collection, generation, step: commit } = this.params;
    const updatesByEntity = new Map(updates.map((update) => [update.entity, update]));
    const getUpdate = (entity: number) => updatesByEntity.get(entity) ?? REBUILD_UPDATE;
    const needsAssignments = (entity: number) => getUpdate(entity).assignmentsEpoch !== undefined;
    let hasRespellings = false;
    for await (const folded of foldChanges(db, collection, state, model, ranges, needsAssignments)) {
      const { since, changesEpoch, assignmentsEpoch = 0 } = getUpdate(folded.entity);
      const stamp = { collection, generation, commit, epoch: changesEpoch };
      await buffers.assignments.addRows({ ...stamp, epoch: assignmentsEpoch }, folded.assignments);
      await buffers.respellings.addRows(
        stamp,
        folded.respellings.filter(({ at }) => at > since),
      );
      await buffers.changes.addRows(stamp, folded.changes);
      hasRespellings ||= folded.respellings.length > 0;
      model.lastAssignmentAt = Math.max(
        model.lastAssignmentAt,
        folded.assignments.at(-1)?.valid_from ?? MIN_TIME,
      );
    }
    return hasRespellings;
  }
}
