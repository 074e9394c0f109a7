import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { createTempDirectory } from "#test/app.ts";
import { Spool, SpoolIndex } from "./spool.ts";

test("lines are read back intact from the buffer and the file, and the file is unlinked", () => {
  const directory = createTempDirectory();
  using spool = new Spool(directory);
  const index = new SpoolIndex(spool);
  const buildLine = (i) => `${i}é`.repeat(150_000);
  for (let i = 0; i < 40; i++) index.addLine(String(i % 20), buildLine(i));
  for (let i = 0; i < 20; i++)
    expect(index.getLines(String(i)).join() === [buildLine(i), buildLine(i + 20)].join()).toBe(true);
  expect(readdirSync(directory)).toEqual([]);
});
