import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import pLimit, { type LimitFunction } from "p-limit";
import { parseJsonLines } from "#lib/json-lines.ts";
import type { DatabaseSettings } from "#lib/settings.ts";
import { startEmbedded } from "./embedded.ts";
import type { BoundQuery, Connection, Engine, TableColumns, WriteKind } from "./engine.ts";
import { toDatabaseError } from "./errors.ts";
import { ConnectionPool } from "./pool.ts";
import type { Query, Statement } from "./query.ts";
import { RowBinaryReader } from "./row-binary.ts";
import { getSqlText } from "./sql-files.ts";
import { WriteBarrier } from "./write-barrier.ts";

/** A table and the column order of inserted rows. */
export interface Table<Row extends readonly unknown[]> {
  name: string;
  columns: { readonly [K in keyof Row]: string };
}

/** Runs statements on one connection pool. */
export interface SqlClient {
  select<Params, Row>(query: Query<Params, Row>, params: Params): Promise<Row[]>;
  /** Returns the result in the RowBinary format. */
  selectBinary<Params>(statement: Statement<Params>, params: Params): Promise<Buffer>;
  execute<Params>(statement: Statement<Params>, params: Params): Promise<void>;
  insert<Row extends readonly unknown[]>(table: Table<Row>, rows: readonly Row[]): Promise<void>;
  /** Inserts lines of JSON arrays. The table and column names are interpolated, so they must be identifiers. */
  insertLines(table: TableColumns, lines: string): Promise<void>;
  /** Like `insertLines`, for rows in the RowBinary format. */
  insertBinary(table: TableColumns, rows: Buffer): Promise<void>;
  /**
   * Call between the steps of long work. Waits while interactive queries are running, for at most one second.
   */
  yieldToQueries(): Promise<void>;
}

export interface Database {
  /** For statements that a user is waiting on: pages, sign-in and metadata. */
  interactive: SqlClient;
  /** For runs, so that they do not occupy the connections of pages. */
  background: SqlClient;
  /** Streams a result in a ClickHouse output format. A chunk may end inside a row or a character. */
  stream<Params>(statement: Statement<Params>, params: Params, format: string): AsyncGenerator<Uint8Array>;
  /** Blocks all writing statements ("writes") or all except inserts ("deletions") until `work` settles. */
  withPaused<T>(kind: "writes" | "deletions", work: () => Promise<T>): Promise<T>;
  isReachable(): Promise<boolean>;
  /** Aborted, with the reason, when this process may no longer write. Only a restart clears it. */
  readonly writeRevoked: AbortSignal;
  revokeWrites(reason: Error): void;
  close(): Promise<void>;
}

const POOL_SIZE = 4;
const MAX_YIELD_MS = 1000;
/** The engine needs about six times the size of an insert, so large ones run one at a time. */
const LARGE_INSERT_BYTES = 2_000_000;

export async function openDatabase(settings: DatabaseSettings): Promise<Database> {
  const writeRevoked = new AbortController();
  const revokeWrites = (reason: Error): void => writeRevoked.abort(reason);
  const engine = await startEngine(settings, revokeWrites).catch((cause: unknown) => {
    throw toDatabaseError("open the database", cause);
  });
  let closed = false;
  const open = async (): Promise<Connection> => {
    if (closed) throw new Error("The database is closed.");
    return engine.connect();
  };
  const barriers = { writes: new WriteBarrier(), deletions: new WriteBarrier() };
  const guard: WriteGuard = {
    ...barriers,
    alterLock: pLimit(1),
    async write(kind, statement) {
      writeRevoked.signal.throwIfAborted();
      await engine.write(kind, statement);
    },
  };
  const interactive = new ConnectionPool(POOL_SIZE, open);
  const background = new ConnectionPool(POOL_SIZE, open);
  const yieldToQueries = (): Promise<void> =>
    Promise.race([interactive.waitUntilIdle(), sleep(MAX_YIELD_MS, undefined, { ref: false })]);
  return {
    interactive: createSqlClient(interactive, guard, yieldToQueries),
    background: createSqlClient(background, guard, yieldToQueries),
    async *stream(statement, params, format) {
      const query = bindStatement(statement, params);
      try {
        // The buffer lets the engine produce the next chunk while the caller processes this one.
        yield* Readable.from(engine.stream(query, format), { highWaterMark: 1 });
      } catch (cause) {
        throw toDatabaseError(statement.file, cause);
      }
    },
    withPaused: (kind, work) => barriers[kind].pause(work),
    isReachable: () => engine.isReachable(),
    writeRevoked: writeRevoked.signal,
    revokeWrites,
    async close() {
      if (closed) return;
      closed = true;
      await Promise.all([interactive.close(), background.close()]);
      await engine.stop();
    },
  };
}

