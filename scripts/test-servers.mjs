// Finds the OpenSSH and PostgreSQL servers that the connector tests start. Missing ones are installed from
// conda-forge if micromamba is available, and otherwise from Debian (as root).
import { spawnSync } from "node:child_process";
import { existsSync, globSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";

const CONDA_PREFIX = join(tmpdir(), "fieldtrail-test-servers");

const PACKAGES = {
  sshd: { conda: "openssh", debian: "openssh-server" },
  initdb: { conda: "postgresql", debian: "postgresql" },
};

function findProgram(name) {
  const directories = [
    ...globSync("/usr/lib/postgresql/*/bin"),
    ...(process.env.PATH ?? "").split(delimiter),
    "/usr/sbin",
    join(CONDA_PREFIX, PACKAGES[name].conda, "bin"),
  ];
  return directories.map((directory) => join(directory, name)).find((path) => existsSync(path));
}

function tryCommand(command, ...args) {
  return spawnSync(command, args, { stdio: ["ignore", "ignore", "inherit"], timeout: 240_000 }).status === 0;
}

/** Returns the directory of `sshd` or `initdb`, and installs the program if it is missing. */
export function ensureProgram(name) {
  const { conda, debian } = PACKAGES[name];
  const isRootOnDebian = process.getuid?.() === 0 && existsSync("/etc/debian_version");
  if (
    !findProgram(name) &&
    !tryCommand("micromamba", "create", "-qy", "-p", join(CONDA_PREFIX, conda), "-c", "conda-forge", conda) &&
    isRootOnDebian &&
    tryCommand("apt-get", "update", "-qq")
  )
    tryCommand("apt-get", "install", "-y", "-qq", debian);
  const path = findProgram(name);
  if (!path)
    throw new Error(
      `${name} was not found and could not be installed. Install ${debian}, then run the tests again.`,
    );
  return dirname(realpathSync(path));
}

if (import.meta.main) for (const name of Object.keys(PACKAGES)) ensureProgram(name);
