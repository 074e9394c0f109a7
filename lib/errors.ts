export const ERROR_CODES = [
  /** A command, form, file or setting is invalid. The message says what to change. */
  "input",
  "not-found",
  "unauthenticated",
  "forbidden",
  /** A source could not be read. */
  "source",
  /** The database is unreachable or rejected a statement, or the disk is full. */
  "database",
  "cancelled",
  /** A cursor can no longer be continued. */
  "expired",
] as const;
export type ErrorCode = (typeof ERROR_CODES)[number];

/** An expected failure, whose message is safe to show and names the next step. Any other error is a bug. */
export class FieldtrailError extends Error {
  readonly code: ErrorCode;
  override readonly name = "FieldtrailError";

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }

  /** Next passes only this property of a page's error to the browser, where the error page reads it. */
  get digest(): ErrorCode {
    return this.code;
  }
}

/** Compares the name, because the dashboard and the CLI are separate bundles with separate classes. */
export function isExpectedError(error: unknown, code?: ErrorCode): error is FieldtrailError {
  if (!(error instanceof Error) || error.name !== "FieldtrailError") return false;
  return code === undefined || (error as FieldtrailError).code === code;
}

const HTTP_STATUSES: Partial<Record<ErrorCode, number>> = {
  input: 400,
  unauthenticated: 401,
  forbidden: 403,
  "not-found": 404,
  expired: 410,
};

export function getHttpStatus({ code }: FieldtrailError): number {
  return HTTP_STATUSES[code] ?? 503;
}

export const DISK_FULL_MESSAGE = "The disk is full. Free some space, then try again.";

/** Converts a full-disk error to an expected error. Returns other errors unchanged. */
export function toUserError(error: unknown): unknown {
  const isFull = ["ENOSPC", "EDQUOT", "EFBIG"].includes(
    (error as NodeJS.ErrnoException | undefined)?.code ?? "",
  );
  return isFull ? new FieldtrailError("database", DISK_FULL_MESSAGE) : error;
}

/** Joins at most 20 items for a message, and counts the rest. */
export function formatList(items: readonly string[]): string {
  const shown = items.slice(0, 20);
  return shown.join(", ") + (items.length > shown.length ? ` and ${items.length - shown.length} more` : "");
}

export function formatQuotedList(names: readonly string[]): string {
  return formatList(names.map((name) => `"${name.slice(0, 60)}"`));
}

/** For a command that a message suggests. */
export function quoteShellArgument(text: string): string {
  return /^[\w@./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