async function startEngine(settings: DatabaseSettings, onLost: (reason: Error) => void): Promise<Engine> {
  return settings.url ? (await import("./server.ts")).startServer(settings, onLost) : startEmbedded(settings);
}

/** The barriers and checks applied before each writing statement. */
interface WriteGuard {
  writes: WriteBarrier;
  deletions: WriteBarrier;
  /** Serializes statements other than inserts: a DROP PARTITION cancels a running mutation, which then fails with code 341. */
  alterLock: LimitFunction;
  write: Engine["write"];
}

function createSqlClient(
  pool: ConnectionPool,
  guard: WriteGuard,
  yieldToQueries: SqlClient["yieldToQueries"],
): SqlClient {
  type Work<T> = (connection: Connection) => Promise<T>;
  const run = <T>(name: string, work: Work<T>): Promise<T> =>
    pool.use(work).catch((cause: unknown) => {
      throw toDatabaseError(name, cause);
    });
  const write = (name: string, work: Work<unknown>, kind: WriteKind = "insert"): Promise<void> =>
    guard.writes.run(() => run(name, (connection) => guard.write(kind, () => work(connection))));
  const insertRows: Connection["insert"] = (table, rows) =>
    write(`insert into ${table.name}`, (connection) => connection.insert(table, rows));
  const largeInsertLock = pLimit(1);
  const selectBytes = <Params>(
    statement: Statement<Params>,
    params: Params,
    format: string,
  ): Promise<Buffer> => {
    const request = bindStatement(statement, params);
    return run(statement.file, (connection) =>
      connection.query({ ...request, query: `${request.query}\nFORMAT ${format}` }),
    );
  };

  return {
    yieldToQueries,
    async select(query, params) {
      const rows = query.readRow
        ? new RowBinaryReader(await selectBytes(query, params, "RowBinary")).readRows(query.readRow)
        : parseJsonLines(await selectBytes(query, params, "JSONEachRow"));
      return rows.map((row) => query.row.parse(row));
    },
    selectBinary: (statement, params) => selectBytes(statement, params, "RowBinary"),
    async execute(statement, params) {
      const request = bindStatement(statement, params);
      const kind = getWriteKind(request.query);
      const work = (): Promise<void> =>
        write(statement.file, (connection) => connection.query(request), kind);
      await (kind === "insert" ? work() : guard.alterLock(() => guard.deletions.run(work)));
    },
    async insert({ name, columns }, rows) {
      if (rows.length > 0)
        await insertRows({ name, columns }, rows.map((row) => JSON.stringify(row)).join("\n"));
    },
    insertLines: insertRows,
    insertBinary: (table, rows) =>
      rows.length < LARGE_INSERT_BYTES ? insertRows(table, rows) : largeInsertLock(insertRows, table, rows),
  };
}

function getWriteKind(sql: string): WriteKind {
  if (sql.startsWith("INSERT")) return "insert";
  return /\bDROP (PARTITION|TABLE)\b/.test(sql) ? "drop" : "other";
}

function bindStatement<Params>(statement: Statement<Params>, params: Params): BoundQuery {
  const values = statement.params.parse(params) as Record<string, unknown>;
  return { query: getSqlText(statement.file, statement.includes, values), query_params: values };
}
