/** History filters, computed columns, grouping and numeric statistics, against a generated company. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { commandLine } from "#lib/auth/viewer.ts";
import { formatIsoDate } from "#lib/time.ts";
import { createTempDirectory, openTestApp } from "#test/app.ts";
import { runTestCommand } from "#test/command.ts";
import { createImportWorkspace } from "#test/import-workspace.ts";
import {
  buildHistories,
  generateCompany,
  importCompany,
  isRaise,
  listEmployees,
  parseFte,
} from "#test/people-oracle.ts";
import { getHistogram, summarizeNumbers } from "../fields/summarize-numbers.ts";
import { resolveAsOf } from "../inputs.ts";
import { fetchNumberedPage } from "../listing.ts";
import { openQueryContext } from "../query-context.ts";
import { getMilestones } from "./get-milestones.ts";
import { listEntities } from "./list-entities.ts";
import { listEntityGroups } from "./list-entity-groups.ts";

/** The day of the seventh of eight snapshots. */
const AS_OF = "2023-10-12";

let context;
let snapshots;
let histories;
beforeAll(async () => {
  const app = await openTestApp();
  snapshots = await generateCompany(4);
  histories = buildHistories(snapshots);
  await importCompany(app, "company", snapshots);
  context = await openQueryContext(app, commandLine, "company");
});

const fetchEntities = async (input) =>
  (
    await listEntities(context, { asOf: AS_OF, population: "employed", fields: [], ...input }).fetchPage({
      limit: 500,
    })
  ).rows;
const fetchIds = async (input) => (await fetchEntities(input)).map(({ id }) => id);
const listVersions = (id) =>
  snapshots.flatMap(({ day, rows }) =>
    rows.filter((row) => row.id === id && day <= AS_OF).map((row) => ({ day, row })),
  );
const listChangeDays = (id, column) =>
  listVersions(id).flatMap(({ day, row }, index, versions) =>
    index > 0 && row[column] !== versions[index - 1].row[column] ? day : [],
  );
const hadDepartment = ({ id }, values) => listVersions(id).some(({ row }) => values.includes(row.Department));

test.each([
  [[{ field: "Project", operator: "is_not", values: ["Apollo"] }], (row) => row.Project !== "Apollo"],
  [
    [{ field: "Department", operator: "is_not", values: ["Sales", ""] }],
    (row) => !["Sales", ""].includes(row.Department),
  ],
  [
    [{ field: "Department", operator: "was_ever", values: ["Sales", "Legal"] }],
    (row) => hadDepartment(row, ["Sales", "Legal"]),
  ],
  [
    [{ field: "Title", operator: "changed_during", from: "2023-04-15", to: "2023-07-14" }],
    ({ id }) => listChangeDays(id, "Title").some((day) => day >= "2023-04-15" && day <= "2023-07-14"),
  ],
  [
    [{ field: "Salary", operator: "unchanged_since", from: "2023-05-30" }],
    ({ id }) =>
      [listVersions(id)[0].day, ...listChangeDays(id, "Salary")].every((day) => day <= "2023-05-30"),
  ],
  [
    [{ field: "Salary", operator: "between", min: 50_000, max: 65_000, unit: "USD" }],
    ({ Salary }) =>
      Salary.endsWith("USD") && Number.parseFloat(Salary) >= 50_000 && Number.parseFloat(Salary) <= 65_000,
  ],
  [
    [{ field: "Hire Date", operator: "date_between", from: "2023-03-01" }],
    (row) => row["Hire Date"] >= "2023-03-01",
  ],
  [
    [
      { field: "Department", operator: "was_ever", values: ["Sales"] },
      { field: "Department", operator: "is_not", values: ["Sales"] },
      { field: "Salary", operator: "between", min: 45_000 },
    ],
    (row) =>
      hadDepartment(row, ["Sales"]) && row.Department !== "Sales" && Number.parseFloat(row.Salary) >= 45_000,
  ],
])("filters by %j", async (conditions, predicate) => {
  const employees = listEmployees(histories, AS_OF);
  const expected = employees.filter(predicate).map(({ id }) => id);
  expect([expected.length > 0, expected.length < employees.length]).toEqual([true, true]);
  expect(await fetchIds({ conditions })).toEqual(expected.sort());
  const listing = listEntities(context, { asOf: AS_OF, population: "employed", conditions });
  expect(await fetchNumberedPage(listing, 1, 1)).toMatchObject({ total: expected.length });
});

