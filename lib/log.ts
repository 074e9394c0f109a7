import { createRequire } from "node:module";
import type { Logger } from "pino";
import { isExpectedError } from "./errors.ts";

/** The fields of a log line. Must not contain a secret, an entity id or a field value. */
type LogFields = Readonly<Record<string, string | number | boolean | undefined>>;

export interface Log {
  info(fields: LogFields, message: string): void;
  warn(fields: LogFields, message: string): void;
  error(fields: LogFields, message: string): void;
}

/** Writes JSON lines to stderr. pino is loaded on the first line, because most commands log nothing. */
export function createLog(level: "info" | "error" | "silent"): Log {
  let logger: Logger | undefined;
  const getLogger = (): Logger => {
    const pino = createRequire(import.meta.url)("pino") as typeof import("pino");
    logger ??= pino(
      {
        level,
        base: undefined,
        formatters: { level: (label) => ({ level: label }) },
        timestamp: pino.stdTimeFunctions.isoTime,
      },
      pino.destination(2),
    );
    return logger;
  };
  return {
    info: (fields, message) => level === "info" && getLogger().info(fields, message),
    warn: (fields, message) => level === "info" && getLogger().warn(fields, message),
    error: (fields, message) => getLogger().error(fields, message),
  };
}

/**
 * Returns the loggable fields of `error`. An unexpected error's message can contain data, so only its class
 * and stack frames are kept. A database error's message names only the statement and the cause.
 */
export function toLogFields(error: unknown): LogFields {
  if (isExpectedError(error, "database")) return { code: error.code, reason: error.message };
  if (isExpectedError(error)) return { code: error.code };
  if (!(error instanceof Error)) return { error: typeof error };
  const frames = error.stack?.split("\n").filter((line) => /^\s+at /.test(line));
  return { error: error.name, code: (error as NodeJS.ErrnoException).code, stack: frames?.join("\n") };
}
