import type { Column, EntityStatedValues, FeedBatch, TimedRow } from "#lib/ingest/batch.ts";
import type { Cursors } from "./cursors.ts";
import type { Definitions } from "./definitions.ts";
import type { Page } from "./pages.ts";
import type { RecordState } from "./record-states.ts";
import type { Hit } from "./search.ts";

const NO_COLUMNS: readonly Column[] = [];
const NO_VALUES: readonly string[] = [];

/** Estimated heap bytes. */
const BYTES_PER_RECORD = 300;
const BYTES_PER_VALUE = 100;

/** Accumulates the record states of consecutive chunks into one commit. */
export class CommitBuffer {
  bytes = 0;
  checkpoint?: Partial<Cursors>;
  /** The feed hits for which a record state at least as recent was read. */
  readonly coveredHits: Hit[] = [];
  readonly recordStates = new Map<string, RecordState>();

  get size(): number {
    return this.recordStates.size;
  }

  addChunk({ items, checkpoint }: Page, recordStates: readonly RecordState[]): void {
    for (const recordState of recordStates) {
      this.bytes += BYTES_PER_RECORD;
      for (const { value } of recordState.stated) this.bytes += BYTES_PER_VALUE + value.length;
      for (const value of recordState.observed ?? []) this.bytes += 8 + (value?.length ?? 0);
      const earlier = this.recordStates.get(recordState.id);
      this.recordStates.set(recordState.id, earlier ? mergeRecordStates(earlier, recordState) : recordState);
    }
    for (const { id, modifiedAt } of items) {
      const updatedAt = this.recordStates.get(id)?.updatedAt ?? -Infinity;
      if (modifiedAt !== undefined && updatedAt >= modifiedAt) this.coveredHits.push({ id, modifiedAt });
    }
    if (checkpoint) this.checkpoint = { ...this.checkpoint, ...checkpoint };
  }

  buildBatch(definitions: Definitions | undefined, now: number): FeedBatch {
    const rows: TimedRow[] = [];
    const statedValues: EntityStatedValues[] = [];
    const [columns, values] = [NO_COLUMNS, NO_VALUES];
    for (const { id, createdAt, stated, observed, removal } of this.recordStates.values()) {
      if (createdAt !== undefined) rows.push({ id, columns, values, at: createdAt });
      if (stated.length > 0) statedValues.push({ id, values: stated });
      if (!removal) {
        rows.push({ id, columns: definitions?.observed ?? columns, values: observed ?? values });
        continue;
      }
      const removalRow = { id, columns, values, deleted: true, mergedInto: removal.mergedInto };
      if (removal.at !== undefined) rows.push({ ...removalRow, at: removal.at });
      // An earlier read of the live record may have been committed with a time after the record was removed.
      if ((removal.at ?? now) <= now) rows.push(removalRow);
    }
    return {
      type: "feed",
      columns: definitions?.columns,
      rows: [rows],
      statedValues: [statedValues],
      cursors: this.checkpoint,
    };
  }
}

/** Batches run concurrently, so `b` may be older than `a`. A removal takes precedence over a read. */
function mergeRecordStates(a: RecordState, b: RecordState): RecordState {
  const [older, newer] = (a.updatedAt ?? 0) > (b.updatedAt ?? 0) ? [b, a] : [a, b];
  return { ...older, ...newer, stated: [...older.stated, ...newer.stated] };
}
