import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createTempDirectory } from "#test/app.ts";
import { runFieldtrail, startServer } from "#test/process.ts";

function createWorkspace() {
  const cwd = createTempDirectory();
  const dataDirectory = join(cwd, "data");
  writeFileSync(join(cwd, "2024-01-01.csv"), "id,title\n1,Clerk\n");
  writeFileSync(join(cwd, "2024-02-01.csv"), "id,title\n1,Manager\n");
  writeFileSync(join(cwd, "2024-03-01.csv"), "id,title\n");
  // A separate database per test, for when the suite runs on a server.
  const env = { CLICKHOUSE_DATABASE: `test_${crypto.randomUUID().slice(0, 8)}` };
  const run = (...args) => runFieldtrail(dataDirectory, args, { cwd, env });
  const importFiles = (...files) => run("import", ...files, "--source", "staff", "--id", "id");
  return { dataDirectory, env, run, importFiles };
}

const parseNewValues = ({ stdout }) =>
  stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line).new_value);

test("runs two concurrent commands one after the other", async () => {
  const { run, importFiles } = createWorkspace();
  const results = await Promise.all([importFiles("2024-02-01.csv"), importFiles("2024-01-01.csv")]);
  expect(results).toMatchObject([
    { code: 0, stdout: "" },
    { code: 0, stdout: "" },
  ]);
  expect(parseNewValues(await run("history", "staff", "--format", "jsonl"))).toEqual(["Clerk", "Manager"]);
});

test("blocks a column of national ids by their checksum, which the bundle loads on demand", async () => {
  const { dataDirectory, env } = createWorkspace();
  const peselNumbers = ["44051401359", "02070803628", "90090515836", "92071314764", "81100216357"];
  const stdin = `id,Custom 1\n${peselNumbers.map((value, index) => `${index},${value}`).join("\n")}`;
  const args = ["import", "-", "--source", "staff", "--id", "id", "--at", "2024-01-01"];
  const { stderr } = await runFieldtrail(dataDirectory, args, { env, stdin });
  expect(stderr).toContain('Blocked, and never stored: "Custom 1"');
});

test("forwards commands to a running dashboard with the caller's directory, output and exit code", async () => {
  const { dataDirectory, env, run, importFiles } = createWorkspace();
  const server = await startServer(dataDirectory, { env });
  try {
    expect(statSync(join(dataDirectory, "commands.sock")).mode & 0o777).toBe(0o600);
    expect(await importFiles("2024-03-01.csv", "2024-02-01.csv", "2024-01-01.csv")).toMatchObject({
      code: 3,
      stdout: "",
    });
    expect(parseNewValues(await run("history", "staff", "--format", "jsonl"))).toEqual(["Clerk", "Manager"]);
    expect(await run("history", "nobody")).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/no collection "nobody"/),
    });
    expect((await run("roster", "staff", "--as-of", "yesterday")).code).toBe(2);
    expect(await run("serve")).toMatchObject({ code: 2, stderr: expect.stringMatching(/already running/) });
  } finally {
    expect(await server.stop()).toBe(0);
  }
});

test("imports from stdin on the first start, and ignores stdin that a command does not ask for", async () => {
  const { dataDirectory, env, run } = createWorkspace();
  const importArgs = ["import", "-", "--source", "staff", "--id", "id", "--at", "2024-01-01"];
  expect(await runFieldtrail(dataDirectory, importArgs, { env, stdin: "id,title\n1,Clerk\n" })).toMatchObject(
    { code: 0 },
  );
  expect(
    await runFieldtrail(dataDirectory, ["rebuild"], { env, stdin: "the next line of a loop\n" }),
  ).toMatchObject({ code: 0 });
  expect(parseNewValues(await run("history", "staff", "--format", "jsonl"))).toEqual(["Clerk"]);
});
