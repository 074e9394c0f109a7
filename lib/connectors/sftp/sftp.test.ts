import { once } from "node:events";
import { appendFileSync, mkdirSync, utimesSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { startSshServer } from "#test/servers.ts";
import { createSourceFixture } from "#test/source-fixture.ts";

let server;
let directoryCount = 0;
beforeAll(async () => {
  server = await startSshServer();
});
afterAll(() => server?.stop());

const buildCsv = (title) => `id,Job Title\n1,${title}\n`;

async function createSource(pattern = "") {
  const directory = join(server.dropDirectory, String(++directoryCount));
  mkdirSync(directory);
  const options = {
    host: "127.0.0.1",
    port: server.port,
    user: server.user,
    "host-key": server.keys.host.fingerprint,
    path: join(directory, pattern),
    "quiet-period": 0,
    id: "id",
  };
  const source = await createSourceFixture(
    "sftp",
    Object.entries(options).flatMap(([name, value]) => [`--${name}`, String(value)]),
    { SFTP_PRIVATE_KEY: server.keys.client.privateKey },
  );
  const writeFile = (name, text, modifiedAt = "2024-06-01T03:00Z") => {
    writeFileSync(join(directory, name), text);
    utimesSync(join(directory, name), new Date(modifiedAt), new Date(modifiedAt));
  };
  return { source, directory, writeFile };
}

test("a directory's dated files are imported once, in order, and a corrected file replaces its snapshot", async () => {
  const { source, writeFile } = await createSource();
  writeFile("workers-2024-02-01.csv", buildCsv("Leda"));
  writeFile("workers-2024-01-01.csv", buildCsv("Analyst"));
  writeFile("workers-2024-03-01.csv.filepart", buildCsv("Partial"));
  writeFile("other.csv", buildCsv("Undated"));
  await source.connect();
  expect(await source.sync()).toMatch(/Skipped.*"other.csv"/);
  expect(await source.sync()).toContain("no new file");

  writeFile("workers-2024-02-01.csv", buildCsv("Lead"), "2024-06-02T03:00Z");
  writeFile("workers-2024-01-15.csv", "no,identifier\n1,2\n");
  expect(await source.sync(1)).toMatch(/workers-2024-01-15.csv.*source set sftp/);
  expect(await source.listChanges()).toEqual(["1 Job Title Analyst→Lead"]);
});

test("a date that may be day or month first fails the sync until --date-order is set", async () => {
  const { source, writeFile } = await createSource("EE_*.csv");
  writeFile("EE_05012024.csv", buildCsv("Analyst"));
  await source.connect();
  expect(await source.sync(1)).toMatch(/EE_05012024.csv.*--date-order/);
  await source.runCommand(["source", "set", "sftp", source.name, "--date-order", "mdy"]);
  await source.sync();
  expect(await source.getRoster("--as-of", "2024-05-01")).toEqual({ 1: { "Job Title": "Analyst" } });
});

test.each(["workers.csv", "work*"])(
  "a file that %s selects and that is overwritten is dated by its modification time",
  async (pattern) => {
    const { source, writeFile } = await createSource(pattern);
    await source.connect();
    expect(await source.sync(1)).toContain("matches no file");
    for (const [title, day] of [
      ["Analyst", "2024-06-01"],
      ["Manager", "2024-06-02"],
    ]) {
      writeFile("workers.csv", buildCsv(title), `${day}T03:00Z`);
      await source.sync();
    }
    expect(await source.getRoster("--as-of", "2024-06-01")).toEqual({ 1: { "Job Title": "Analyst" } });
    expect(await source.listChanges()).toEqual(["1 Job Title Analyst→Manager"]);
  },
);

test("an overwritten file of dated rows corrects its own rows, unless it contradicts over a third", async () => {
  const { source, writeFile } = await createSource();
  const buildRows = (title, month) =>
    `id,at,Job Title,Salary\n${Array.from({ length: 12 }, (_, id) => `${id},2024-01-01,${title},5\n`).join("")}1,2024-${month}-01,Lead,5\n`;
  writeFile("jobs.csv", buildRows("Analyst", "03"));
  await source.connect(["--at-column", "at"]);
  expect(await source.sync()).toContain("Restricted");
  writeFile("jobs.csv", buildRows("", "03"));
  writeFile("more.csv", "id,at,Job Title\n1,2024-06-01,Manager\n");
  expect(await source.sync(1)).toContain("over a third");
  expect((await source.getRoster())[1]["Job Title"]).toBe("Manager");
  writeFile("jobs.csv", buildRows("Analyst", "03").replace(/.*Lead.*\n/, ""));
  const stderr = await source.sync();
  expect(stderr).toContain("lacks loaded rows of 1 of");
  expect(stderr).not.toContain("Restricted");
  await source.sync(0, "--accept");
  expect(await source.listChanges()).toEqual(["1 Job Title Analyst→Manager"]);
});

test("a file that grows during the quiet period is left for the next sync", async () => {
  const { source, directory } = await createSource();
  await source.connect(["--quiet-period", "1"]);
  const path = join(directory, "2024-01-01.csv");
  writeFileSync(path, buildCsv("Analyst"));
  let rowCount = 1;
  const upload = setInterval(() => appendFileSync(path, `${++rowCount},Analyst\n`), 100);
  expect(await source.sync().finally(() => clearInterval(upload))).toContain("still being written");
  expect(await source.getRoster()).toEqual({});
  expect(await source.sync()).toContain(`${rowCount} joined`);
});

test("a connection that drops during a download is retried, and the file arrives intact", async () => {
  const { source, writeFile } = await createSource();
  let hasDropped = false;
  const proxy = createServer((client) => {
    const upstream = connect(server.port, "127.0.0.1");
    for (const socket of [client, upstream]) socket.on("error", () => undefined);
    client.pipe(upstream).pipe(client);
    upstream.on("data", () => {
      if (hasDropped || upstream.bytesRead < 500_000) return;
      hasDropped = true;
      for (const socket of [client, upstream]) socket.destroy();
    });
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close());
  await source.connect(["--port", String(proxy.address().port)]);
  const titles = Array.from({ length: 3000 }, (_, i) => `Title ${i} ${"é".repeat(250)}`);
  writeFile("2024-01-01.csv", `id,Job Title\n${titles.map((title, i) => `${i},${title}\n`).join("")}`);
  expect(await source.sync()).toContain("The request was retried");
  expect(Object.values(await source.getRoster()).map((fields) => fields["Job Title"])).toEqual(titles);
});

test("any of the server's host keys can be pinned, with an encrypted client key", async () => {
  const { source } = await createSource();
  const { privateKey, passphrase } = server.keys.encryptedClient;
  const env = { SFTP_PRIVATE_KEY: privateKey.replaceAll("\n", "\r\n"), SFTP_PASSPHRASE: passphrase };
  const { stderr } = await source.tryAdd(["--host-key", server.keys.secondHost.fingerprint], env);
  expect(stderr).toContain("The connection works");
});

test("a wrong host key, credential or path adds no source, and names the cause", async () => {
  const { source } = await createSource();
  const { keys } = server;
  for (const [options, env, message] of [
    [
      ["--host-key", keys.client.fingerprint],
      undefined,
      `It presented ${keys.host.fingerprint}, ${keys.secondHost.fingerprint}`,
    ],
    [["--host-key", "aa:bb"], undefined, "starts with SHA256:"],
    [[], { SFTP_PRIVATE_KEY: keys.host.privateKey }, "rejected the credentials"],
    [[], { SFTP_PASSWORD: "wrong" }, "rejected the credentials"],
    [[], { SFTP_PRIVATE_KEY: keys.encryptedClient.privateKey }, "private key cannot be read"],
    [[], {}, "SFTP_PASSWORD, or SFTP_PRIVATE_KEY"],
    [["--path", join(server.dropDirectory, "missing/*.csv")], undefined, "does not exist"],
  ]) {
    const { code, stderr } = await source.tryAdd(options, env);
    expect([code > 0, stderr]).toEqual([true, expect.stringContaining(message)]);
  }
  await source.connect();
});
