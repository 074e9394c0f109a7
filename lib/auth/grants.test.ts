import { expect, test } from "vitest";
import { mergeGrants } from "./grants.ts";

const buildGrants = (sources, restricted = false) => ({ role: "analyst", sources, restricted });

test("an edit of the sources keeps a restricted grant that another admin revoked meanwhile revoked", () => {
  expect(mergeGrants(buildGrants("all"), buildGrants("all", true), buildGrants(["a"], true))).toEqual(
    buildGrants(["a"]),
  );
});

test.each([
  { base: ["a", "b"], current: ["a"], edited: ["a", "b", "c"], expected: ["a", "c"] },
  { base: ["a"], current: ["a", "b"], edited: [], expected: ["b"] },
  { base: "all", current: ["a"], edited: "all", expected: ["a"] },
  { base: "all", current: ["a"], edited: ["a", "b"], expected: ["a"] },
  { base: ["a"], current: "all", edited: ["a"], expected: "all" },
  { base: ["a", "b"], current: "all", edited: ["a"], expected: ["a"] },
  { base: ["a"], current: ["a"], edited: "all", expected: "all" },
])(
  "editing $base to $edited while the sources are $current gives $expected",
  ({ base, current, edited, expected }) => {
    expect(mergeGrants(buildGrants(current), buildGrants(base), buildGrants(edited)).sources).toEqual(
      expected,
    );
  },
);