test("lists only leavers, and counts groups with totals", async () => {
  const employees = listEmployees(histories, AS_OF);
  const leavers = [...histories.keys()].filter(
    (id) => listVersions(id).length > 0 && !employees.some((row) => row.id === id),
  );
  expect(await fetchIds({ population: "all", leaversOnly: true })).toEqual(leavers);

  const project = context.fields.find(({ name }) => name === "Project");
  const { rows } = await listEntityGroups(
    context,
    { asOf: AS_OF, population: "employed" },
    project,
  ).fetchPage({ limit: 9 });
  const sumFte = (people) => expect.closeTo(people.reduce((sum, row) => sum + parseFte(row), 0));
  expect(rows).toEqual(
    [...Map.groupBy(employees, (row) => row.Project)]
      .map(([value, people]) => ({
        value,
        count: people.length,
        fte: sumFte(people),
        totalCount: employees.length,
        totalFte: sumFte(employees),
      }))
      .sort((a, b) => b.count - a.count || a.value.localeCompare(b.value)),
  );
});

test("computes tenure, time in title and the last raise, and sorts by them", async () => {
  const entities = await fetchEntities({ sort: { by: "tenure", desc: true } });
  const milestones = await getMilestones(
    context,
    entities.map(({ key }) => key),
    resolveAsOf(context, AS_OF),
  );
  for (const { key, id } of entities) {
    const allStates = histories.get(id).filter(({ day }) => day <= AS_OF);
    const firstIndex = allStates.findLastIndex(({ isEmployed }) => !isEmployed) + 1;
    const states = allStates.slice(firstIndex);
    const findLastChange = (isChange) =>
      states.findLast(({ row }, index) => index > 0 && isChange(states[index - 1].row, row))?.day;
    const { tenure, timeInTitle, lastRaise } = milestones.get(key);
    expect(
      [tenure.from, timeInTitle.from, lastRaise].map((time) => time && formatIsoDate(time)),
      id,
    ).toEqual([
      firstIndex > 0 ? states[0].day : [states[0].day, states.at(-1).row["Hire Date"]].sort()[0],
      findLastChange((before, after) => before.Title !== after.Title) ?? states[0].day,
      findLastChange(isRaise) ?? null,
    ]);
  }
  const starts = entities.map(({ key }) => milestones.get(key).tenure.from);
  expect(starts).toEqual(starts.toSorted((a, b) => a - b));
});

test.each([
  ["2024-06-01", "2024-06-01"],
  ["2030-01-01", undefined],
])("on %s, tenure ends on that day unless the series of snapshots has ended", async (today, expectedEnd) => {
  const laterContext = { ...context, now: Date.parse(today) };
  const [{ key }] = await fetchEntities({ asOf: null });
  const { tenure, isOngoing } = (await getMilestones(laterContext, [key], Date.parse(today))).get(key);
  expect([formatIsoDate(tenure.to), isOngoing]).toEqual([expectedEnd ?? snapshots.at(-1).day, true]);
});

