import { expect, test } from "vitest";
import { removeCommandAdvice, removeFlagAdvice } from "./messages.ts";

test.each([
  ", or with `field set`.",
  ", or with `field approve`.",
  ", or with: field merge staff Dept Team",
  ".",
])("removeCommandAdvice keeps only the page of a notice that ends in %j", (suffix) => {
  expect(removeCommandAdvice(`Use the Fields page${suffix}`)).toBe("Use the Fields page.");
});

test("removeFlagAdvice refers to the date control instead of --at, and omits other flags", () => {
  expect(removeFlagAdvice("a.csv has no date. Rename it, or give its date with --at. Add --replace.")).toBe(
    "a.csv has no date. Rename it, or choose its date above.",
  );
});
