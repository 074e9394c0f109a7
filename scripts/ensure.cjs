// Installs and builds whatever is missing or stale in a checkout. It runs before node_modules exists, so it uses only Node.
const { spawnSync } = require("node:child_process");
const { createHash } = require("node:crypto");
const { existsSync, readFileSync, readdirSync, statSync, writeFileSync } = require("node:fs");
const { join } = require("node:path");

const root = join(__dirname, "..");

function runOrExit(command, ...args) {
  const env = { ...process.env, NEXT_TELEMETRY_DISABLED: "1" };
  const { status, stdout } = spawnSync(command, args, { cwd: root, env, stdio: ["ignore", "pipe", 2] });
  if (status === 0) return;
  console.error(`${stdout ?? ""}`);
  process.exit(1);
}

function listFiles(path) {
  if (!existsSync(path)) return [];
  return statSync(path).isDirectory()
    ? readdirSync(path).flatMap((name) => listFiles(join(path, name)))
    : [path];
}

/** Runs `build` unless `stamp` shows that it already ran on these inputs. */
function runIfStale(message, stamp, inputs, build) {
  const hash = createHash("sha256");
  for (const file of inputs.flatMap((input) => listFiles(join(root, input)))) {
    if (!file.endsWith(".test.ts")) hash.update(readFileSync(file));
  }
  const [file, digest] = [join(root, stamp), hash.digest("hex")];
  if (existsSync(file) && readFileSync(file, "utf8") === digest) return;
  // stdout belongs to the command that runs next.
  console.error(message);
  build();
  writeFileSync(file, digest);
}

const steps = {
  packages: () =>
    runIfStale("Installing packages…", "node_modules/.stamp", ["package-lock.json"], () =>
      runOrExit("npm", "ci", "--include=dev", "--no-audit", "--ignore-scripts"),
    ),
  cli: () =>
    runIfStale(
      "Building the command line…",
      "dist/.stamp",
      ["lib", "app/export", "components", "package.json", "scripts/build-cli.mjs"],
      () => runOrExit(process.execPath, "scripts/build-cli.mjs"),
    ),
  dashboard: () =>
    runIfStale(
      "Building the dashboard…",
      ".next/.stamp",
      ["app", "components", "lib", "package.json", "next.config.js"],
      () => {
        runOrExit(process.execPath, "node_modules/next/dist/bin/next", "build");
        runOrExit(process.execPath, "scripts/unlink-externals.mjs");
      },
    ),
};

module.exports = steps;
if (require.main === module) for (const step of process.argv.slice(2)) steps[step]();