test("computes quartiles per currency, pay period and group, and a histogram that holds every value", async () => {
  const scope = {
    field: context.roles.pay,
    groupField: context.fields.find(({ name }) => name === "Project"),
  };
  const days = [snapshots[2].day, AS_OF];
  const summaries = await summarizeNumbers(context, scope, days, { byGroup: true });
  const listAmounts = ({ day, unit: [currency, , period], group }) =>
    listEmployees(histories, day)
      .filter(
        (row) =>
          row.Salary.endsWith(currency) &&
          row["Pay Period"] === period &&
          (group ?? row.Project) === row.Project,
      )
      .map((row) => Number.parseFloat(row.Salary))
      .sort((a, b) => a - b);
  for (const summary of summaries) {
    const amounts = listAmounts(summary);
    const getQuantile = (level) => {
      const position = level * (amounts.length - 1);
      return (
        amounts[Math.floor(position)] +
        (position % 1) * (amounts[Math.ceil(position)] - amounts[Math.floor(position)])
      );
    };
    const { count, min, lowerQuartile, median, upperQuartile, max } = summary;
    expect([count, min, lowerQuartile, median, upperQuartile, max]).toEqual([
      amounts.length,
      ...[0, 0.25, 0.5, 0.75, 1].map(getQuantile),
    ]);
  }
  const totals = summaries.filter(({ day, group }) => day === AS_OF && group === undefined);
  expect(totals.reduce((sum, { count }) => sum + count, 0)).toBe(listEmployees(histories, AS_OF).length);
  const bins = await getHistogram(context, scope, totals[0]);
  expect(bins.map(({ count }) => count)).toEqual(
    bins.map(
      ({ from, to }) => listAmounts(totals[0]).filter((amount) => amount >= from && amount < to).length,
    ),
  );
  expect(bins.reduce((sum, { count }) => sum + count, 0)).toBe(totals[0].count);
});

test("parses amounts in any spelling, and keeps their currencies apart", async () => {
  const app = await openTestApp();
  const file = join(createTempDirectory(), "2024-01-01.csv");
  writeFileSync(file, 'id,Salary\n1,"$1,200.50"\n2,$300\n3,"1.234,56 €"\n4,7 USD\n5,TBD\n6,');
  await runTestCommand(app, ["import", file, "--source", "spellings", "--id", "id"]);
  const spellings = await openQueryContext(app, commandLine, "spellings");
  const summaries = await summarizeNumbers(spellings, { field: spellings.roles.pay }, ["2024-01-01"]);
  expect(summaries.map(({ unit, min, max }) => [unit[0], min, max])).toEqual([
    ["$", 300, 1200.5],
    ["USD", 7, 7],
    ["€", 1234.56, 1234.56],
  ]);
});

test.each([
  ["Currency", "USD", "JPY"],
  ["Pay Period", "Year", "Hour"],
])("gives no pay statistics to a viewer who may not read %s", async (column, firstUnit, secondUnit) => {
  const app = await openTestApp();
  const file = join(createTempDirectory(), "2024-01-01.csv");
  writeFileSync(file, `id,Salary,${column}\n1,50000,${firstUnit}\n2,40,${secondUnit}`);
  await runTestCommand(app, ["import", file, "--source", "units", "--id", "id"]);
  await runTestCommand(app, ["field", "set", "units", "Salary", "--policy", "tracked"]);
  const listMedians = async (policy) => {
    await runTestCommand(app, ["field", "set", "units", column, "--policy", policy]);
    const analyst = { name: "analyst@example.com", role: "analyst", sources: "all", restricted: false };
    const units = await openQueryContext(app, analyst, "units");
    const summaries = await summarizeNumbers(units, { field: units.roles.pay }, ["2024-01-01"]);
    return summaries.map(({ median }) => median);
  };
  expect(await listMedians("restricted")).toEqual([]);
  expect(await listMedians("tracked")).toEqual([40, 50_000]);
});

test("the histogram of integers has no fractional bins", async () => {
  const app = await openTestApp();
  const file = join(createTempDirectory(), "2024-01-01.csv");
  writeFileSync(file, "id,Rating,Score\n1,1,1\n2,2,1.5\n3,2,2\n4,4,3");
  await runTestCommand(app, ["import", file, "--source", "ratings", "--id", "id"]);
  const ratings = await openQueryContext(app, commandLine, "ratings");
  const listBins = async (fieldName) => {
    const scope = { field: ratings.fields.find(({ name }) => name === fieldName) };
    const [summary] = await summarizeNumbers(ratings, scope, ["2024-01-01"]);
    return getHistogram(ratings, scope, summary);
  };
  expect((await listBins("Rating")).map(({ count }) => count)).toEqual([1, 2, 0, 1]);
  expect((await listBins("Score"))[0].to).toBeCloseTo(1.1);
});

