import { expect, test } from "vitest";
import { parseTimeZone } from "#lib/time.ts";
import { formatFieldLabel } from "./field-label.ts";
import { formatChangeTime, formatTimeZone } from "./format.ts";
import { formatDisplayValue } from "./value.tsx";

test.each([
  ["2023-03-10T06:00Z", "between 10 Mar 2023 and 10 Mar 2024"],
  ["2024-02-10T06:00Z", "between 10 Feb and 10 Mar 2024"],
  ["2024-03-09T23:59Z", "between 9 and 10 Mar 2024"],
  ["2024-03-10T00:00Z", "between 00:00 and 14:05 UTC on 10 Mar 2024"],
  ["2024-03-03T06:00Z", "between 3 and 10 Mar 2024"],
  ["2024-03-10T06:00Z", "between 06:00 and 14:05 UTC on 10 Mar 2024"],
  ["2024-03-10T14:05:10Z", "10 Mar 2024, 14:05 UTC"],
])("formats a change observed after %s as %s", (after, text) => {
  const time = { at: Date.parse("2024-03-10T14:05:40Z"), stated: false, after: Date.parse(after) };
  expect(formatChangeTime({ ...time, timeZone: "UTC" })).toBe(text);
  expect(formatChangeTime({ ...time, timeZone: "America/Los_Angeles" })).toBe(
    text.replace("UTC", "Los Angeles time"),
  );
});

test.each([
  ["Asia/Kolkata", "Kolkata time"],
  ["Asia/Saigon", "Ho Chi Minh time"],
  ["Europe/Kyiv", "Kyiv time"],
])("formats the renamed time zone %s as %s", (name, expected) => {
  expect(formatTimeZone(parseTimeZone(name))).toBe(expected);
});

test.each([
  ["85000.00 USD", "money", "85,000 USD"],
  ["$1234.5", "money", "$1,234.50"],
  ["1.234,56 €", "money", "€1,234.56"],
  ["(0.1250)", "money", "-0.125"],
  ["TBD", "money", "TBD"],
  ["2024-03-09", "date", "9 Mar 2024"],
  ["2024-13-40", "date", "2024-13-40"],
  ["0040", "code", "0040"],
])("displays %s of type %s as %s", (value, type, text) => {
  expect(formatDisplayValue(value, { type })).toBe(text);
});

test.each([
  ["job_title", "Job title"],
  ["hireDate", "Hire date"],
  ["MANAGER_ID", "Manager ID"],
  ["GICS Sector", "GICS Sector"],
  ["FTE", "FTE"],
])("labels the field %s as %s", (name, label) => {
  expect(formatFieldLabel({ name })).toBe(label);
});
