import type { SqlClient } from "./database.ts";
import type { TableColumns } from "./engine.ts";
import { freeBuffer, RowBinaryWriter } from "./row-binary.ts";

/** Larger inserts leave fewer parts to merge, but the engine needs several times their size in memory. */
const MAX_BUFFER_BYTES = 6_000_000;

/** Collects RowBinary rows for one table. One buffer fills while the database stores the other. */
export class InsertBuffer {
  private readonly db: SqlClient;
  private readonly table: TableColumns;
  readonly writer = new RowBinaryWriter();
  private pendingInsert: Promise<void> = Promise.resolve();

  constructor(db: SqlClient, table: TableColumns) {
    this.db = db;
    this.table = table;
  }

  /** Starts an insert if the buffer is full. It does not wait for that insert. */
  async flushIfFull(): Promise<void> {
    if (this.writer.byteCount >= MAX_BUFFER_BYTES) await this.startInsert();
  }

  /** Resolves when every row is stored. */
  async flush(): Promise<void> {
    await this.startInsert();
    await this.pendingInsert;
  }

  /** Waits until no insert is running, and ignores its failure. Call it before a failed write is cleaned up. */
  async settle(): Promise<void> {
    await Promise.allSettled([this.pendingInsert]);
  }

  private async startInsert(): Promise<void> {
    await this.pendingInsert;
    if (this.writer.byteCount === 0) return;
    const bytes = this.writer.takeBytes();
    // A concurrent caller can have started another insert in the meantime.
    this.pendingInsert = this.pendingInsert
      .then(() => this.db.insertBinary(this.table, bytes))
      .then(() => freeBuffer(bytes));
    // The next flush rethrows the error. This handler prevents an unhandled rejection until then.
    this.pendingInsert.catch(() => undefined);
  }
}
