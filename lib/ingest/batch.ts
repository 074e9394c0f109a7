/**
 * The input types of ingestion. A batch is committed atomically with its cursors. All times are UTC epoch
 * milliseconds.
 */

import type { Tracking } from "#lib/catalog/catalog.ts";
import type { Column } from "#lib/catalog/catalog-draft.ts";
import type { OptionChanges } from "#lib/storage/state.ts";
import { DAY_MS } from "#lib/time.ts";

export type { Column };

export interface Row {
  id: string;
  /** Reuse one array across rows: its mapping to fields is cached by identity. */
  columns: readonly Column[];
  /** Values by index in `columns`, trimmed on ingestion. A missing value is empty; `null` is not reported. */
  values: readonly (string | null)[];
  line?: number;
}

/** An invalid row. If it has an id, that entity keeps its last values and is not counted as a leaver. */
export interface RejectedRow {
  id: string;
  /** Other candidate ids. They are never stored, but existing entities with these ids do not leave either. */
  otherIds?: readonly string[];
  line?: number;
  reason: string;
}

/** A row that is parsed only if its raw text is not in the previous snapshot. */
export interface UnparsedRow {
  /** The bytes that determine the row's id and values, together with the batch's `salt`. */
  raw: string | Uint8Array;
  line?: number;
  /** Returns `undefined` if the row is not a record, such as a footer. */
  parse(): Row | RejectedRow | undefined;
}

export interface TimedRow extends Row {
  /**
   * The source's timestamp. If omitted (feeds only), the row is observed at commit time and stored if it
   * differs.
   */
  at?: number;
  /** The source gave `at` with a UTC offset, so it is not a calendar date even if it is midnight UTC. */
  hasOffset?: boolean;
  /** Orders the rows of one time, instead of their order in the file. */
  sequence?: number;
  by?: string;
  /** The entity left at this time. `values` is ignored. */
  deleted?: boolean;
  /** With `deleted`: the row is the end date of an earlier row. See `period-ends.ts`. */
  isEnd?: boolean;
  /** The time until which the row is valid, if its table has end dates. `null` is not reported. */
  endAt?: number | null;
  mergedInto?: string;
}

/**
 * dbt ends a row at its successor's start, Fivetran 1 ms earlier (1 s if the export truncates it), and HR systems
 * on the day before. `end` is a local time.
 */
export function getMaxGap(end: number): number {
  return end % DAY_MS === 0 ? DAY_MS : 1000;
}

export interface StatedValue {
  column: Column;
  effectiveAt: number;
  value: string;
  by?: string;
}

/**
 * One entity's stated values. For the same field and effective time, the last applies. Repeated values are
 * not stored again.
 */
export interface EntityStatedValues {
  id: string;
  values: readonly StatedValue[];
  /** Fields for which `values` is exhaustive: their other stored stated values are retracted. */
  complete?: readonly Column[];
}

export type Chunks<T> = AsyncIterable<readonly T[]> | Iterable<readonly T[]>;

interface BaseBatch {
  /** Merged by key into the collection's cursors. Values must be JSON-serializable. */
  cursors?: Readonly<Record<string, unknown>>;
  /** Replaces the collection's `--ignore` and `--only` lists of field keys. */
  tracking?: Tracking;
  /** Consumed after `rows`. */
  statedValues?: Chunks<EntityStatedValues>;
}

interface TabularBatch extends BaseBatch {
  /** Shown in the snapshot list, for example a file name. */
  label: string;
  /** The columns that every row reports. */
  columns: readonly Column[];
  /** For JSON files: each row has its own columns, and reports every other field as empty. */
  open?: boolean;
  /** Overwrite stored data for the same time instead of rejecting a difference. */
  replace?: boolean;
  /** Commit the batch even if it seems incomplete. */
  accept?: boolean;
  /** Treat `00184`, `184` and `184.0`, or emails that differ in letter case, as one id. See `id-groups.ts`. */
  matchesIdVariants?: boolean;
  /** The time zone in which the batch's dates are days. See `date-order.ts`. */
  timeZone?: string;
  /** The source options that this import changes, so that undo can restore them. */
  optionChanges?: OptionChanges;
  /** Returns the fraction of the input that has been read, from 0 to 1. */
  getReadFraction?(): number;
}

/** A complete list of entities at one time. An entity that is missing has left. */
export interface SnapshotBatch extends TabularBatch {
  type: "snapshot";
  at: number | "now";
  rows: Chunks<Row | RejectedRow | UnparsedRow>;
  /**
   * Every other input that affects parsing of raw rows: the header, id columns, and date and number formats.
   */
  salt?: string;
  /** The batch is a replaced snapshot that returns because its replacement was undone. */
  isRestored?: boolean;
  /**
   * The minimum number of leavers for which losing over a third of the entities holds the snapshot (default:
   * 10).
   */
  minLeaversToHold?: number;
  /** Called after the rows are read. A returned reason holds the snapshot, even if `accept` is true. */
  getHoldReason?: () => string | undefined;
  /** The data is unusable, so if it is held, it can only be discarded. */
  isInvalid?: boolean;
}

/** Versions with their own timestamps, in any order. A missing entity has not left. */
export interface DatedBatch extends TabularBatch {
  type: "dated";
  /**
   * The rows are a newer export than all that are stored, so a cleared end date or a moved row is a conflict. With
   * `accept`, so is a missing row. See `missing-rows.ts`.
   */
  isLatest?: boolean;
  rows: Chunks<(TimedRow & { at: number }) | RejectedRow>;
}

/** One page of a continuous feed. Each row reports only its own columns. */
export interface FeedBatch extends BaseBatch {
  type: "feed";
  /** Fields to register or relabel even if no row has them. */
  columns?: readonly Column[];
  rows: Chunks<TimedRow>;
}

export type IngestBatch = SnapshotBatch | DatedBatch | FeedBatch;
