/**
 * The `fieldtrail` entry point. It locks the data directory, forwards the command to the dashboard that holds
 * the lock, or waits for the lock.
 */

import { createReadStream } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { isatty } from "node:tty";
import { getDataDirectory } from "#lib/data-directory.ts";
import { isExpectedError } from "#lib/errors.ts";
import type { AppContext } from "#lib/server/app-context.ts";
import { connectIpcSocket, forwardCommand } from "#lib/server/ipc-client.ts";
import { type Caller, EXIT_CODES } from "./cli.ts";
import { tryLockDataDirectory } from "./data-directory-lock.ts";
import { promptForSecret } from "./prompt.ts";
import { detachStdin, isStdinPath } from "./stdin.ts";

function createProcessCaller(args: readonly string[]): Caller {
  const stdin = detachStdin(args);
  const controller = new AbortController();
  // A second signal has no listener, so it terminates the process immediately.
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => controller.abort());
  const { stdout, stderr, env } = process;
  for (const stream of [stdout, stderr]) stream.on("error", () => undefined);
  const columns = stderr.isTTY ? stderr.columns || 80 : undefined;
  return {
    cwd: process.cwd(),
    env,
    stdout,
    stderr,
    columns,
    read: (path) => (isStdinPath(path) ? (stdin ?? process.stdin) : createReadStream(path)),
    promptForSecret: isatty(0) ? promptForSecret : undefined,
    signal: controller.signal,
  };
}

async function runLocally(args: readonly string[], caller: Caller): Promise<number> {
  const [{ runCommand }, { openApp }, { readSettings }, { createLog }] = await Promise.all([
    import("./program.ts"),
    import("#lib/server/app-context.ts"),
    import("#lib/settings.ts"),
    import("#lib/log.ts"),
  ]);
  let app: Promise<AppContext> | undefined;
  const open = async (): Promise<AppContext> => {
    app ??= openApp(readSettings(caller.env), {
      log: createLog(args[0] === "serve" ? "info" : "error"),
    });
    // `serve` retries until the database is reachable.
    return app.catch((error: unknown) => {
      app = undefined;
      throw error;
    });
  };
  try {
    return await runCommand(args, caller, open);
  } finally {
    await (await app?.catch(() => undefined))?.close();
  }
}

async function main(args: readonly string[], caller: Caller): Promise<number> {
  const needsNoData =
    args.length === 0 ||
    args[0] === "help" ||
    ["--help", "-h", "--version", "-V"].includes(args.at(-1) ?? "");
  if (needsNoData) return runLocally(args, caller);
  const dataDirectory = getDataDirectory(caller.env);
  for (let waitedMs = 0; !caller.signal.aborted; waitedMs += 50) {
    if (tryLockDataDirectory(dataDirectory)) return runLocally(args, caller);
    const socket = await connectIpcSocket(dataDirectory);
    if (socket) return forwardCommand(socket, args, caller);
    if (waitedMs === 1000) caller.stderr.write("Waiting for another command to finish…\n");
    await sleep(50);
  }
  return EXIT_CODES.failed;
}

const args = process.argv.slice(2);
const caller = createProcessCaller(args);
const code = await main(args, caller).catch((error: unknown) => {
  if (!isExpectedError(error)) throw error;
  caller.stderr.write(`${error.message}\n`);
  return isExpectedError(error, "input") ? EXIT_CODES.usage : EXIT_CODES.failed;
});
// Next keeps timers and workers alive, so the process exits explicitly after flushing its output.
await Promise.all(
  [caller.stdout, caller.stderr].map((stream) => new Promise((resolve) => stream.write("", resolve))),
);
process.exit(code);
