import type { Field } from "#lib/catalog/catalog.ts";
import { listMergeGroups } from "#lib/catalog/fields.ts";
import type { SqlClient } from "#lib/clickhouse/database.ts";
import { InsertBuffer } from "#lib/clickhouse/insert-buffer.ts";
import { MIN_TIME } from "#lib/clickhouse/query.ts";
import type { Write } from "./collection.ts";
import { ImportTimeline } from "./import-timeline.ts";
import { materializeColumnSwitches } from "./merged-columns.ts";
import { type CommitScope, chunkEntityKeys, compareNumbers, type EntityRange } from "./scope.ts";
import { splitRange } from "./split-range.ts";
import { EMPTY_HISTORY, type EntityHistory, mergeVersions, type Version } from "./version.ts";
import { selectHistories, versionsTable, writeVersionRow } from "./version-rows.ts";

/** The cells of the histories that one statement reads: about 10 MB. */
const MAX_RANGE_CELLS = 750_000;
/** This many entities are read by one statement, without first querying their size. */
const MAX_UNSPLIT_ENTITIES = 100;
/** From this share of a range's keys, reading the other entities too is cheaper than listing the keys. */
const MIN_DENSE_SHARE = 0.9;

/** Returns ranges that contain the ascending `entities`, and possibly a few others. */
function toEntityRanges(entities: readonly number[]): Iterable<EntityRange> {
  const [first = 0, last = 0] = [entities[0], entities.at(-1)];
  const isDense = entities.length > Math.max(MAX_UNSPLIT_ENTITIES, (last - first) * MIN_DENSE_SHARE);
  return isDense ? [{ first, last, entities: [] }] : chunkEntityKeys(entities);
}

/** Loads the history from time `from` of each entity in the range that has one. */
export async function loadHistories(
  db: SqlClient,
  scope: CommitScope,
  range: EntityRange,
  from: number,
): Promise<Map<number, EntityHistory>> {
  return new Map(await selectHistories(db, scope, range, from));
}

/** Loads the whole history of each of `entities` that has one. */
export async function loadAllHistories(
  db: SqlClient,
  scope: CommitScope,
  entities: readonly number[],
): Promise<Map<number, EntityHistory>> {
  const histories = new Map<number, EntityHistory>();
  for (const range of chunkEntityKeys(entities))
    for (const [entity, history] of await selectHistories(db, scope, range, MIN_TIME))
      histories.set(entity, history);
  return histories;
}

type BuildVersions = (entity: number, history: EntityHistory) => readonly Version[];

/** Reads entity histories and stores the versions that one write adds. */
export class VersionStore {
  private readonly write: Write;
  readonly timeline: ImportTimeline;
  readonly insertBuffer: InsertBuffer;
  hasWritten = false;
  private readonly merges: number[][];
  private revision = 0;

  constructor(write: Write, fields: readonly Field[] = write.state.catalog.fields) {
    this.write = write;
    this.timeline = new ImportTimeline(write.state);
    this.insertBuffer = new InsertBuffer(write.db, versionsTable);
    this.merges = listMergeGroups(fields);
  }

  /**
   * Stores the versions that `buildVersions` returns for each entity, given its history from time `from`.
   * Entities in `newEntities` have no history to load.
   */
  async update(
    entities: Iterable<number>,
    from: number,
    buildVersions: BuildVersions,
    newEntities?: ReadonlySet<number>,
  ): Promise<void> {
    try {
      await this.updateBuffered(entities, from, buildVersions, newEntities);
      await this.insertBuffer.flush();
    } finally {
      await this.insertBuffer.settle();
    }
  }

  /** Like `update`, but no statement reads the new versions until the caller flushes `insertBuffer`. */
  async updateBuffered(
    entities: Iterable<number>,
    from: number,
    buildVersions: BuildVersions,
    newEntities: ReadonlySet<number> = new Set(),
  ): Promise<void> {
    const { db, scope, job, id } = this.write;
    const stamp = { collection: scope.collection, commit: id, revision: ++this.revision };
    const unvisited = new Set(entities);
    const visitEntity = (entity: number, history: EntityHistory): void => {
      for (const version of this.withSwitches(history, buildVersions(entity, history))) {
        writeVersionRow(this.insertBuffer.writer, stamp, entity, version);
        this.hasWritten = true;
      }
    };

    const known = [...unvisited].filter((entity) => !newEntities.has(entity)).sort(compareNumbers);
    const historyStart = this.merges.length > 0 ? MIN_TIME : from;
    for (const list of toEntityRanges(known)) {
      const isSmall = list.entities.length > 0 && list.entities.length <= MAX_UNSPLIT_ENTITIES;
      for (const range of isSmall ? [list] : await splitRange(db, scope.collection, list, MAX_RANGE_CELLS)) {
        job.signal.throwIfAborted();
        for (const [entity, history] of await selectHistories(db, scope, range, historyStart))
          if (unvisited.delete(entity)) visitEntity(entity, history);
        await this.insertBuffer.flushIfFull();
      }
    }
    for (const entity of unvisited) visitEntity(entity, EMPTY_HISTORY);
    await this.insertBuffer.flushIfFull();
  }

  private withSwitches(history: EntityHistory, written: readonly Version[]): readonly Version[] {
    if (this.merges.length === 0) return written;
    const switches = materializeColumnSwitches(mergeVersions(history, written), this.merges, this.timeline);
    return mergeVersions({ before: [], versions: written }, switches).versions;
  }
}
