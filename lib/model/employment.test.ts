import { expect, test } from "vitest";
import { commandLine } from "#lib/auth/viewer.ts";
import { getMilestones } from "#lib/queries/entities/get-milestones.ts";
import { getHeadcountBridge } from "#lib/queries/headcount/get-headcount-bridge.ts";
import { openQueryContext } from "#lib/queries/query-context.ts";
import { openTestApp } from "#test/app.ts";
import { listCommandRows } from "#test/command.ts";
import { createImportWorkspace } from "#test/import-workspace.ts";

const app = await openTestApp();
const DAYS = ["2024-01-31", "2024-03-31", "2024-05-31"];

/** By id: the status, hire, rehire and termination dates in each snapshot of `DAYS`, and the expected movements. */
// biome-ignore format: reads as a table
const CASES = {
  "active-before-hire": [["", "Active,2024-04-15,,", "Active,2024-04-15,,"], "joined 04-15"],
  "mistyped-hire-date": [["Active,2042-01-01,,", "Active,2042-01-01,,", "Active,2042-01-01,,"], "joined 01-31"],
  "notice-period": [["Active,2020-01-01,,", "Terminated,2020-01-01,,2024-04-30", "Terminated,2020-01-01,,2024-04-30"], "joined 01-31, left 04-30"],
  "contract-ended-early": [["Active,2020-01-01,,2024-12-31", "Terminated,2020-01-01,,2024-12-31", "Terminated,2020-01-01,,2024-12-31"], "joined 01-31, left 03-31"],
  "last-day-in-snapshot": [["Active,2020-01-01,,", "Active,2020-01-01,,", "Terminated,2020-01-01,,2024-03-31"], "joined 01-31, left 04-01"],
  "rehire-column": [["Terminated,2020-01-01,,2022-05-31", "Active,2020-01-01,2024-02-19,", "Active,2020-01-01,2024-02-19,"], "returned 02-19"],
  "rehire-without-status": [[",2020-01-01,,2024-02-10", ",2020-01-01,,2024-02-10", ",2020-01-01,2024-05-02,2024-02-10"], "joined 01-31, left 02-10, returned 05-02"],
  "start-postponed": [[",2024-02-01,,", ",2024-05-01,,", ",2024-05-01,,"], "joined 05-01"],
  "contract-extended": [[",2020-01-01,,2024-02-29", ",2020-01-01,,2024-04-30", ",2020-01-01,,"], "joined 01-31"],
  "rehire-between-snapshots": [["Active,2020-01-01,,", "Active,2020-01-01,2024-03-04,2024-02-05", "Active,2020-01-01,2024-03-04,2024-02-05"], "joined 01-31, left 02-05, returned 03-04"],
  "offer-withdrawn": [["Onboarding,2024-02-15,,", "", ""], ""],
  "no-show": [["Active,2024-02-15,,", "Terminated,2024-02-15,,2024-02-15", ""], ""],
  "short-stay": [["Active,2024-02-15,,", "Terminated,2024-02-15,,2024-02-20", ""], "joined 02-15, left 02-20"],
  "contract-then-rehire": [[",2020-01-01,,2024-02-10", ",2024-03-01,,", ",2024-03-01,,"], "joined 01-31, left 02-10, returned 03-01"],
};

test("reads a flag or an action beside a neutral status, and a UTC timestamp as its local day", async () => {
  const { load, run } = createImportWorkspace(app, "flags");
  const header = "id,Status,Terminated,Hire Date,Rehire Date";
  await load(
    "- --at 2024-01-31 --id id",
    `${header}\n1,Full-time,N,2015-01-01T20:00:00Z,2023-01-31T20:00:00Z\n2,Full-time,N,,\n3,Active,Y,,`,
  );
  await run("source time-zone flags America/Los_Angeles");
  await load(
    "- --at 2024-03-31",
    `${header}\n1,Full-time,N,2015-01-01T20:00:00Z,2023-01-31T20:00:00Z\n2,Full-time,Y,,\n3,Active,Y,,\n4,Part-time,N,2024-03-01T02:00:00Z,`,
  );
  const listMovements = async (name) =>
    (await listCommandRows(app, "movements", name, "--population", "employed"))
      .filter((row) => row.changed_at > "2024-02")
      .map((row) => `${row.entity_id} ${row.kind} ${row.changed_at.slice(5, 10)}`)
      .sort();
  expect(await listMovements("flags")).toEqual(["2 left 03-31", "4 joined 02-29"]);
  const milestones = await getMilestones(
    await openQueryContext(app, commandLine, "flags"),
    [1],
    Date.parse("2024-03-31"),
  );
  expect(milestones.get(1).tenure.from).toBe(Date.parse("2023-01-31"));

  await run(
    "import - --source actions --id id --at-column Date",
    "id,Date,Action,End Date\n1,2024-01-01,HIR,\n1,2024-02-01,TER,\n1,2024-02-10,DTA,\n1,2024-03-01,REH,\n2,2024-01-01,U,\n2,2024-02-01,I,\n3,2024-01-01,Rehire,2024-02-20",
  );
  await run("field approve actions --all");
  expect(await listMovements("actions")).toEqual(["1 left 02-01", "1 returned 03-01", "3 left 02-20"]);
});

test("takes an action's reason as the termination reason only if it arrives with the termination", async () => {
  const { load } = createImportWorkspace(app, "reasons");
  await load("- --at 2024-01-31 --id id", "id,Status,Event Reason\n1,Active,Performance\n2,Active,Merit");
  await load("- --at 2024-02-29", "id,Status,Event Reason\n1,Resigned,Performance\n2,Terminated,Retirement");
  await load(
    "- --at 2024-03-31",
    "id,Status,Event Reason\n1,Resigned,Performance\n2,Terminated,Restructuring",
  );
  const { total } = await getHeadcountBridge(await openQueryContext(app, commandLine, "reasons"), {
    dates: { from: "2024-02-01", to: "2024-03-31" },
  });
  expect(total).toMatchObject({ terminations: 2, voluntary: 2 });
});

test("dates hires, rehires and terminations by their date fields, with snapshots imported out of order", async () => {
  const { load, run } = createImportWorkspace(app, "staff");
  for (const index of [0, 2, 1]) {
    const rows = Object.entries(CASES).flatMap(([id, [cells]]) =>
      cells[index] ? `${id},${cells[index]}` : [],
    );
    const csv = ["id,Status,Hire Date,Rehire Date,Termination Date", ...rows].join("\n");
    expect((await load(`- --at ${DAYS[index]} --id id`, csv)).code).toBe(0);
  }
  const movements = await listCommandRows(app, "movements", "staff", "--population", "employed");
  for (const [id, [, expected]] of Object.entries(CASES)) {
    const actual = movements.filter(({ entity_id }) => entity_id === id);
    expect(actual.map((row) => `${row.kind} ${row.changed_at.slice(5, 10)}`).join(", "), id).toBe(expected);
  }
  expect((await run("verify staff")).code).toBe(0);
});
