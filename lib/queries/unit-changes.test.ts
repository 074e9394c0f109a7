import { expect, test } from "vitest";
import { commandLine } from "#lib/auth/viewer.ts";
import { DIFFERENCE_COLUMN } from "#lib/exports/columns.ts";
import { openTestApp } from "#test/app.ts";
import { createImportWorkspace } from "#test/import-workspace.ts";
import { listChanges } from "./changes/list-changes.ts";
import { listDifferences } from "./compare/list-differences.ts";
import { listEvents } from "./events/list-events.ts";
import { openQueryContext } from "./query-context.ts";
import { getEntityHistory } from "./timeline/get-entity-history.ts";

test("pay has no difference if its currency or pay period changes with it, or is hidden", async () => {
  const app = await openTestApp();
  const { load, run } = createImportWorkspace(app, "staff");
  const header = "id,Department,Salary,Currency,Pay Period";
  await load(
    "- --at 2024-01-01 --id id",
    `${header}\n1,A,50000,USD,Year\n2,A,25,USD,Hour\n3,A,50000,USD,Year`,
  );
  await load("- --at 2024-02-01", `${header}\n1,B,5000000,JPY,Year\n2,B,52000,USD,Year\n3,B,55000,USD,Year`);
  const context = await openQueryContext(app, commandLine, "staff");
  const { pay } = context.roles;
  const listRows = async (listing) => (await listing.fetchPage({ limit: 100 })).rows;
  const formatDifferences = (rows) =>
    rows.filter(({ field, oldValue }) => field.id === pay.id && oldValue).map(DIFFERENCE_COLUMN.getValue);
  const dates = { from: "2024-01-15", to: "2024-02-15" };

  const expected = ["", "", "+5,000 (+10%)"];
  expect(formatDifferences(await listRows(listChanges(context, {})))).toEqual(expected);
  expect(
    formatDifferences(
      await listRows(listDifferences(context, dates, [{ field: pay, revertedEntities: [] }])),
    ),
  ).toEqual(expected);
  const histories = await Promise.all(
    [1, 2, 3].map((key) => getEntityHistory(context, { key, id: `${key}` })),
  );
  expect(formatDifferences(histories.flatMap(({ fields }) => fields.get(pay)))).toEqual(expected);
  const events = await listRows(listEvents(context, dates));
  expect(events.map(({ hasNewUnit }) => hasNewUnit)).toEqual([true, true, false]);

  await run("field set staff Currency --policy restricted");
  const analyst = await openQueryContext(
    app,
    { ...commandLine, role: "analyst", restricted: ["pay"] },
    "staff",
  );
  expect(formatDifferences(await listRows(listChanges(analyst, {})))).toEqual(["", "", ""]);
});
