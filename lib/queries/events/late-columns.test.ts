import { expect, test } from "vitest";
import { buildEntityFilter, loadDirectoryParams } from "#components/directory/query.ts";
import { buildBridgeLink } from "#components/headcount/links.ts";
import { commandLine } from "#lib/auth/viewer.ts";
import { openTestApp } from "#test/app.ts";
import { listCommandRows } from "#test/command.ts";
import { createImportWorkspace } from "#test/import-workspace.ts";
import { listEntities } from "../entities/list-entities.ts";
import { summarizeNumbers } from "../fields/summarize-numbers.ts";
import { getHeadcountBridge } from "../headcount/get-headcount-bridge.ts";
import { compareOrgCharts, getOrgChart } from "../org/get-org-chart.ts";
import { openQueryContext } from "../query-context.ts";
import { listEvents } from "./list-events.ts";

const app = await openTestApp();
const dates = { from: "2024-02-01", to: "2024-05-31" };

async function formatEvents(name, by) {
  const context = await openQueryContext(app, commandLine, name);
  const { rows } = await listEvents(context, { ...dates, by, oldestFirst: true }).fetchPage({ limit: 100 });
  return rows.map(({ entity, kinds }) => `${entity.id} ${kinds}`);
}

/** Returns the opening, the transfers in and out, and the closing of each group, and checks the links of the openings. */
async function formatBridge(name, by, options) {
  const context = await openQueryContext(app, commandLine, name);
  const groupField = context.fields.find((field) => field.name === by);
  const { groups } = await getHeadcountBridge(context, { dates, groupField, ...options });
  for (const { group, opening } of options ? [] : groups) {
    const link = buildBridgeLink({ context, dates, groupField, group }, "opening");
    const filter = buildEntityFilter(context, loadDirectoryParams(link.slice(link.indexOf("?"))));
    expect(await listEntities(context, filter).count(), link).toBe(opening);
  }
  return groups.map((row) => `${row.group} ${[row.opening, row.transfersIn, row.transfersOut, row.closing]}`);
}

test("the first values of a column that earlier snapshots lack are no events, and apply from the start", async () => {
  const { load } = createImportWorkspace(app, "staff");
  const header = "id,Title,Salary,Department,Project,Manager,Level,FTE";
  const lastRows = "1,Lead,110,B,B,2,L2,1\n2,Analyst,100,B,B,,L1,0.5\n3,Analyst,100,A,A,2,L1,1";
  await load("- --at 2024-04-30 --id id", `${header.replace("Department", "Dept")}\n${lastRows}`);
  await load(
    "- --at 2024-01-31",
    "id,Title,Salary\n1,Analyst,100\n2,Analyst,100\n3,Analyst,100\n4,Analyst,100",
  );
  await load("- --at 2024-02-29", "id,Title,Salary\n1,Lead,110\n2,Analyst,100\n3,Analyst,100");
  await load("- --at 2024-03-31", `${header}\n${lastRows.replace("B,B", "A,A").replace("100,A,A", "100,,")}`);

  for (const by of ["Dept", "Project"]) {
    expect((await formatEvents("staff", by)).sort()).toEqual([
      "1 promotion,raise",
      "1 transfer",
      "3 transfer",
      "4 termination",
    ]);
    expect(await formatBridge("staff", by)).toEqual([" 2,0,1,0", "A 1,1,1,1", "B 1,1,0,2"]);
    const february = { dates: { ...dates, to: "2024-02-29" }, measure: "fte" };
    expect(await formatBridge("staff", by, february)).toEqual([" 2,0,0,1", "A 1,0,0,1", "B 0.5,0,0,0.5"]);
    const context = await openQueryContext(app, commandLine, "staff");
    const scope = {
      field: context.roles.pay,
      groupField: context.fields.find(({ name }) => name === by),
      group: "A",
    };
    expect(await summarizeNumbers(context, scope, ["2024-02-29", "2024-04-30"])).toMatchObject([
      { count: 1, median: 110 },
      { count: 1, median: 100 },
    ]);
  }

  const context = await openQueryContext(app, commandLine, "staff");
  const charts = await Promise.all(["2024-02-29", "2024-03-31"].map((day) => getOrgChart(context, day)));
  expect(compareOrgCharts(...charts)).toEqual([]);
  const conditions = [{ field: "Project", operator: "changed_during", ...dates }];
  expect(await listEntities(context, { conditions }).count()).toBe(2);
});

