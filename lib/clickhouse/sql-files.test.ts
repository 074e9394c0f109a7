import { globSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { applyConditions } from "./sql-files.ts";

const TEXT = "a\nb -- if x\nc -- unless x\n  -- begin if x\nd\ne -- if y\n  -- end\nf -- if x";

test.each([
  [{ x: [1], y: true }, "a b d e f"],
  [{ x: "text", y: 0 }, "a b d f"],
  [{ x: [], y: true }, "a c"],
  [{ x: false, y: true }, "a c"],
])("with the parameters %j, the conditional lines are %j", (params, expected) => {
  expect(applyConditions(TEXT, params).split(/\s+/).filter(Boolean).join(" ")).toBe(expected);
});

test("a condition on a missing parameter throws", () => {
  expect(() => applyConditions(TEXT, { x: true })).toThrow("The parameter y has no value.");
});

test("no statement includes files more than two levels deep", () => {
  // A placeholder has no slash. It counts as one level, and is resolved to one of the files that are checked here.
  const getDepth = (file) => {
    const names = [
      ...readFileSync(file, "utf8")
        .replace(/^\s*--.*/gm, "")
        .matchAll(/\{\{([\w/-]+)\}\}/g),
    ];
    return Math.max(
      0,
      ...names.map(([, name]) => 1 + (name.includes("/") ? getDepth(`sql/${name}.sql`) : 0)),
    );
  };
  const files = globSync("sql/**/*.sql");
  expect(files.length).toBeGreaterThan(100);
  expect(files.filter((file) => getDepth(file) > 2)).toEqual([]);
});
