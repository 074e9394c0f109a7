/** The steps shared by connectors that pass files to the file reader. */
import { randomUUID } from "node:crypto";
import { createWriteStream } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { normalizeName } from "#lib/catalog/catalog.ts";
import {
  createFileSizeError,
  type FileOptions,
  type InputFile,
  inspectFile,
  LIMITS,
  prependFileName,
  readFileBatches,
} from "#lib/connectors/files/index.ts";
import { FieldtrailError, formatQuotedList, isExpectedError } from "#lib/errors.ts";
import type { DatedBatch, SnapshotBatch } from "#lib/ingest/batch.ts";
import {
  type BatchGenerator,
  type ConnectionContext,
  type Connector,
  InvalidFilesError,
  type SyncContext,
} from "./connector.ts";

/** A private temporary file, which is deleted on disposal. */
export class SpoolFile {
  readonly path: string;

  constructor(spoolDirectory: string) {
    this.path = join(spoolDirectory, randomUUID());
  }

  /** Replaces the file's content, so a retry can call it again. Returns the size in bytes. */
  async writeChunks(name: string, chunks: AsyncIterable<Uint8Array>, signal?: AbortSignal): Promise<number> {
    const file = createWriteStream(this.path, { mode: 0o600 });
    const closed = new Promise<void>((resolve) => file.once("close", resolve));
    const copied = pipeline(limitFileSize(name, chunks), file, { signal });
    // The pipeline does not settle while its input is idle, but an abort closes the file immediately.
    const stopped = closed.then(() => signal?.throwIfAborted()).then(() => copied);
    await Promise.race([copied, stopped]).finally(() => closed);
    return file.bytesWritten;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return rm(this.path, { force: true });
  }
}

export function assertFileSize(name: string, byteCount: number): void {
  if (byteCount > LIMITS.fileBytes) throw prependFileName(name, createFileSizeError());
}

async function* limitFileSize(name: string, chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  let byteCount = 0;
  for await (const chunk of chunks) {
    byteCount += chunk.length;
    assertFileSize(name, byteCount);
    yield chunk;
  }
}

/** Reads the start of a file with a source's options, and returns a summary for a connection test. */
export async function describeFile(file: InputFile, options: FileOptions): Promise<string> {
  const { columns, sample } = await inspectFile(file, options, []);
  const names = columns.map(({ name }) => name);
  const missingId = options.id?.find(
    (id) => !names.some((name) => normalizeName(name) === normalizeName(id)),
  );
  if (missingId !== undefined && names.length > 0) {
    const message = `${file.name} has no column "${missingId}". --id takes one of ${formatQuotedList(names)}.`;
    throw new FieldtrailError("input", message);
  }
  const idNames = options.id?.map(normalizeName) ?? [];
  const countColumns = (policy: string): number =>
    columns.filter((column) => column.policy === policy && !idNames.includes(normalizeName(column.name)))
      .length;
  const summary = `Fields to track: ${countColumns("tracked")}. Restricted or pending review: ${countColumns("restricted")}. Blocked as sensitive: ${countColumns("blocked")}.`;
  return `${file.name} is readable${sample.length > 0 ? "" : ", but has no rows"}. ${summary}`;
}

export function getFileCursorKey({ name }: Pick<InputFile, "name">): string {
  return `file/${name}`;
}

/** Whether `file` was not imported with this `signature`, and no undo has withdrawn its date. */
export function isNewFile(
  context: Pick<SyncContext<unknown>, "getStoredState">,
  file: Pick<InputFile, "name" | "at">,
  signature: string,
): boolean {
  const { cursors, undoneTimes } = context.getStoredState();
  return cursors[getFileCursorKey(file)] !== signature && !undoneTimes.some((at) => at === file.at);
}

/** Yields the batches of `file`. The source's options apply to every file, so they count as explicit. */
export async function* readSourceFile(
  context: SyncContext<FileOptions>,
  file: InputFile,
  batchOptions: Pick<SnapshotBatch, "replace" | "cursors" | "getHoldReason"> &
    Pick<DatedBatch, "isLatest"> = {},
): BatchGenerator {
  const { config, signal, accept, timeZone, addNotice, reportProgress } = context;
  yield* readFileBatches(
    file,
    { ...config, timeZone, given: { dateOrder: config.dateOrder, decimal: config.decimal } },
    { fields: context.getStoredState().fields, signal, addNotice, reportProgress, omitsKnownPolicies: true },
    { accept, ...batchOptions },
  );
}

/**
 * Runs every read, even if some files are invalid, and then fails with their messages. An invalid file is the
 * source's fault, not a usage error.
 */
export async function* collectFileErrors(
  kind: string,
  { source }: Pick<SyncContext<unknown>, "source">,
  reads: Iterable<BatchGenerator>,
): BatchGenerator {
  const messages: string[] = [];
  for (const read of reads) {
    try {
      yield* read;
    } catch (error) {
      if (!isExpectedError(error, "input")) throw error;
      messages.push(error.message);
    }
  }
  if (messages.length === 0) return;
  const sentences = messages.slice(0, 10);
  if (messages.length > 10) sentences.push(`${messages.length - 10} more files could not be read.`);
  if (messages.some((message) => / --(?!accept)/.test(message)))
    sentences.push(`To change an option, run \`source set ${kind} ${source}\` with it.`);
  throw new InvalidFilesError(sentences.join(" "));
}

/**
 * Writes a source's current rows to `file`. Returns its name for messages, and defaults for the source's options.
 * `context.mode` is undefined in a connection test.
 */
type FetchSnapshot<Config> = (
  config: Config,
  context: ConnectionContext & Partial<Pick<SyncContext<Config>, "mode" | "reportProgress">>,
  file: SpoolFile,
) => Promise<{ name: string; options: FileOptions }>;

/** Returns the connector of a source that fetches one file on each sync, which is a snapshot of that moment. */
export function createSnapshotConnector<Config extends FileOptions>(
  kind: string,
  fetchSnapshot: FetchSnapshot<Config>,
): Connector<Config, Config> {
  async function* readSnapshot(context: SyncContext<Config>): BatchGenerator {
    await using file = new SpoolFile(context.spoolDirectory);
    const { name, options } = await fetchSnapshot(context.config, context, file);
    const config = { ...options, ...context.config };
    yield* readSourceFile({ ...context, config }, { name, path: file.path, at: "now" }, { isLatest: true });
  }
  return {
    async testConnection(config, context) {
      await using file = new SpoolFile(context.spoolDirectory);
      const { name, options } = await fetchSnapshot(config, context, file);
      return await describeFile({ name, path: file.path }, { ...options, ...config });
    },
    sync: (context) => collectFileErrors(kind, context, [readSnapshot(context)]),
  };
}