test("the first values of someone hired while a column is missing are no events when it returns", async () => {
  const { load } = createImportWorkspace(app, "gap");
  const header = "id,Department,Project,FTE";
  await load("- --at 2024-01-31 --id id", `${header}\n1,A,A,1\n2,,,`);
  await load("- --at 2024-02-29", "id,Title\n1,Lead\n2,Lead\n3,Lead");
  await load("- --at 2024-03-31", `${header}\n1,B,B,1\n2,A,A,0.5\n3,A,A,0.5`);
  for (const by of ["Department", "Project"]) {
    expect(await formatEvents("gap", by)).toEqual(["3 hire", "1 transfer", "2 transfer,fte_change"]);
    expect(await formatBridge("gap", by)).toEqual([" 1,0,1,0", "A 1,1,1,2", "B 0,1,0,1"]);
  }
});

test("the first values of a column that an earlier file of dated rows lacks are no transfers", async () => {
  const { load } = createImportWorkspace(app, "dated");
  await load("- --id id --at-column Date", "id,Date,Title\n1,2024-01-01,Analyst\n2,2024-01-01,Analyst");
  await load(
    "-",
    "id,Date,Title,Department\n1,2024-03-01,Analyst,A\n2,2024-04-01,Analyst,A\n1,2024-05-01,Analyst,B",
  );
  expect(await formatBridge("dated", "Department")).toEqual(["A 2,0,1,1", "B 0,1,0,1"]);
});

test("the first values of someone who left before a column existed, and is rehired while it is missing, are no events", async () => {
  const { load } = createImportWorkspace(app, "rehire");
  await load("- --at 2024-01-31 --id id", "id,Title\n1,Lead\n2,Lead\n3,Lead");
  await load("- --at 2024-02-29", "id,Department,FTE\n1,A,1\n2,A,1");
  await load("- --at 2024-03-31", "id,Title\n1,Lead\n2,Lead\n3,Lead");
  await load("- --at 2024-04-30", "id,Department,FTE\n1,A,1\n2,A,1\n3,B,0.5");
  expect(await formatEvents("rehire")).toEqual(["3 termination", "3 rehire"]);
  expect(await formatBridge("rehire", "Department")).toEqual(["A 2,0,0,2", "B 1,0,0,1"]);
});

test.each([
  [
    "status",
    "Status,Termination Date",
    ["Active,2024-02-10", "Terminated,2022-06-30", "Resigned,2024-02-10", "Terminated,"],
  ],
  ["date", "Termination Date", ["", "2022-06-30", "2024-02-10", "2024-04-30"]],
])("a termination that a late %s column shows counts on its date", async (name, columns, cells) => {
  const { load, run } = createImportWorkspace(app, name);
  await load(
    "- --at 2024-04-30 --id id",
    [`id,${columns}`, ...cells.map((row, index) => `${index + 1},${row}`)].join("\n"),
  );
  for (const day of ["01-31", "02-29", "03-31"])
    await load(`- --at 2024-${day}`, "id,Title\n1,A\n2,A\n3,A\n4,A");
  const movements = await listCommandRows(app, "movements", name, "--population", "employed");
  expect(
    movements.map((row) => `${row.entity_id} ${row.kind} ${row.changed_at.slice(5, 10)}`).sort(),
  ).toEqual(["1 joined 01-31", "3 joined 01-31", "3 left 02-10", "4 joined 01-31", "4 left 04-30"]);
  expect((await run(`verify ${name}`)).code).toBe(0);
});

test("a future hire whom earlier snapshots list without a status or hire date has no termination", async () => {
  const { load } = createImportWorkspace(app, "future");
  await load("- --at 2024-01-31 --id id", "id,Title\n1,A\n2,A\n3,A");
  const header = "id,Status,Hire Date";
  await load("- --at 2024-02-29", `${header}\n1,Active,2020-01-01\n2,Pre-hire,2024-03-15\n3,,2024-03-15`);
  await load("- --at 2024-03-31", `${header}\n1,Active,2020-01-01\n2,Active,2024-03-15\n3,,2024-03-15`);
  expect(await formatEvents("future")).toEqual(["2 hire", "3 hire"]);
});

