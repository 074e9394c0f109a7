import { expect, test } from "vitest";
import { formatNumericDifference } from "./numeric-difference.ts";

test.each([
  ["payRate", "85000.00 USD", "89250.50 USD", "+4,250.50 (+5%)"],
  ["salary", "$1,200", "$900", "−300 (−25%)"],
  ["fte", "0.1", "0.3", "+0.2 (+200%)"],
  ["balance", "-0.5", "0.25", "+0.75"],
  ["target", "40%", "55%", "+15"],
  ["amount", "999999999999999.01", "999999999999999.02", "+0.01"],
  ["paid", "0", "7", "+7"],
  ["amount", "1.10", "1.1", undefined],
  ["payRate", "100 USD", "100.5 EUR", undefined],
  ["amount", "", "5", undefined],
  ["amount", "007", "008", undefined],
  ["hired", "2024-01-01", "2024-02-01", undefined],
  ["employeeNumber", "1001", "1002", undefined],
  ["supervisorEId", "4", "9", undefined],
  ["cspan_id", "5051", "5052", undefined],
])("%s from %j to %j differs by %s", (name, from, to, difference) => {
  expect(formatNumericDifference(from, to, { name, type: "number" })).toBe(difference);
});

test.each([
  [{ name: "Manager", type: "code" }, undefined],
  [{ name: "Reports To", type: "number" }, undefined],
  [{ name: "Cost center", type: "code" }, undefined],
  [{ name: "Score", type: "text", adminType: "text" }, undefined],
  [{ name: "bonus", type: "text" }, "+10 (+1%)"],
  [{ name: "Lease extension", type: "number", adminType: "number" }, "+10 (+1%)"],
])("the field %j differs from 1000 to 1010 by %s", (field, difference) => {
  expect(formatNumericDifference("1000", "1010", field)).toBe(difference);
});
