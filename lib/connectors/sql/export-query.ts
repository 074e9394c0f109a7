/**
 * Streams a query's result to a JSON Lines file, so that the file reader's classification and guards apply to it.
 * In CSV, the reader would take some rows for labels, totals or continuations.
 */
import pg from "pg";
import type { ConnectionContext } from "#lib/connectors/connector.ts";
import { formatPlainNumber } from "#lib/connectors/files/index.ts";
import { isLoopbackHost } from "#lib/connectors/loopback.ts";
import { type Attempt, ConnectionError, RETRY_POLICY, runWithRetries } from "#lib/connectors/retry.ts";
import type { SpoolFile } from "#lib/connectors/source-files.ts";
import { FieldtrailError } from "#lib/errors.ts";
import type { SqlConfig } from "./config.ts";

export const RESULT_NAME = "The query result";

/** The first fetch is small, and later ones are sized from its rows to about this many bytes. */
const FETCH_BYTES = 1_000_000;
const INITIAL_FETCH_ROW_COUNT = 100;

/** A query that sorts or aggregates returns no row until it has finished. */
const TIMEOUT_FACTOR = 4;

/** The SQLSTATE classes of a connection failure, exhausted resources, a shutdown and a serialization failure. */
const TRANSIENT_STATE_PATTERN = /^(08|53|57P0|40)/;
/** The SQLSTATE classes of a failed authorization and an unknown database. */
const CONNECTION_STATE_PATTERN = /^(28|3D)/;
/** The SQLSTATE classes whose messages name only objects of the schema. Others can quote row data. */
const SAFE_MESSAGE_STATE_PATTERN = /^(0A|25|28|3D|3F|42|53|57)/;

const { BOOL, FLOAT4, FLOAT8, TIMESTAMP, TIMESTAMPTZ } = pg.types.builtins;

/** Keeps PostgreSQL's text, so that no number or time loses precision. */
function getTypeParser(typeId: number): (text: string) => string {
  if (typeId === BOOL) return (text) => String(text === "t");
  // The file reader takes an exponent for a spreadsheet's rounding.
  if (typeId === FLOAT4 || typeId === FLOAT8) return (text) => formatPlainNumber(Number(text));
  if (typeId === TIMESTAMP || typeId === TIMESTAMPTZ)
    return (text) => text.replace(" ", "T").replace(/\+00$/, "Z");
  return (text) => text;
}

/** Returns each column's JSON key, followed by its colon. */
function formatKeys(fields: readonly pg.FieldDef[]): string[] {
  const names = fields.map(({ name }) => name);
  const repeatedName = names.find((name, index) => names.indexOf(name) < index);
  if (repeatedName !== undefined)
    throw new FieldtrailError(
      "input",
      `${RESULT_NAME} has more than one column "${repeatedName}". Rename or omit one in --query.`,
    );
  return names.map((name) => `${JSON.stringify(name)}:`);
}

interface ExportOptions {
  maxRowCount: number;
  onProgress(rowCount: number): void;
}

export async function exportQueryResult(
  config: SqlConfig,
  { secrets, signal, failFast, reportRetry }: ConnectionContext,
  file: SpoolFile,
  options: ExportOptions,
): Promise<void> {
  const url = new URL(config.url);
  const retryOptions = {
    service: `PostgreSQL at ${url.host}`,
    signal,
    failFast,
    reportRetry,
    timeoutFactor: TIMEOUT_FACTOR,
  };
  await runWithRetries(retryOptions, async (attempt) => {
    const client = createClient(url, config.tls, secrets.password);
    const destroyConnection = (): void => void client.connection.stream.destroy();
    attempt.signal.addEventListener("abort", destroyConnection);
    // A connection error also rejects the pending query.
    client.on("error", () => undefined);
    try {
      await file.writeChunks(RESULT_NAME, generateJsonLines(client, config, attempt, options));
      await client.end();
    } finally {
      destroyConnection();
    }
  });
}

