import { findEntityKeys } from "#lib/storage/entities.ts";
import {
  type EntityHistory,
  isRejected,
  mergeVersions,
  SNAPSHOT_SEQ,
  type Version,
} from "#lib/storage/version.ts";
import type { Row, SnapshotBatch } from "./batch.ts";
import type { CachedRows } from "./cached-rows.ts";
import { DuplicateIdConflicts } from "./duplicate-ids.ts";
import { NewIdTracker } from "./new-ids.ts";
import { ImportConflictError } from "./result.ts";
import { reviseHistory } from "./revise-history.ts";
import { hashRow, NO_ROW_HASH, RowHashCache } from "./row-hash-cache.ts";
import {
  type Cells,
  MAX_ID_LENGTH,
  REJECTED_CELLS,
  sanitizeText,
  UNLISTED_CELLS,
  validateRowId,
} from "./row-mapper.ts";
import { estimateProgress, type IngestSession } from "./session.ts";
import { estimateByteSize, WriteBuffer } from "./write-buffer.ts";

/** The work between two waits for page queries. */
const YIELD_INTERVAL_MS = 10;

/** Bounds the memory for a file that omits most of a large collection. */
const ABSENT_CHUNK_SIZE = 50_000;

interface PendingRow {
  row: Row;
  hash: bigint;
}

/** Stores the versions that result from a snapshot's rows and from its missing entities. */
export class SnapshotWriter {
  private readonly session: IngestSession;
  private readonly batch: SnapshotBatch;
  private readonly at: number;
  /** True if a snapshot already exists at this time and must not be overwritten. */
  private readonly mustMatch: boolean;
  /** Row hashes for the next snapshot. */
  readonly rowHashes = new RowHashCache();
  /** True if any row was skipped because its hash was cached. */
  hasSkippedRows = false;
  /** True if the snapshot differs from the data stored for its time. */
  differs = false;
  /** The one-based line number of each entity's first row, by entity key; 0 if it has no row. */
  private lines = new Uint32Array(1024);
  private readonly protectedIds = new Set<string>();
  /** The uncertain ids of rejected rows. They protect existing entities, but are never stored. */
  private readonly candidateIds = new Set<string>();
  private readonly conflicts: DuplicateIdConflicts;
  private readonly newIds: NewIdTracker;
  /** Entities whose rows were rejected in the existing snapshot at this time. */
  private readonly previouslyRejected = new Set<number>();

  constructor(session: IngestSession, batch: SnapshotBatch, at: number, mustMatch: boolean) {
    this.session = session;
    this.batch = batch;
    this.at = at;
    this.mustMatch = mustMatch;
    this.conflicts = new DuplicateIdConflicts(session);
    this.newIds = new NewIdTracker(session.write.state);
  }

  async writeRows(cachedRows: CachedRows | undefined): Promise<void> {
    const { ids, versions } = this.session;
    const insertBuffers = [ids.keyAllocator.insertBuffer, versions.insertBuffer];
    try {
      await this.bufferRows(cachedRows);
      await Promise.all(insertBuffers.map((buffer) => buffer.flush()));
    } finally {
      await Promise.all(insertBuffers.map((buffer) => buffer.settle()));
    }
  }

  private async bufferRows(cachedRows: CachedRows | undefined): Promise<void> {
    const { stats, write, rowMapper, ids, isErased } = this.session;
    let [done, yieldAt] = [0, 0];
    await WriteBuffer.runBuffered<PendingRow>(
      (chunk) => this.storeChunk(chunk),
      async (buffer) => {
        for await (const items of this.batch.rows) {
          write.job.signal.throwIfAborted();
          if (performance.now() >= yieldAt) {
            await write.db.yieldToQueries();
            yieldAt = performance.now() + YIELD_INTERVAL_MS;
          }
          for (const item of items) {
            const hash = "raw" in item ? hashRow(item.raw) : NO_ROW_HASH;
            const entity = "raw" in item ? cachedRows?.findEntity(hash) : undefined;
            if (entity !== undefined && !this.lines[entity] && !ids.isClaimed(entity)) {
              this.hasSkippedRows = true;
              this.markSeen(entity, item.line, hash);
              continue;
            }
            const parsed = "raw" in item ? item.parse() : item;
            if (!parsed) continue;
            const row = validateRowId("line" in parsed ? parsed : { ...parsed, line: item.line });
            if (isErased(row.id)) continue;
            if ("reason" in row) {
              stats.rejectRow(row);
              if (row.id) this.protectedIds.add(row.id);
              for (const id of row.otherIds ?? [])
                if (id && id.length <= MAX_ID_LENGTH) this.candidateIds.add(sanitizeText(id));
              continue;
            }
            rowMapper.getFieldIds(row.columns);
            if (!buffer.add({ row, hash }, estimateByteSize(row.values))) continue;
            // New ids need no statement, so their chunks can be small enough for the young-generation collector.
            await buffer.flushIfFull(this.newIds.areAllNew ? 0 : undefined);
          }
          done += items.length;
          write.job.reportProgress(estimateProgress(this.batch, done));
        }
      },
    );
  }

