import { expect, test } from "vitest";
import { commandLine } from "#lib/auth/viewer.ts";
import { openTestApp } from "#test/app.ts";
import { buildCsv, createImportWorkspace } from "#test/import-workspace.ts";
import { listEntities } from "../entities/list-entities.ts";
import { openQueryContext } from "../query-context.ts";
import { listFieldValues } from "./list-field-values.ts";

test("sorts a time field by the time of day, with empty values last", async () => {
  const app = await openTestApp();
  const times = ["12:15 AM", "8:30", "09:00:30", "10:00", "12:05 PM", "1:00pm", "14:00"];
  const csv = buildCsv(8, "id,Shift Start", (id) => `${id},${times[(id * 3) % 8] ?? ""}`);
  await createImportWorkspace(app, "staff").load("- --at 2024-01-31 --id id", csv);
  const context = await openQueryContext(app, commandLine, "staff");
  const [field] = context.fields;
  const listRows = async (listing) => (await listing.fetchPage({ limit: 10 })).rows;
  for (const desc of [false, true]) {
    const expected = [...(desc ? times.toReversed() : times), ""];
    const entities = await listRows(listEntities(context, { sort: { by: { field: field.name }, desc } }));
    expect(entities.map(({ values }) => values[0])).toEqual(expected);
    const query = { field, days: ["2024-01-31"], sort: { id: "value", desc } };
    expect((await listRows(listFieldValues(context, query))).map(({ value }) => value)).toEqual(expected);
  }
});
