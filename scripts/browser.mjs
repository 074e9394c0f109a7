// Finds a Chromium for Playwright: the one on PATH, else Playwright's own. Without either it installs
// the distribution's (as root on Debian), or Playwright's.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "@playwright/test";

export function findChromiumOnPath() {
  return (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((directory) => ["chromium", "chromium-browser"].map((name) => join(directory, name)))
    .find((path) => existsSync(path));
}

function tryCommand(command, ...args) {
  return spawnSync(command, args, { stdio: "inherit", timeout: 240_000 }).status === 0;
}

function ensureChromium() {
  if (findChromiumOnPath() || existsSync(chromium.executablePath())) return true;
  const rootOnDebian = process.getuid?.() === 0 && existsSync("/etc/debian_version");
  const installFromDebian = () =>
    tryCommand("apt-get", "update", "-qq") && tryCommand("apt-get", "install", "-y", "-qq", "chromium");
  return (rootOnDebian && installFromDebian()) || tryCommand("npx", "playwright", "install", "chromium");
}

if (process.argv[1] === fileURLToPath(import.meta.url) && !ensureChromium()) {
  console.error("No Chromium was found or could be installed. Put one on PATH, then run the tests again.");
  process.exit(1);
}
