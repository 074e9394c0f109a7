import { join } from "node:path";
import { expect, test } from "vitest";
import { createTempDirectory, openTestApp } from "#test/app.ts";
import { runCheckedCommand, runTestCommand } from "#test/command.ts";

test("the help of a command marks only its required options", async () => {
  const { stdout } = await runTestCommand(undefined, ["headcount", "--help"]);
  const options = stdout.split(/\n {2}(?=-)/).filter((text) => text.includes("(required)"));
  expect(options.map((text) => text.split(" ")[0])).toEqual(["--from", "--to"]);
});

test("contradictory retention options and a missing directory exit with 2 and name the cause", async () => {
  const app = await openTestApp();
  await runCheckedCommand(app, ["import", "-", "--source", "staff", "--id", "id", "--at", "2024-01-01"], {
    stdin: "id,title\n1,Clerk\n",
  });
  for (const [args, message] of [
    [["retention", "staff", "--yes"], "Give --years"],
    [["retention", "staff", "--off", "--years", "3"], "cannot be used with"],
    [
      ["backup", join(createTempDirectory(), "missing", "file"), "--unencrypted"],
      "no such file or directory",
    ],
  ])
    expect(await runTestCommand(app, args)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message),
    });
});
