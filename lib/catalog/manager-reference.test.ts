import { expect, test } from "vitest";
import { isSameReference, MANAGER_PLACEHOLDER } from "./manager-reference.ts";

test.each([
  ["Okafor, Ada", "Ada Okafor", true],
  ["Ada Okafor", "Ada Okafor (On Leave)", true],
  ["Ada Okafor (1042)", "1042 - Ada Bell", true],
  ["Ada Okafor (1042)", "Ada Okafor (1043)", false],
  ["Ada Okafor (L5)", "Bo Bell (L5)", false],
  ["Ada B. Okafor", "Okafor, Ada", true],
  ["Ada B. Okafor", "Ada C. Okafor", false],
  ["Jürgen Müller", "Mueller, Juergen", true],
  ["Joe Bell", "Jo Bell", false],
  ["00184", "184.0", true],
  ["E1", "E10", false],
  ["Ada Okafor <ada@example.com>", "ADA@example.com", true],
  ["Ada Okafor", "Bo Bell", false],
  ["Ada Okafor", "1042", undefined],
])("compares the references %j and %j as %s", (a, b, expected) => {
  expect(isSameReference(a, b)).toBe(expected);
});

test("recognizes the values that stand for no manager", () => {
  const placeholders = ["", "NO_MANAGER", "N/A", "-", "0", "None", "Board of Directors"];
  expect([...placeholders, "10", "Nona", "李明"].filter((value) => MANAGER_PLACEHOLDER.test(value))).toEqual(
    placeholders,
  );
});
