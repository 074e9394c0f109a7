import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { getPackageRoot } from "#lib/package-root.ts";
import { createTempDirectory, openTestApp } from "#test/app.ts";
import { runTestCommand } from "#test/command.ts";
import { writeTestFile } from "#test/files.ts";

const TUTORIAL_PATH = join(getPackageRoot(), "docs/tutorial.md");

test("docs/tutorial.md shows the output of its commands (`--update` rewrites it)", async () => {
  let now = Date.parse("2024-04-02T09:00:00Z");
  const app = await openTestApp({ now: () => now });
  const cwd = createTempDirectory();
  let page = "";
  for (const block of readFileSync(TUTORIAL_PATH, "utf8").split(/^(```.+\n[\s\S]*?^```\n)/m)) {
    const [, fileName, content] = /^```csv title="(.+)"\n(.*)```\n$/s.exec(block) ?? [];
    if (fileName) writeTestFile(cwd, fileName, content);
    if (!block.startsWith("```console")) {
      page += block;
      continue;
    }
    page += "```console\n";
    for (const [line, command] of block.matchAll(/^\$ fieldtrail (.*)\n/gm)) {
      now += 60_000;
      const args = command.match(/"[^"]*"|\S+/g).map((arg) => arg.replaceAll('"', ""));
      const { code, stdout, stderr } = await runTestCommand(app, args, { cwd });
      expect(code, stderr).toBe(0);
      page += line + stderr + stdout;
    }
    page += "```\n";
  }
  expect(page).toMatch(/Sales\W+Legal/);
  await expect(page).toMatchFileSnapshot(TUTORIAL_PATH);
});