test("a termination while the status column is missing counts on its date, unless an earlier snapshot contradicts it", async () => {
  const { load } = createImportWorkspace(app, "middle");
  const header = "id,Status,Termination Date";
  await load("- --at 2024-01-31 --id id", `${header}\n1,Active,\n2,Active,\n3,Active,`);
  await load("- --at 2024-03-31", "id,Title\n1,A\n2,A\n3,A");
  await load("- --at 2024-04-30", "id,Title\n1,A\n2,A\n3,A");
  await load(
    "- --at 2024-05-31",
    `${header}\n1,Terminated,2024-02-10\n2,Terminated,2024-04-10\n3,Terminated,2024-01-10`,
  );
  const movements = await listCommandRows(app, "movements", "middle", "--population", "employed");
  expect(movements.slice(3).map((row) => `${row.entity_id} ${row.changed_at.slice(5, 10)}`)).toEqual([
    "1 02-10",
    "2 04-10",
    "3 05-31",
  ]);
});

test("a hire or rehire while the status column is missing counts on its date", async () => {
  const { load } = createImportWorkspace(app, "returned");
  const header = "id,Status,Hire Date,Rehire Date";
  const leavers = [1, 2, 3].map((id) => `${id},Terminated,2020-01-01,`);
  await load("- --at 2024-01-31 --id id", [header, ...leavers, "4,Pre-hire,2024-03-05,"].join("\n"));
  for (const day of ["02-29", "03-31"]) await load(`- --at 2024-${day}`, "id,Title\n1,A\n2,A\n3,A\n4,A");
  const rehires = ["2024-02-10", "", "2024-01-10"].map(
    (date, index) => `${index + 1},Active,2020-01-01,${date}`,
  );
  await load("- --at 2024-04-30", [header, ...rehires, "4,Active,2024-03-05,"].join("\n"));
  const movements = await listCommandRows(app, "movements", "returned", "--population", "employed");
  expect(movements.map((row) => `${row.entity_id} ${row.changed_at.slice(5, 10)}`).sort()).toEqual([
    "1 02-10",
    "2 04-30",
    "3 04-30",
    "4 03-05",
  ]);
});

test.each([
  ["break", "Status", "Active"],
  ["break-dates", "Team", "A"],
])(
  "a termination and a rehire while the columns are missing count on their dates (%s)",
  async (name, column, value) => {
    const { load, run } = createImportWorkspace(app, name);
    const buildFile = (rows) =>
      [
        `id,${column},Hire Date,Rehire Date,Termination Date`,
        ...rows.map((cells, index) => `${index + 1},${value},${cells}`),
      ].join("\n");
    await load("- --at 2024-01-31 --id id", buildFile(Array(4).fill("2020-01-01,,")));
    await load("- --at 2024-02-29", "id,Title\n1,A\n4,A");
    await load("- --at 2024-03-31", "id,Title\n1,B\n2,A\n3,A\n4,A");
    await load(
      "- --at 2024-04-30",
      buildFile([
        "2020-01-01,2024-03-15,2024-02-10",
        "2024-03-10,,",
        "2020-01-01,2024-03-20,2024-02-20",
        "2024-04-20,,2024-04-05",
      ]),
    );
    const movements = await listCommandRows(app, "movements", name, "--population", "employed");
    expect(
      movements
        .slice(4)
        .map((row) => `${row.entity_id} ${row.changed_at.slice(5, 10)} ${row.kind}`)
        .sort(),
    ).toEqual([
      "1 02-10 left",
      "1 03-15 returned",
      "2 02-29 left",
      "2 03-10 returned",
      "3 02-20 left",
      "3 03-20 returned",
      "4 04-05 left",
      "4 04-20 returned",
    ]);
    expect((await run(`verify ${name}`)).code).toBe(0);
  },
);

