import { expect, test } from "vitest";
import { commandLine } from "#lib/auth/viewer.ts";
import { formatIsoDate } from "#lib/time.ts";
import { openTestApp } from "#test/app.ts";
import { createImportWorkspace } from "#test/import-workspace.ts";
import { getHeadcountBridge } from "../headcount/get-headcount-bridge.ts";
import { openQueryContext } from "../query-context.ts";
import { getMilestones } from "./get-milestones.ts";

const app = await openTestApp();
const { load, run } = createImportWorkspace(app, "staff");
const header = "id,Status,Hire Date,Rehire Date,Termination Date,Job Title,Division,Department";
const formatRows = (first, second, fourth) =>
  [
    header,
    `1,${first},2015-01-01,,2020-01-01,Clerk,East,A`,
    `2,Active,2015-01-01,,,${second},East,A`,
    "3,Active,2015-01-01,2022-07-04,,Clerk,East,A",
    `4,${fourth},A`,
  ].join("\n");
const rehired = "Active,2015-01-01,2024-02-19,,Clerk,West";
await load(
  "- --at 2024-01-31 --id id",
  formatRows("Terminated", "Clerk", "Terminated,2015-01-01,,2020-01-01,Clerk,East"),
);
await load("- --at 2024-03-31", formatRows("Active", "", rehired));
await load("- --at 2024-05-31", formatRows("Active", "Buyer", rehired));
await run("field set staff Division --policy tracked");
await run("field set staff Status --policy restricted");
const admin = await openQueryContext(app, commandLine, "staff");
const analyst = await openQueryContext(app, { ...commandLine, role: "analyst", restricted: false }, "staff");

async function getStartDay(context, key, milestone) {
  const milestones = await getMilestones(context, [key], Date.parse("2024-06-01"));
  return formatIsoDate(milestones.get(key)[milestone].from);
}

test("tenure starts at a rehire whose earlier employment precedes history", async () => {
  expect(await getStartDay(admin, 1, "tenure")).toBe("2024-03-31");
  expect(await getStartDay(admin, 3, "tenure")).toBe("2022-07-04");
});

test("time in title starts at the title that follows an empty one", async () => {
  expect(await getStartDay(admin, 2, "timeInTitle")).toBe("2024-05-31");
});

test("if employment is hidden, a change of group at a rehire is a transfer", async () => {
  const { groups } = await getHeadcountBridge(analyst, {
    dates: { from: "2024-02-01", to: "2024-05-31" },
    groupField: analyst.fields.find(({ name }) => name === "Division"),
  });
  expect(groups).toMatchObject([
    { group: "East", opening: 4, transfersOut: 1, closing: 3 },
    { group: "West", opening: 0, transfersIn: 1, closing: 1 },
  ]);
});
