import { expect, test } from "vitest";
import { formatAlertEmail } from "./alert-message.ts";

test("an email lists rows with readable headers and dates", () => {
  const row = { entity_id: "7", field_name: "payRate", field_label: "Pay", new_value: "9", time: "stated" };
  const rows = ["00:00", "14:05"].map((clock) => ({ ...row, changed_at: `2024-03-09T${clock}:00.000Z` }));
  const { text } = formatAlertEmail({ view: { name: "Raises", collection: "hr" }, newRowCount: 2, rows });
  expect(text.match(/^- .*/gm)).toEqual([
    "- id: 7; field label: Pay; new value: 9; changed at: 2024-03-09",
    "- id: 7; field label: Pay; new value: 9; changed at: 2024-03-09 14:05 UTC",
  ]);
});
