/** Converts statement failures to user-facing errors. */
import { DISK_FULL_MESSAGE, FieldtrailError, isExpectedError, toUserError } from "#lib/errors.ts";

interface Failure {
  /** ClickHouse's error number, or Node's error code. */
  code: string;
  /** ClickHouse's error name. */
  type?: string;
}

const CREDENTIALS = "Check CLICKHOUSE_USER and CLICKHOUSE_PASSWORD.";
const HINTS: Readonly<Record<string, string>> = {
  AUTHENTICATION_FAILED: CREDENTIALS,
  REQUIRED_PASSWORD: CREDENTIALS,
  ACCESS_DENIED: "CLICKHOUSE_USER lacks a grant: docs/clickhouse.md lists them.",
  NOT_ENOUGH_SPACE: DISK_FULL_MESSAGE,
  MEMORY_LIMIT_EXCEEDED: "It ran out of memory. Raise its memory limit, or try again when it is less busy.",
};

function parseFailure(cause: unknown): Failure {
  const { type, code = "", message = "" } = cause as Partial<Failure & Error>;
  // The engine reports a full disk under the error name of the failing call, with the operating system's
  // message.
  if (message.includes("No space left on device")) return { type: "NOT_ENOUGH_SPACE", code: "243" };
  if (type) return { type, code };
  // chdb sessions throw the engine's message unparsed.
  const [, number, name] = /Code: (\d+)\..*\(([A-Z_]+)\)/s.exec(message) ?? [];
  return number ? { type: name, code: number } : { code: String(code) };
}

const isCertificateError = ({ code }: Failure): boolean => /CERT|SIGNATURE|SSL|EPROTO/.test(code);

/** The engine's message can contain field values, so it stays in `cause`, which is never shown or logged. */
export function toDatabaseError(statement: string, cause: unknown): FieldtrailError {
  const userError = toUserError(cause);
  if (isExpectedError(userError)) return userError;
  const failure = parseFailure(cause);
  const { type, code } = failure;
  let message = `ClickHouse could not be reached for "${statement}"${code && ` (${code})`}. Check that it is running, then try again.`;
  if (type) {
    message = `ClickHouse refused "${statement}" with ${type} (code ${code}). ${HINTS[type] ?? ""}`.trim();
  } else if (code === "CHDB_CONNECTION") {
    message =
      "The embedded database could not be opened. Check the data directory's permissions and free space.";
  } else if (isCertificateError(failure)) {
    message = `No trusted TLS connection could be made to CLICKHOUSE_URL (${code}). Check the address. For a private authority, set NODE_EXTRA_CA_CERTS.`;
  }
  return new FieldtrailError("database", message, { cause });
}

function getFailure(error: unknown): Failure | undefined {
  return isExpectedError(error, "database") && error.cause ? parseFailure(error.cause) : undefined;
}

export function isOutOfMemory(error: unknown): boolean {
  return getFailure(error)?.code === "241";
}

/** Whether the server did not respond, in which case a retry may succeed. */
export function isUnreachable(error: unknown): boolean {
  const failure = getFailure(error);
  return failure !== undefined && !failure.type && !isCertificateError(failure);
}
