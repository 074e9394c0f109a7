import { expect, test } from "vitest";
import { refersToField } from "./saved-view.ts";

test.each([
  ["directory", "sort=-12", true],
  ["directory", "columns=3,12", true],
  ["timeline", "field=3,12", true],
  ["values", "sort=-2024-12-31", false],
  ["changes", "field=Goal-12", false],
])("a %s view with the query %s refers to field 12: %s", (exportName, query, expected) => {
  expect(refersToField({ exportName, query, exportParams: {} }, { id: 12, name: "Salary" })).toBe(expected);
});
