import { expect, test } from "vitest";
import { compareLevels, isRaise } from "./compensation.ts";

test.each([
  [["40000", "80"], ["50000", "100"], false],
  [["2333.33", "0.7"], ["3333.33", "1"], false],
  [["40000", "80"], ["52000", "100"], true],
  [["50000", "80"], ["52000", "100"], true],
  [["50000", "100"], ["50010", "100"], true],
])("pay and FTE from %j to %j is a raise: %s", (before, after, expected) => {
  const toState = ([pay, fte]) => ({ values: { 1: pay, 2: fte }, changes: [] });
  expect(isRaise(toState(before), toState(after), { single: { pay: 1, fte: 2 } })).toBe(expected);
});

test.each([
  ["L9", "L10", "higher"],
  ["L4", "L3", "none"],
  ["IC4", "M1", "unnumbered"],
  ["M1", "IC4", "unnumbered"],
  ["Level 3 Engineer", "L4 Senior Engineer", "higher"],
  ["Grade 4", "G4", "none"],
])("compares the levels %s and %s as %s", (oldLevel, newLevel, expected) => {
  expect(compareLevels(oldLevel, newLevel)).toBe(expected);
});
