/** The embedded engine: ClickHouse running in this process, on a local directory. */
import { open, unlink } from "node:fs/promises";
import { join } from "node:path";
import { Readable } from "node:stream";
import { type ClickHouseClient, ClickHouseLogLevel, createClient } from "@clickhouse/client";
import type { Session } from "chdb";
import { getPackageRoot } from "#lib/package-root.ts";
import type { DatabaseSettings } from "#lib/settings.ts";
import { configureAllocators } from "./allocator.ts";
import { type BoundQuery, type Connection, type Engine, SESSION_SETTINGS } from "./engine.ts";
import { hasDatabase, linkDefinitions, repairTruncatedFiles } from "./engine-files.ts";
import { inlineParameters } from "./literals.ts";
import { WriteMonitor } from "./write-monitor.ts";

interface RunningEngine {
  primarySession: Session;
  writeMonitor: WriteMonitor;
}

/** A process has one engine, and stopping its merges affects every database in it. So they share one monitor. */
let runningEngine: Promise<RunningEngine> | undefined;
let databaseCount = 0;

async function launchEngine(settings: DatabaseSettings): Promise<RunningEngine> {
  configureAllocators();
  repairTruncatedFiles(settings.directory);
  // The first session configures the engine, and closing the last session stops it.
  const primarySession = await openSession(settings, [
    `--config-file=${join(getPackageRoot(), "sql/embedded.xml")}`,
  ]);
  return { primarySession, writeMonitor: await WriteMonitor.start(primarySession, settings.directory) };
}

export async function startEmbedded(settings: DatabaseSettings): Promise<Engine> {
  const { directory, name } = settings;
  if (databaseCount++ === 0) runningEngine = undefined;
  runningEngine ??= launchEngine(settings);
  const { primarySession, writeMonitor } = await runningEngine.catch((error: unknown) => {
    databaseCount--;
    throw error;
  });
  const stop = async (): Promise<void> => {
    if (--databaseCount === 0) await writeMonitor.stop().finally(() => primarySession.close());
  };
  try {
    if (!hasDatabase(directory, name))
      await writeMonitor.write("other", () =>
        writeMonitor.query(`CREATE DATABASE IF NOT EXISTS \`${name}\``),
      );
    linkDefinitions(directory, name);
  } catch (error) {
    await stop();
    throw error;
  }
  return {
    connect: async () => toConnection(await connectEmbedded(settings), directory),
    stream: (query, format) => streamQuery(settings, query, format),
    async write(kind, statement) {
      await writeMonitor.write(kind, statement);
      if (kind !== "insert") linkDefinitions(directory, name);
    },
    isReachable: async () => true,
    stop,
  };
}

export async function connectEmbedded(settings: DatabaseSettings): Promise<ClickHouseClient> {
  const { createChdbConnection } = await import("chdb/connection");
  // chdb is typed against its own copy of the client's interfaces.
  const connection = createChdbConnection({ path: settings.directory }) as never;
  restoreAbortHandler();
  const client = createClient({ connection, log: { level: ClickHouseLogLevel.OFF } });
  await client.command({ query: buildSessionSetup(settings) });
  return client;
}

function toConnection(client: ClickHouseClient, directory: string): Connection {
  return {
    async query(query) {
      const { stream } = await client.exec({ query: inlineParameters(query) });
      // chdb returns a result as one chunk, which needs no copy.
      const chunks: Buffer[] = await stream.toArray();
      return chunks.length === 1 ? (chunks[0] as Buffer) : Buffer.concat(chunks);
    },
    async insert({ name, columns }, rows) {
      const insert = `INSERT INTO ${name} (${columns.join()})`;
      if (typeof rows === "string") {
        await client.exec({ query: `${insert} FORMAT JSONCompactEachRow`, values: Readable.from([rows]) });
        return;
      }
      // chdb takes binary data only from a file. It is unlinked while empty, so that a crash leaves no values.
      const path = join(directory, `insert-${crypto.randomUUID()}`);
      await using file = await open(path, "wx+", 0o600);
      await unlink(path);
      // Positioned writes leave the offset at 0, which macOS shares with the engine's descriptor.
      for (let offset = 0; offset < rows.length;)
        offset += (await file.write(rows, offset, rows.length - offset, offset)).bytesWritten;
      await client.exec({ query: `${insert} FROM INFILE '/dev/fd/${file.fd}' FORMAT RowBinary` });
    },
    close: () => client.close(),
  };
}

async function openSession({ directory }: DatabaseSettings, connectionArgs?: string[]): Promise<Session> {
  const chdb = await import("chdb");
  const session = new chdb.Session(directory, { connectionArgs });
  restoreAbortHandler();
  return session;
}

/**
 * The engine catches SIGABRT, so a process that runs out of heap would hang. Adding and removing a listener
 * restores the default handler.
 */
function restoreAbortHandler(): void {
  process.on("SIGABRT", process.abort).off("SIGABRT", process.abort);
}

/** An embedded connection ignores the `database` option, and keeps its settings until it closes. */
function buildSessionSetup({ name }: DatabaseSettings): string {
  const settings = {
    ...SESSION_SETTINGS,
    // Array parameters are inlined into the statement text on the embedded engine.
    max_query_size: 1 << 26,
    // The default hands each read to another thread, which only pays off on network storage.
    local_filesystem_read_method: "pread",
    // Applying skip indexes before reading starts takes a tenth less time than applying them to each block.
    use_skip_indexes_on_data_read: 0,
    // A sort that spills holds a buffer for each of its files. The default is 1 MiB.
    temporary_files_buffer_size: 1 << 16,
  };
  const assignments = Object.entries(settings).map(([setting, value]) => `${setting} = '${value}'`);
  return `USE \`${name}\`; SET ${assignments.join(", ")}`;
}

/** Uses a chdb session directly, because the client buffers whole results. */
async function* streamQuery(
  settings: DatabaseSettings,
  query: BoundQuery,
  format: string,
): AsyncGenerator<Uint8Array> {
  const session = await openSession(settings);
  try {
    await session.queryAsync(buildSessionSetup(settings));
    for await (const chunk of session.queryStream(inlineParameters(query), { format })) yield chunk.raw();
  } finally {
    session.close();
  }
}
