/** A ClickHouse server, accessed over HTTP. */

import { Readable } from "node:stream";
import { buffer, text } from "node:stream/consumers";
import {
  type ClickHouseClient,
  ClickHouseLogLevel,
  type ClickHouseSettings,
  createClient,
  parseError,
} from "@clickhouse/client";
import pLimit, { type LimitFunction } from "p-limit";
import type { DatabaseSettings } from "#lib/settings.ts";
import { type BoundQuery, type Connection, type Engine, SESSION_SETTINGS } from "./engine.ts";
import { type SessionRequest, WRITER_TAG, WriterLease } from "./lease.ts";
import { encodeMultipartQuery } from "./multipart.ts";
import { getInsertTable, REPLICATION_SETTINGS, toReplicatedSql } from "./replication.ts";

const STATEMENT_TIMEOUT_MS = 3_600_000;
/** For trivial statements, which show whether the server responds. */
const PING_TIMEOUT_MS = 10_000;
/** How long a reachability result is reused. */
const REACHABILITY_TTL_MS = 500;

export async function startServer(
  settings: DatabaseSettings,
  onLost: (reason: Error) => void,
): Promise<Engine> {
  const isReplicated = (await ensureDatabase(settings)) === "Replicated";
  const sessionSettings = { ...SESSION_SETTINGS, ...(isReplicated && REPLICATION_SETTINGS) };
  const writerSettings = { ...sessionSettings, log_comment: WRITER_TAG };
  const client = openClient(settings, STATEMENT_TIMEOUT_MS, writerSettings);
  // A session exists on one replica, so its requests share one connection.
  const sessionClient = openClient(settings, STATEMENT_TIMEOUT_MS, writerSettings, 1);
  const createSessionRequest =
    (target: ClickHouseClient): SessionRequest =>
    (params, query) =>
      buffer(streamQuery(target, { query, query_params: {} }, params));
  const controlClient = openClient(settings, PING_TIMEOUT_MS, sessionSettings);
  const insertLocks = new Map<string, LimitFunction>();
  const withInsertLock = <T>(table: string | undefined, work: () => Promise<T>): Promise<T> =>
    isReplicated && table ? insertLocks.getOrInsertComputed(table, () => pLimit(1))(work) : work();
  const toConnection = (target: ClickHouseClient): Connection => ({
    async query({ query, query_params }) {
      const request = { query: isReplicated ? toReplicatedSql(query, settings.name) : query, query_params };
      if (!/^(ALTER|DROP)\b/.test(query))
        return withInsertLock(getInsertTable(query), () => buffer(streamQuery(target, request)));
      const session = await lease.openSession(createSessionRequest(sessionClient));
      return buffer(streamQuery(sessionClient, request, session));
    },
    insert: ({ name, columns }, rows) =>
      withInsertLock(name, async () => {
        const format = typeof rows === "string" ? "JSONCompactEachRow" : "RowBinary";
        const query = `INSERT INTO ${name} (${columns.join()}) SELECT * FROM input() WHERE ${lease.getFenceCondition()} FORMAT ${format}`;
        await buffer((await target.exec({ query, values: toRequestBody(rows) })).stream);
      }),
    close: () => target.close(),
  });
  const control = toConnection(controlClient);
  // Closing the client only destroys its sockets, which aborts the statements that wait on an unresponsive
  // server.
  const lease: WriterLease = new WriterLease(control, settings, {
    onLost,
    onUnresponsive: () => void Promise.all([client.close(), sessionClient.close()]),
  });
  await lease.acquire(createSessionRequest(controlClient)).catch(async (error: unknown) => {
    await control.close();
    throw error;
  });

  let probe: { isUp: Promise<boolean>; until: number } | undefined;
  return {
    connect: async () => toConnection(client),
    stream: ({ query, query_params }, format) =>
      streamQuery(client, { query: `${query}\nFORMAT ${format}`, query_params }),
    async write(_, statement) {
      await lease.ensureValid();
      await statement();
    },
    isReachable() {
      if (probe && performance.now() < probe.until) return probe.isUp;
      const isUp = control.query({ query: "SELECT 1", query_params: {} }).then(Boolean, () => false);
      probe = { isUp, until: Infinity };
      void isUp.then(() => {
        probe = { isUp, until: performance.now() + REACHABILITY_TTL_MS };
      });
      return isUp;
    },
    async stop() {
      await lease.release();
      await Promise.all([client.close(), sessionClient.close(), control.close()]);
    },
  };
}

/** Creates the database if it is missing, and returns its engine. */
async function ensureDatabase(settings: DatabaseSettings): Promise<string> {
  const client = openClient({ ...settings, name: undefined }, PING_TIMEOUT_MS, SESSION_SETTINGS);
  const run = (query: string): Promise<string> =>
    text(streamQuery(client, { query, query_params: { name: settings.name } }));
  try {
    // Checking first avoids needing the CREATE DATABASE grant when the database already exists.
    const engine = await run("SELECT engine FROM system.databases WHERE name = {name:String}");
    if (!engine) await run("CREATE DATABASE IF NOT EXISTS {name:Identifier}");
    return engine.trim();
  } finally {
    await client.close();
  }
}

function openClient(
  { url, user: username, password, name: database }: Partial<DatabaseSettings>,
  timeoutMs: number,
  sessionSettings: ClickHouseSettings,
  // The connection pools limit concurrency, and one export must not wait for another.
  maxConnections = Infinity,
): ClickHouseClient {
  return createClient({
    url,
    username,
    password,
    database,
    application: "fieldtrail",
    request_timeout: timeoutMs,
    max_open_connections: maxConnections,
    clickhouse_settings: sessionSettings,
    log: { level: ClickHouseLogLevel.OFF },
  });
}

function toRequestBody(body: string | Buffer): Readable {
  return Readable.from([body], { objectMode: false });
}

async function* streamQuery(
  client: ClickHouseClient,
  query: BoundQuery,
  clickhouse_settings?: ClickHouseSettings,
): AsyncGenerator<Uint8Array> {
  const { type, body } = encodeMultipartQuery(query);
  const request = { query: "", values: toRequestBody(body), http_headers: { "Content-Type": type } };
  const { stream, response_headers } = await client.exec({ ...request, clickhouse_settings });
  // After a result has started, the server reports a failure in the body, after this marker, and closes the
  // connection.
  const marker = Buffer.from(`\r\n__exception__\r\n${response_headers["x-clickhouse-exception-tag"]}\r\n`);
  let buffered: Buffer = Buffer.alloc(0);
  let failed = false;
  try {
    for await (const chunk of stream) {
      buffered = Buffer.concat([buffered, chunk as Buffer]);
      failed ||= buffered.includes(marker);
      if (failed || buffered.length <= marker.length) continue;
      yield buffered.subarray(0, -marker.length);
      buffered = buffered.subarray(-marker.length);
    }
  } catch (error) {
    if (!failed) throw error;
  }
  if (failed) throw parseError(buffered.subarray(buffered.indexOf(marker) + marker.length).toString());
  yield buffered;
}