  /**
   * Handles entities without a valid row: those with a rejected row keep their state, and the others become
   * leavers.
   */
  async writeMissingEntities(expected: readonly Uint32Array[]): Promise<void> {
    const { ids, versions } = this.session;
    const { db, scope } = this.session.write;
    const existingIds = (await findEntityKeys(db, scope, this.candidateIds)).keys();
    const entityKeys = await ids.resolveIds(new Set([...this.protectedIds, ...existingIds]));
    const rejected = new Set([
      ...this.conflicts.entities,
      ...[...entityKeys.values()].filter((entity) => !this.lines[entity]),
    ]);
    const absent = this.takeAbsentEntities(rejected, expected);
    for (const entity of this.previouslyRejected) if (!rejected.has(entity)) this.recordDifference();

    if (this.conflicts.entities.size > 0)
      this.rowHashes.retainEntities((entity) => !this.conflicts.entities.has(entity));
    for (let start = 0; start < absent.length; start += ABSENT_CHUNK_SIZE) {
      const chunk = absent.subarray(start, start + ABSENT_CHUNK_SIZE);
      if (this.batch.replace) await ids.includeGroups(chunk);
      await versions.update(chunk, this.at, (entity, history) => {
        const { written, differs } = this.reviseEntity(
          history,
          rejected.has(entity) ? REJECTED_CELLS : UNLISTED_CELLS,
        );
        if (differs && !this.previouslyRejected.has(entity)) this.recordDifference();
        return differs || !this.mustMatch ? written : [];
      });
    }
    // Includes the entities that are not listed now, because a back-dated snapshot may list them later.
    for (const entity of rejected) this.rowHashes.add(NO_ROW_HASH, entity);
    await this.conflicts.deleteStoredCells(this.at);
  }

  /** Returns `rejected` and the `expected` entities without a row, in ascending order. It gives the latter a line. */
  private takeAbsentEntities(rejected: ReadonlySet<number>, expected: readonly Uint32Array[]): Uint32Array {
    const absent = new Uint32Array(expected.reduce((sum, { length }) => sum + length, rejected.size));
    let count = 0;
    for (const entity of rejected) absent[count++] = entity;
    for (const entities of expected) {
      for (const entity of entities) {
        if (this.lines[entity] || rejected.has(entity)) continue;
        this.setLine(entity, 1);
        absent[count++] = entity;
      }
    }
    return absent.subarray(0, count).sort();
  }

  private async storeChunk(chunk: readonly PendingRow[]): Promise<void> {
    const { ids, versions } = this.session;
    const rowIds = new Set(chunk.map(({ row }) => row.id));
    this.newIds.addIds(rowIds);
    const entityKeys = await (this.newIds.areAllNew
      ? ids.keyAllocator.allocateNewKeys(rowIds)
      : ids.resolveIds(rowIds, (entity) => Boolean(this.lines[entity])));
    const byEntity = Map.groupBy(chunk, ({ row }) => entityKeys.get(row.id) as number);
    const getVersions = (entity: number, history: EntityHistory) =>
      this.buildVersions(entity, history, byEntity.get(entity) ?? []);
    // A duplicate row is compared with the version that an earlier chunk stored.
    if (byEntity.keys().some((entity) => this.lines[entity])) await versions.insertBuffer.flush();
    await versions.updateBuffered(byEntity.keys(), this.at, getVersions, ids.keyAllocator.newKeys);
  }

  private buildVersions(
    entity: number,
    history: EntityHistory,
    rows: readonly PendingRow[],
  ): readonly Version[] {
    const [first, ...others] = rows;
    if (!first || this.lines[entity]) {
      this.compareDuplicates(entity, history, rows, true);
      return [];
    }
    const cells = this.toCells(entity, first.row, history);
    this.markSeen(entity, first.row.line, cells.skipped.length > 0 ? NO_ROW_HASH : first.hash);
    if (others.length > 0) {
      const withFirst = mergeVersions(history, this.reviseEntity(history, cells, false).written);
      this.compareDuplicates(entity, withFirst, others, false);
    }
    const isConsistent = !this.conflicts.entities.has(entity);
    const { written, differs } = this.reviseEntity(history, cells, isConsistent);
    if (isRejected(history.versions.find(({ at, seq }) => at === this.at && seq === SNAPSHOT_SEQ))) {
      this.previouslyRejected.add(entity);
    } else if (differs) {
      this.recordDifference();
    }
    return isConsistent && (differs || !this.mustMatch) ? written : [];
  }

  /**
   * `history` must include the entity's first row. `isStored` is true if that row is already in the database.
   */
  private compareDuplicates(
    entity: number,
    history: EntityHistory,
    rows: readonly PendingRow[],
    isStored: boolean,
  ): void {
    for (const { row } of rows) {
      if (
        this.conflicts.entities.has(entity) ||
        this.reviseEntity(history, this.toCells(entity, row, history), false).differs
      )
        this.conflicts.rejectRow(entity, row, { line: this.lines[entity], stored: isStored });
    }
  }

  private toCells(entity: number, row: Row, history: EntityHistory): Cells {
    const { ids, rowMapper } = this.session;
    return ids.addSourceId(entity, row.id, rowMapper.toCells(row, history));
  }

  private reviseEntity(history: EntityHistory, { fields, cells, skipped }: Cells, counted = true) {
    const { versions, stats, write } = this.session;
    const report = {
      at: this.at,
      seq: SNAPSHOT_SEQ,
      origin: write.id,
      stated: false,
      by: "",
      fields,
      cells,
      skipped,
    };
    return reviseHistory(history, [report], versions.timeline, counted ? stats.observeVersion : undefined);
  }

  private setLine(entity: number, line: number): void {
    if (entity >= this.lines.length) this.lines = new Uint32Array(this.lines.buffer.transfer(entity * 8));
    this.lines[entity] = line;
  }

  private markSeen(entity: number, line: number | undefined, hash: bigint): void {
    this.setLine(entity, line || 1);
    this.session.stats.counts.records++;
    this.rowHashes.add(hash, entity);
  }

  recordDifference(): void {
    this.differs = true;
    if (!this.mustMatch) return;
    throw new ImportConflictError(
      `${this.batch.label} differs from the snapshot already loaded for its date, in its content or in how it is now read. Use --replace to overwrite that one, or give this one another date.`,
    );
  }
}
