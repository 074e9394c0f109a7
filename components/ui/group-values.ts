/** A table that groups by a field repeats each value in its links and row ids, and a value can be 1 MB long. */
import { hash } from "node:crypto";

/** A longer value would exceed URL length limits. */
const MAX_LINKED_VALUE_LENGTH = 500;

/** Returns the result of `buildPath`, or undefined if `value` is too long for a URL. */
export function buildValuePath(
  value: string | undefined,
  buildPath: () => string | undefined,
): string | undefined {
  return (value?.length ?? 0) > MAX_LINKED_VALUE_LENGTH ? undefined : buildPath();
}

/** Returns a short row id for `value`, which can be empty. */
export function toRowId(value: string): string {
  return value.length > MAX_LINKED_VALUE_LENGTH ? hash("sha1", value) : `=${value}`;
}
