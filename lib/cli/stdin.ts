import { spawn } from "node:child_process";
import { closeSync, openSync } from "node:fs";
import { PassThrough, type Readable } from "node:stream";
import { isatty } from "node:tty";

const STDIN_PATHS = ["-", "/dev/stdin", "/dev/fd/0"];

export function isStdinPath(path: string): boolean {
  return STDIN_PATHS.includes(path);
}

/**
 * Replaces file descriptor 0 with /dev/null, because the embedded engine reads any data there as more rows of an INSERT.
 * Returns the original input if `args` ask for it. Otherwise it stays unread, as a `while read` loop requires.
 */
export function detachStdin(args: readonly string[]): Readable | undefined {
  if (isatty(0)) return undefined;
  const isRequested = args.some((arg) => isStdinPath(arg) || arg === "--password-stdin");
  // Node cannot duplicate a descriptor, so a child process inherits it.
  const input = isRequested ? spawn("cat", { stdio: [0, "pipe", "ignore"] }).stdout : undefined;
  closeSync(0);
  openSync("/dev/null", "r");
  // Node discards a child's unread output when it exits, unless the stream has a consumer.
  return input?.pipe(new PassThrough());
}
