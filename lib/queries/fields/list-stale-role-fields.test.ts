import { expect, test } from "vitest";
import { commandLine } from "#lib/auth/viewer.ts";
import { openTestApp } from "#test/app.ts";
import { createImportWorkspace } from "#test/import-workspace.ts";
import { openQueryContext } from "../query-context.ts";
import { findStaleFields, listStaleRoleFields } from "./list-stale-role-fields.ts";

test("a status column that is renamed beyond recognition is stale until it is merged", async () => {
  const app = await openTestApp();
  const { load, run } = createImportWorkspace(app, "staff");
  const listNames = async () =>
    listStaleRoleFields(await openQueryContext(app, commandLine, "staff")).map(({ name }) => name);
  await load("- --at 2024-01-01 --id id", "id,Department,Status,Nickname\n1,Sales,Active,Al");
  expect(await listNames()).toEqual([]);
  await load("- --at 2024-02-01", "id,Department,EmpSt\n1,Sales,Terminated");
  expect(await listNames()).toEqual(["Status"]);
  const context = await openQueryContext(app, commandLine, "staff");
  const formatStaleFields = (day) =>
    [...findStaleFields(context, context.fields, Date.parse(day))].map(([{ name }, at]) => [name, at]);
  expect(formatStaleFields("2024-01-31")).toEqual([]);
  expect(formatStaleFields("2024-02-02")).toEqual(
    ["Status", "Nickname"].map((name) => [name, context.snapshots[0].at]),
  );
  expect((await run("field merge staff Status EmpSt")).code).toBe(0);
  expect(await listNames()).toEqual([]);
  await load("- --at 2023-12-01", "id,Department,Status,Active\n1,Sales,Full-time,Y");
  expect(await listNames()).toEqual(["Active"]);
});
