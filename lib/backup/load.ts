/** A restore reads the backup twice: to validate it, then to insert its rows. */
import type { SqlClient } from "#lib/clickhouse/database.ts";
import { listTables, requireKnownFormat } from "#lib/clickhouse/migrate.ts";
import { FieldtrailError } from "#lib/errors.ts";
import { type BackupFile, type BackupHeader, readBackup, type TableHeader } from "./file.ts";

/** The embedded engine copies an insert several times, so the batch size bounds memory. */
const BATCH_BYTES = 8 << 20;

export function createCancelledError(): FieldtrailError {
  return new FieldtrailError("cancelled", "The restore was stopped. Nothing was restored.");
}

async function* readParts(file: BackupFile, signal: AbortSignal): ReturnType<typeof readBackup> {
  for await (const part of readBackup(file)) {
    if (signal.aborted) throw createCancelledError();
    yield part;
  }
}

/** Reads the whole file to verify its checksum, and returns its header. */
export async function validateBackup(file: BackupFile, signal: AbortSignal): Promise<BackupHeader> {
  const headers: BackupHeader[] = [];
  for await (const part of readParts(file, signal)) {
    if (!("backupOf" in part)) continue;
    requireKnownFormat(part.format, file.path);
    headers.push(part);
  }
  return headers[0] as BackupHeader;
}

/** Yields each table's rows as insert bodies of about `BATCH_BYTES`. */
async function* readBatches(
  file: BackupFile,
  signal: AbortSignal,
): AsyncGenerator<Partial<TableHeader> & { lines: string }> {
  let tableHeader: TableHeader | undefined;
  let batch: Buffer[] = [];
  let bytes = 0;
  function* flush() {
    if (bytes > 0) yield { ...tableHeader, lines: Buffer.concat(batch).toString() };
    [batch, bytes] = [[], 0];
  }
  for await (const part of readParts(file, signal)) {
    if (Buffer.isBuffer(part)) {
      batch.push(part);
      bytes += part.length;
      if (bytes >= BATCH_BYTES) yield* flush();
    } else if ("table" in part) {
      yield* flush();
      tableHeader = part;
    }
  }
  yield* flush();
}

/** Reads each batch while the previous batch is inserted. */
export async function loadBackup(
  db: SqlClient,
  file: BackupFile,
  { format }: BackupHeader,
  signal: AbortSignal,
): Promise<void> {
  const knownTables = listTables(format);
  let inserted: Promise<void> | undefined;
  try {
    for await (const batch of readBatches(file, signal)) {
      const { table = "", columns = [] } = batch;
      // These names are interpolated into a statement.
      if (!knownTables.includes(table) || !columns.every((column) => /^\w+$/.test(column)))
        throw new FieldtrailError(
          "input",
          `${file.path} has an unknown table or column. Nothing was restored.`,
        );
      await inserted;
      inserted = db.insertLines({ name: table, columns }, batch.lines);
      inserted.catch(() => undefined);
    }
  } finally {
    await inserted;
  }
}