function createClient(url: URL, tlsMode: SqlConfig["tls"], password: string | undefined): pg.Client {
  const tls = tlsMode ?? (isLoopbackHost(url.hostname) ? "off" : "verify");
  // pg would take every omitted value from this process's PG* variables or ~/.pgpass.
  return new pg.Client({
    host: url.hostname.replace(/^\[|\]$/g, ""),
    port: Number(url.port || 5432),
    user: decodeURIComponent(url.username),
    database: decodeURIComponent(url.pathname.slice(1)),
    password() {
      if (password) return password;
      throw new FieldtrailError("source", `PostgreSQL at ${url.host} requires a password. Set PGPASSWORD.`);
    },
    ssl: tls !== "off" && { rejectUnauthorized: tls === "verify" },
    application_name: "Fieldtrail",
    connectionTimeoutMillis: RETRY_POLICY.timeoutMs,
    types: { getTypeParser } as pg.CustomTypesConfig,
  });
}

async function* generateJsonLines(
  client: pg.Client,
  { url, query }: SqlConfig,
  { timeoutMs, resetTimeout }: Attempt,
  { maxRowCount, onProgress }: ExportOptions,
): AsyncGenerator<Buffer> {
  try {
    await client.connect();
    // The server's own timeout stops a query that the client has abandoned.
    await client.query(`BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
      SET LOCAL statement_timeout = ${Math.ceil(timeoutMs) + 1000}; SET LOCAL cursor_tuple_fraction = 1;
      SET LOCAL DateStyle = ISO; SET LOCAL TimeZone = 'UTC'; SET LOCAL client_encoding = 'UTF8'`);
    // The extended protocol accepts a single statement, so `query` cannot end the transaction.
    const declaration = { text: `DECLARE result NO SCROLL CURSOR FOR ${query}`, queryMode: "extended" };
    await client.query(declaration);
    for (let rowCount = 0, fetchCount = INITIAL_FETCH_ROW_COUNT; rowCount < maxRowCount;) {
      const { fields, rows } = await client.query({
        text: `FETCH ${fetchCount} FROM result`,
        rowMode: "array",
      });
      const keys = formatKeys(fields);
      const lines = rows.map(
        (cells) => `{${cells.map((cell, index) => keys[index] + JSON.stringify(cell))}}\n`,
      );
      // The file reader rejects an empty file, but holds an empty array for review.
      const bytes = Buffer.from(rowCount + rows.length === 0 ? "[]" : lines.join(""));
      yield bytes;
      if (rows.length < fetchCount) return;
      rowCount += rows.length;
      fetchCount = Math.ceil((FETCH_BYTES * rows.length) / bytes.length);
      resetTimeout();
      onProgress(rowCount);
    }
  } catch (error) {
    throw toSourceError(error, new URL(url).host);
  }
}

function toSourceError(cause: unknown, host: string): FieldtrailError {
  if (cause instanceof FieldtrailError) return cause;
  const { code = "", message } = cause as { code?: string; message: string };
  if (!(cause instanceof pg.DatabaseError)) {
    if (!/CERT|SSL|TLS|SIGNATURE/.test(code + message))
      return new ConnectionError(`Could not reach PostgreSQL at ${host} (${code || message}).`, { cause });
    const hint = "Add its certificate authority with NODE_EXTRA_CA_CERTS, or choose another --tls mode.";
    return new FieldtrailError(
      "source",
      `No verified TLS connection to ${host} is possible (${code || message}). ${hint}`,
      { cause },
    );
  }
  const detail = SAFE_MESSAGE_STATE_PATTERN.test(code) ? `${message} (SQLSTATE ${code})` : `SQLSTATE ${code}`;
  if (TRANSIENT_STATE_PATTERN.test(code))
    return new ConnectionError(`PostgreSQL at ${host} is unavailable: ${detail}.`);
  const hint = CONNECTION_STATE_PATTERN.test(code)
    ? "Check --url and the password."
    : "Check that --query is one SELECT statement that runs in psql as this user.";
  return new FieldtrailError("source", `PostgreSQL at ${host} rejected the request: ${detail}. ${hint}`);
}
