import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export async function findFreePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

function writeConfig(directory, usersXml) {
  const [configFile, usersFile] = [join(directory, "config.xml"), join(directory, "users.xml")];
  writeFileSync(
    usersFile,
    `<clickhouse><profiles><default/></profiles><users>${usersXml}</users></clickhouse>`,
  );
  writeFileSync(
    configFile,
    `<clickhouse>
      <users_config>${usersFile}</users_config>
      <access_control_improvements>
        <table_engines_require_grant>true</table_engines_require_grant>
        <select_from_system_db_requires_grant>true</select_from_system_db_requires_grant>
      </access_control_improvements>
      <query_log><database>system</database><table>query_log</table></query_log>
    </clickhouse>`,
  );
  return configFile;
}

/** Starts a ClickHouse HTTP server on loopback, in a temporary directory. `usersXml` defines its users. */
export async function startClickHouse({ usersXml = "" } = {}) {
  const directory = mkdtempSync(join(tmpdir(), "fieldtrail-clickhouse-"));
  const port = await findFreePort();
  const url = `http://127.0.0.1:${port}`;
  const program = join(import.meta.dirname, "clickhouse-server.mjs");
  const configArgs = usersXml ? [writeConfig(directory, usersXml)] : [];
  const child = spawn(process.execPath, [program, directory, `${port}`, ...configArgs], {
    stdio: ["pipe", "ignore", "inherit"],
  });
  const closed = once(child, "close");
  while (!(await fetch(`${url}/ping`).catch(() => undefined))?.ok) {
    if (child.exitCode !== null || child.signalCode) throw new Error("The ClickHouse server did not start.");
    await sleep(50);
  }
  return {
    url,
    directory,
    /** Returns the rows of any statement, queried as a BI tool would. */
    async queryRows(sql, database = "default") {
      const response = await fetch(`${url}/?database=${database}&default_format=JSONEachRow`, {
        method: "POST",
        body: sql,
      });
      const text = await response.text();
      if (!response.ok) throw new Error(text);
      return text
        .split("\n")
        .filter(Boolean)
        .map((line) => JSON.parse(line));
    },
    async stop() {
      child.kill("SIGKILL");
      await closed;
      rmSync(directory, { recursive: true, force: true });
    },
  };
}

/** Vitest global setup that runs every test against a server. */
export async function setup() {
  const server = await startClickHouse();
  Object.assign(process.env, { CLICKHOUSE_URL: server.url, TEST_SERVER_DIRECTORY: server.directory });
  return server.stop;
}
