import { LRUCache } from "lru-cache";
import type { SqlClient, Table } from "#lib/clickhouse/database.ts";
import type { Log } from "#lib/log.ts";
import type { AuditAction } from "./actions.ts";

/** A row of the `audit` table. Its migration describes the columns. */
export interface StoredEntry {
  actor: string;
  action: AuditAction;
  target?: string;
  subject?: string;
  collection?: number;
  entity?: number;
  detail?: string;
  fields?: readonly string[];
}

type Row = [number, number, string, string, string, string, number, number, string, readonly string[]];
const table: Table<Row> = {
  name: "audit",
  columns: ["at", "seq", "actor", "action", "target", "subject", "collection", "entity", "detail", "fields"],
};

const MAX_DETAIL_LENGTH = 1000;

/** Appends to the audit log. Entries that arrive during an insert are batched into the next insert. */
export class AuditWriter {
  /** The time of the last entry for each distinct event, by which repeats are grouped. */
  readonly recentEvents = new LRUCache<string, number>({ max: 10_000 });
  private readonly db: SqlClient;
  private readonly now: () => number;
  private readonly log: Log;
  private pendingBatch?: { rows: Row[]; stored: Promise<void> };
  private lastInsert: Promise<void> = Promise.resolve();
  private seq = 0;

  constructor(db: SqlClient, now: () => number, log: Log) {
    this.db = db;
    this.now = now;
    this.log = log;
  }

  /** Resolves when the entry is on disk. A failure is also logged, so callers may skip awaiting it. */
  append({
    actor,
    action,
    target = "",
    subject = "",
    collection = 0,
    entity = 0,
    detail = "",
    fields = [],
  }: StoredEntry): Promise<void> {
    if (!this.pendingBatch) {
      const rows: Row[] = [];
      const stored = this.lastInsert.then(() => {
        this.pendingBatch = undefined;
        return this.db.insert(table, rows);
      });
      this.pendingBatch = { rows, stored };
      this.lastInsert = stored.catch(() =>
        this.log.error({ entries: rows.length }, "Audit log insert failed"),
      );
    }
    const text = detail.slice(0, MAX_DETAIL_LENGTH).toWellFormed();
    this.pendingBatch.rows.push([
      this.now(),
      this.seq++,
      actor,
      action,
      target,
      subject,
      collection,
      entity,
      text,
      fields,
    ]);
    return this.pendingBatch.stored;
  }

  flush(): Promise<void> {
    return this.lastInsert;
  }
}
