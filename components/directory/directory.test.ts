import { expect, test } from "vitest";
import { commandLine } from "#lib/auth/viewer.ts";
import { openQueryContext } from "#lib/queries/query-context.ts";
import { openTestApp } from "#test/app.ts";
import { createImportWorkspace } from "#test/import-workspace.ts";
import { listFilterChips } from "./filter-chips.ts";
import { toConditionKey, toFilterKey } from "./params.ts";
import { buildDirectoryQuery } from "./query.ts";

const app = await openTestApp();
const { load } = createImportWorkspace(app, "staff");
await load(
  "- --at 2024-01-31 --id id",
  "id,Name,Manager,Title,Salary\n1042,Ada Bell,,Lead,90000\n7,Bo Cole,1042,Clerk,40000",
);
const context = await openQueryContext(app, commandLine, "staff");
const { manager, title, pay } = context.roles;

test("a chip names the manager in a filter or condition on a manager's id", async () => {
  const keys = ["ever", "not", "counts"].map((operator) => toConditionKey(manager.id, operator, "1042"));
  const params = {
    is: [toFilterKey(manager.id, "1042")],
    where: [...keys, toConditionKey(title.id, "ever", "1042")],
  };
  const chips = await listFilterChips(context, params, new Map());
  expect(chips.map(({ value }) => value)).toEqual([...Array(4).fill("Ada Bell (1042)"), "1042"]);
});

test("the fields of conditions follow the default columns, but not the chosen ones", async () => {
  const where = [toConditionKey(pay.id, "range", 50000, ""), toConditionKey(title.id, "ever", "Lead")];
  const listColumns = async (columns) =>
    (await buildDirectoryQuery(context, { is: [], where, columns, computed: [], q: "", sort: "" })).columns;
  expect(await listColumns(null)).toEqual([title, manager, pay]);
  expect(await listColumns([manager.id])).toEqual([manager]);
});
