import { expect, test } from "vitest";
import { isReferenceField, parseReference } from "./aliases.ts";

const isReference = (name) =>
  isReferenceField({ id: 1, name, type: "text" }, { single: {}, successions: [] });

test("recognizes the fields that name another person", () => {
  const names = [
    "Manager's Name",
    "Worker's Manager",
    "Manager (Level 2)",
    "Reports To Legal Name",
    "Reports To Associate ID",
    "Management Chain - Level 03",
    "Supervisory Organization",
    "Department Head",
    "Approver 1 E-Mail",
    "Führungskraft",
  ];
  expect(names.filter((name) => !isReference(name))).toEqual([]);
});

test("does not mask fields whose values can equal an id without naming a person", () => {
  const names = [
    "Manager Level",
    "Manager Position ID",
    "Supervisory Organization ID",
    "Open Leads",
    "Overhead",
    "Is Manager",
  ];
  expect(names.filter(isReference)).toEqual([]);
});

test.each(["Bo Bell <bo@example.com>", "1 - Bo Bell", "Bo Bell [1]"])(
  "finds the name in the reference %s",
  (value) => {
    expect(parseReference(value)).toContain("bell bo");
  },
);