test("between a hire date and its snapshot, the directory lists the people that the bridge and the statistics count", async () => {
  const app = await openTestApp();
  const { load } = createImportWorkspace(app, "hires");
  const header = "id,Hire date,Shift,Salary,Bonus\n1,2020-01-01,Day,100,5";
  await load("- --at 2024-01-01 --id id", header);
  await load("- --at 2024-03-01", `${header}\n2,2024-02-01,Night,200,7`);
  const hires = await openQueryContext(app, commandLine, "hires");
  const listRows = async (asOf, input) =>
    (await listEntities(hires, { asOf, population: "all", ...input }).fetchPage({ limit: 9 })).rows.map(
      toLine,
    );
  const toLine = ({ id, values }) => `${id} ${values}`;
  const fields = ["Shift", "Salary"];
  expect(await listRows("2024-01-31", { fields })).toEqual(["1 Day,100"]);
  for (const filter of [
    { filters: [{ field: "Shift", value: "Night" }] },
    { conditions: [{ field: "Salary", operator: "between", min: 150 }] },
  ])
    expect(await listRows("2024-02-10", { fields, ...filter })).toEqual(["2 Night,200"]);
  for (const field of hires.fields.filter(({ name }) => name === "Salary" || name === "Bonus"))
    expect(await summarizeNumbers(hires, { field }, ["2024-01-31", "2024-02-10"])).toMatchObject([
      { count: 1 },
      { count: 2 },
    ]);
});

test("`was_ever` empty matches every entity that had no value at some time since the field was observed", async () => {
  const app = await openTestApp();
  const { load } = createImportWorkspace(app, "empties");
  await load("- --at 2024-01-01 --id id", "id,Name\nalways,A\nnever,B\nfilled,C\nremoved,D\nother,E");
  const header = "id,Name,Desk\nalways,A,X\nnever,B,\nother,E,Y";
  await load("- --at 2024-02-01", `${header}\nfilled,C,\nremoved,D,X`);
  await load("- --at 2024-03-01", `${header}\nfilled,C,X\nremoved,D,\nhired,F,X`);
  const empties = await openQueryContext(app, commandLine, "empties");
  const listIds = async (values) => {
    const conditions = [{ field: "Desk", operator: "was_ever", values }];
    return (await listEntities(empties, { conditions }).fetchPage({ limit: 9 })).rows.map(({ id }) => id);
  };
  expect(await listIds([""])).toEqual(["filled", "never", "removed"]);
  expect(await listIds(["", "Y"])).toEqual(["filled", "never", "other", "removed"]);
});

test("statistics skip a value that overflows a number", async () => {
  const app = await openTestApp();
  await createImportWorkspace(app, "overflow").load(
    "- --at 2024-01-01 --id id",
    "id,Score\n1,1\n2,3\n3,12E345",
  );
  const overflow = await openQueryContext(app, commandLine, "overflow");
  expect(await summarizeNumbers(overflow, { field: overflow.fields[0] }, ["2024-01-01"])).toMatchObject([
    { count: 2, max: 3 },
  ]);
});

test("leavers include those who had left before the first snapshot, but no future hire", async () => {
  const app = await openTestApp();
  const rows = [
    "stays,2020-01-01,",
    "left,2020-01-01,2023-05-01",
    "leaves,2020-01-01,2024-06-01",
    "joins,2024-03-01,1900-01-01",
  ];
  await createImportWorkspace(app, "leavers").load(
    "- --at 2024-01-01 --id id",
    ["id,Hire date,Termination date", ...rows].join("\n"),
  );
  const leavers = await openQueryContext(app, commandLine, "leavers");
  const filter = { asOf: "2024-02-01", population: "all", leaversOnly: true };
  expect((await listEntities(leavers, filter).fetchPage({ limit: 9 })).rows).toMatchObject([{ id: "left" }]);
});