test("newer dates decide while only the status is missing, unless it returns and contradicts them", async () => {
  const { load, run } = createImportWorkspace(app, "dropped-status");
  const listMovements = async () =>
    (await listCommandRows(app, "movements", "dropped-status", "--population", "employed"))
      .filter((row) => row.kind !== "joined")
      .map((row) => `${row.entity_id} ${row.changed_at.slice(5, 10)} ${row.kind}`)
      .sort();
  // By id: the status and dates in January, the dates in February and March, and the status in April.
  const people = {
    leaver: ["Active,2020-01-01,", "2020-01-01,2024-02-10", "2020-01-01,2024-02-10", "Terminated"],
    late: ["Active,2020-01-01,", "2020-01-01,2024-01-26", "2020-01-01,2024-01-26", "Terminated"],
    notice: ["Active,2020-01-01,2024-03-05", "2020-01-01,2024-03-05", "2020-01-01,2024-03-05", "Terminated"],
    rehire: ["Active,2020-01-01,", "2020-01-01,2024-02-10", "2024-03-15,", "Active"],
    extended: ["Active,2020-01-01,", "2020-01-01,", "2020-01-01,2024-03-20", "Active"],
    former: ["Terminated,2024-01-10,", "2024-01-10,", "2024-01-10,", "Terminated"],
    returned: ["Active,2020-01-01,2024-01-15", "2020-01-01,2024-01-15", "2020-01-02,2024-01-15", "Active"],
  };
  const loadMonth = (day, header, getCells) =>
    load(
      `- --at ${day} --id id`,
      [`id,${header}`, ...Object.entries(people).map(([id, cells]) => `${id},${getCells(cells)}`)].join("\n"),
    );
  await loadMonth("2024-01-31", "Status,Hire Date,Termination Date", (cells) => cells[0]);
  await loadMonth("2024-02-29", "Hire Date,Termination Date", (cells) => cells[1]);
  await loadMonth("2024-03-31", "Hire Date,Termination Date", (cells) => cells[2]);
  const expected = [
    "late 02-29 left",
    "leaver 02-10 left",
    "notice 03-05 left",
    "rehire 02-10 left",
    "rehire 03-15 returned",
  ];
  expect(await listMovements()).toEqual(["extended 03-20 left", ...expected]);
  await loadMonth("2024-04-30", "Status,Hire Date,Termination Date", (cells) => `${cells[3]},${cells[2]}`);
  expect(await listMovements()).toEqual(expected);
  expect((await run("verify dropped-status")).code).toBe(0);
});

test("someone first listed while the hire date column is missing is hired on that date", async () => {
  const { load, run } = createImportWorkspace(app, "joiners");
  const header = "id,Status,Hire Date,Termination Date";
  await load("- --at 2024-01-31 --id id", `${header}\n1,Active,2020-01-01,\n5,Active,2020-01-01,`);
  for (const day of ["03-31", "04-30"]) await load(`- --at 2024-${day}`, "id,Title\n1,A\n2,A\n3,A\n4,A\n5,A");
  const rows = [
    "1,Active,2020-01-01,",
    "2,Active,2024-02-10,",
    "3,Active,2024-04-15,",
    "4,Terminated,2024-03-05,2024-04-20",
    "5,Terminated,2020-01-01,2024-02-10",
  ];
  await load("- --at 2024-05-31", [header, ...rows].join("\n"));
  const listMovements = async () =>
    (await listCommandRows(app, "movements", "joiners", "--population", "employed"))
      .slice(2)
      .map((row) => `${row.entity_id} ${row.changed_at.slice(5, 10)}`)
      .sort();
  expect(await listMovements()).toEqual(["2 02-10", "3 04-15", "4 03-05", "4 04-20", "5 02-10"]);
  // A late snapshot contradicts the dates of 2 and 5.
  await load("- --at 2024-02-29", `${header}\n1,Active,2020-01-01,\n5,Active,2020-01-01,`);
  expect(await listMovements()).toEqual(["2 03-31", "3 04-15", "4 03-05", "4 04-20", "5 05-31"]);
  expect((await run("verify joiners")).code).toBe(0);
});

test("a new manager in the name of a supervisory organization is no transfer", async () => {
  const { load } = createImportWorkspace(app, "workday");
  const header = "id,Supervisory Organization";
  await load("- --at 2024-01-31 --id id", `${header}\n1,Sales (Ada Bell)\n2,Sales (Ada Bell)\n3,Legal (US)`);
  await load(
    "- --at 2024-02-29",
    `${header}\n1,Sales (Bo Cole (Inherited))\n2,Legal (US) (Bo Cole)\n3,Legal (EU)`,
  );
  expect(await formatBridge("workday", "Supervisory Organization")).toEqual([
    "Legal (EU) 0,1,0,1",
    "Legal (US) 1,1,1,1",
    "Sales 2,0,1,1",
  ]);
});
