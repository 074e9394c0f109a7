/** Starts real OpenSSH and PostgreSQL servers on loopback. */
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir, userInfo } from "node:os";
import { join } from "node:path";
import { ensureProgram } from "../scripts/test-servers.mjs";
import { findFreePort } from "./clickhouse.ts";

/** PostgreSQL refuses to run as root, and an unprivileged sshd needs no system setup. */
const username = process.getuid() === 0 ? "daemon" : userInfo().username;
const [uid, gid] = ["-u", "-g"].map((flag) => Number(execFileSync("id", [flag, username])));

function createServerDirectory() {
  const directory = mkdtempSync(join(tmpdir(), "fieldtrail-server-"));
  chownSync(directory, uid, gid);
  const options = { cwd: directory, uid, gid };
  const runProgram = (program, ...args) =>
    execFileSync(program, args, { ...options, encoding: "utf8", stdio: "pipe" });
  return { directory, options, runProgram };
}

/** Resolves to a function that stops the server, once its log matches `readyPattern`. */
async function startProcess(program, args, options, readyPattern) {
  const child = spawn(program, args, { ...options, stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(child, "exit");
  let log = "";
  await new Promise((resolve, reject) => {
    child.stderr.on("data", (chunk) => {
      log += chunk;
      if (readyPattern.test(log)) resolve();
    });
    exited.then(() => reject(new Error(`${program} exited: ${log}`)), reject);
  });
  return async () => {
    child.kill("SIGINT");
    await exited;
    rmSync(options.cwd, { recursive: true, force: true });
  };
}

export async function startSshServer() {
  const binaryDirectory = ensureProgram("sshd");
  const { directory, options, runProgram } = createServerDirectory();
  const keygen = join(binaryDirectory.replace(/sbin$/, "bin"), "ssh-keygen");
  const generateKey = (name, type, passphrase = "") => {
    runProgram(keygen, "-q", "-t", type, "-N", passphrase, "-f", name);
    const fingerprint = runProgram(keygen, "-lf", name).split(" ")[1];
    return { fingerprint, passphrase, privateKey: readFileSync(join(directory, name), "utf8") };
  };
  const keys = {
    host: generateKey("host", "ed25519"),
    secondHost: generateKey("second-host", "ecdsa"),
    client: generateKey("client", "ed25519"),
    encryptedClient: generateKey("encrypted-client", "ecdsa", "key passphrase"),
  };
  const port = await findFreePort();
  const dropDirectory = join(directory, "drop");
  mkdirSync(dropDirectory);
  writeFileSync(
    join(directory, "sshd_config"),
    `ListenAddress 127.0.0.1:${port}
HostKey ${directory}/host
HostKey ${directory}/second-host
AuthorizedKeysFile ${directory}/client.pub ${directory}/encrypted-client.pub
PidFile none
StrictModes no
Subsystem sftp internal-sftp -R
`,
  );
  const sshd = join(binaryDirectory, "sshd");
  // Newer versions block an address after failed attempts, which the tests make on purpose.
  const hasPenalties = /persourcepenalties/i.test(runProgram(sshd, "-T", "-f", "sshd_config"));
  const args = [
    "-De",
    "-f",
    join(directory, "sshd_config"),
    ...(hasPenalties ? ["-o", "PerSourcePenalties=no"] : []),
  ];
  const stop = await startProcess(sshd, args, options, /Server listening/);
  return { port, user: username, keys, dropDirectory, stop };
}

/** The server accepts TLS with a self-signed certificate. */
export async function startPostgres() {
  const binaryDirectory = ensureProgram("initdb");
  const { directory, options, runProgram } = createServerDirectory();
  const [user, password] = ["reporter", "p@ss word'1"];
  writeFileSync(join(directory, "password"), password);
  runProgram(
    join(binaryDirectory, "initdb"),
    "data",
    "-U",
    user,
    "--pwfile=password",
    "-A",
    "scram-sha-256",
    "-E",
    "UTF8",
    "--no-locale",
    "--no-sync",
  );
  runProgram(
    "openssl",
    ..."req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost -keyout data/server.key -out data/server.crt".split(
      " ",
    ),
  );
  const port = await findFreePort();
  const settings = [
    `port=${port}`,
    "listen_addresses=127.0.0.1",
    "unix_socket_directories=",
    "ssl=on",
    "fsync=off",
    "timezone=Asia/Tokyo",
    "datestyle=German",
  ];
  const args = ["-D", "data", ...settings.flatMap((setting) => ["-c", setting])];
  const stop = await startProcess(
    join(binaryDirectory, "postgres"),
    args,
    options,
    /ready to accept connections/,
  );
  return { port, user, password, url: `postgres://${user}@127.0.0.1:${port}/postgres`, stop };
}
