import { closeSync, mkdirSync, openSync } from "node:fs";
import { join } from "node:path";
import { tryLock } from "fs-native-extensions";
import { FieldtrailError, isExpectedError, toUserError } from "#lib/errors.ts";
import { describeSystemError } from "#lib/system-errors.ts";

/**
 * Locks `dataDirectory` until this process exits. Returns false if another process holds the lock. The
 * operating system releases it even after SIGKILL.
 */
export function tryLockDataDirectory(dataDirectory: string): boolean {
  let descriptor: number;
  try {
    mkdirSync(dataDirectory, { recursive: true, mode: 0o700 });
    descriptor = openSync(join(dataDirectory, "lock"), "a", 0o600);
  } catch (cause) {
    const userError = toUserError(cause);
    if (isExpectedError(userError)) throw userError;

    throw new FieldtrailError(
      "input",
      `The data directory ${dataDirectory} cannot be used (${describeSystemError(cause)}). Check FIELDTRAIL_DATA.`,
      { cause },
    );
  }
  if (tryLock(descriptor)) return true;
  closeSync(descriptor);
  return false;
}
