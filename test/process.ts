import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { join } from "node:path";
import { text } from "node:stream/consumers";

export const BIN = join(import.meta.dirname, "../bin/fieldtrail.cjs");

/** On a server, each data directory gets its own database. */
function getDatabaseName(dataDirectory) {
  return `test_${createHash("sha256").update(dataDirectory).digest("hex").slice(0, 32)}`;
}

/** Spawns the built `fieldtrail` on a data directory. */
export function spawnFieldtrail(dataDirectory, args, { env = {}, cwd = undefined, program = BIN } = {}) {
  const database = { ...process.env, ...env }.CLICKHOUSE_URL && {
    CLICKHOUSE_DATABASE: getDatabaseName(dataDirectory),
  };
  return spawn(process.execPath, [program, ...args], {
    cwd,
    env: { ...process.env, FIELDTRAIL_DATA: dataDirectory, ...database, ...env },
  });
}

/** Runs the built `fieldtrail` until it exits. */
export async function runFieldtrail(dataDirectory, args, { stdin = "", ...options } = {}) {
  const child = spawnFieldtrail(dataDirectory, args, options);
  child.stdin.on("error", () => {}).end(stdin);
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  return { code, stdout, stderr };
}

/** Starts the dashboard on a free loopback port, and waits until it is listening. */
export async function startServer(dataDirectory, { args = [], ...options } = {}) {
  const child = spawnFieldtrail(dataDirectory, ["serve", "--port", "0", ...args], options);
  const closed = once(child, "close");
  let log = "";
  const url = await new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (chunk) => {
        log += chunk;
        const found = /Fieldtrail is at (\S+)\s/.exec(log);
        if (found) resolve(found[1]);
      });
    }
    closed.then(() => reject(new Error(`The dashboard did not start:\n${log}`)));
  });
  return {
    url,
    child,
    log: () => log,
    async stop(signal = "SIGTERM") {
      child.kill(signal);
      return (await closed)[0];
    },
  };
}
