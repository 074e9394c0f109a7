// Installs the package outside the checkout, as a user would, and runs its demo and dashboard.
// It comes from `npm pack`, or with --git from the checkout's last commit, which takes a build of its own.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { PASSWORD, postSignIn } from "./sign-in.ts";

const checkout = join(import.meta.dirname, "..");
const directory = mkdtempSync(join(tmpdir(), "fieldtrail-package-"));
const program = join(directory, "node_modules/.bin/fieldtrail");
const env = { ...process.env, FIELDTRAIL_DATA: join(directory, "data"), CLICKHOUSE_URL: "" };
const run = (command, args, options) =>
  execFileSync(command, args, { cwd: directory, env, encoding: "utf8", timeout: 600_000, ...options });

function packTarball() {
  run("npm", ["pack", "--loglevel=error", "--pack-destination", directory], { cwd: checkout });
  return join(directory, readdirSync(directory)[0]);
}

async function waitForUrl(server) {
  let log = "";
  for await (const chunk of server.stderr.iterator({ destroyOnReturn: false })) {
    log += chunk;
    const found = /Fieldtrail is at (\S+)\s/.exec(log);
    if (found) return found[1];
  }
  throw new Error(`The dashboard did not start:\n${log}`);
}

let server;
try {
  const spec = process.argv.includes("--git") ? `git+${pathToFileURL(checkout)}` : packTarball();
  run("npm", ["install", "--prefix", directory, "--prefer-offline", "--no-audit", "--no-fund", spec]);
  run(program, ["demo"]);
  const [{ entity_id: id }] = run(program, ["movements", "demo", "--format", "jsonl"], { maxBuffer: 1 << 28 })
    .split("\n", 1)
    .map((line) => JSON.parse(line));

  server = spawn(program, ["serve", "--port", "0"], { cwd: directory, env, timeout: 120_000 });
  const url = await waitForUrl(server);
  const email = "admin@example.com";
  run(program, ["user", "add", email, "--role", "admin", "--password-stdin"], { input: PASSWORD });
  const headers = { cookie: (await postSignIn(url, { email })).headers.getSetCookie()[0].split(";")[0] };
  const get = async (path) => {
    const response = await fetch(url + path, { headers, redirect: "manual" });
    assert.equal(response.status, 200, path);
    return response.text();
  };
  const page = await get(`/c/demo/e/${id}`);
  assert.match(page, /Initial/);
  for (const path of new Set(page.match(/\/_next\/static\/[^"\\]+|\/icon\.svg/g))) await get(path);
  assert.match(await get("/admin"), /demo/);

  server.kill("SIGTERM");
  assert.deepEqual(await once(server, "exit"), [0, null]);
  console.log("The installed package runs its demo and dashboard.");
} finally {
  server?.kill("SIGKILL");
  rmSync(directory, { recursive: true, force: true });
}
