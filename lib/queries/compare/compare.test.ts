import { beforeAll, expect, test } from "vitest";
import { exportDifferences } from "#components/compare/export.ts";
import { exportPairs, exportValues } from "#components/field/export.ts";
import { commandLine } from "#lib/auth/viewer.ts";
import { formatIsoDate } from "#lib/time.ts";
import { openTestApp } from "#test/app.ts";
import { buildSnapshotBatch, buildStatedValues, createTestCollection } from "#test/collection.ts";
import { createImportWorkspace } from "#test/import-workspace.ts";
import { collectExport, createRandomSeries, listEmployed } from "#test/series.ts";
import { findUnknownFields } from "../fields/find-unknown-fields.ts";
import { getFieldRange } from "../fields/get-field-range.ts";
import { listFieldValues } from "../fields/list-field-values.ts";
import { listValueTransitions } from "../fields/list-value-transitions.ts";
import { findFieldByName } from "../inputs.ts";
import { countMovementsByDay } from "../movements/count-movements-by-day.ts";
import { getDayEnd } from "../periods.ts";
import { openQueryContext } from "../query-context.ts";
import { resolveComparisonDates } from "./comparison-dates.ts";
import { getDifferencesPage } from "./list-differences.ts";

let app;
let series;
beforeAll(async () => {
  app = await openTestApp({ now: () => Date.parse("2024-06-01") });
  series = await createRandomSeries(app);
});

test.each([
  { from: "1969-12-31", to: "2024-06-01" },
  { from: "2024-02-01", to: "2024-04-01" },
  { from: "2024-03-01", to: "2024-03-01" },
])("the page and the export list the differences between the records of %j", async (dates) => {
  const before = new Map(listEmployed(series, dates.from).map(({ id, values }) => [id, values]));
  const expected = listEmployed(series, dates.to).flatMap(({ id, values }) =>
    Object.entries(before.get(id) ?? {}).flatMap(([field, from]) =>
      from === values[field] || field === "pay" ? [] : JSON.stringify([id, field, from, values[field]]),
    ),
  );
  const actual = [];
  let page;
  do {
    page = await getDifferencesPage(series.analystContext, dates, { page: (page?.page ?? 0) + 1 });
    actual.push(
      ...page.differences.map((row) =>
        JSON.stringify([row.entity.id, row.field.name, row.oldValue, row.newValue]),
      ),
    );
  } while (page.page * 50 < page.total);
  expect(actual.toSorted()).toEqual(expected.sort());
  expect(page.total).toBe(expected.length);
  const exported = await collectExport(exportDifferences, series.analystContext, dates);
  expect(exported.map(([id, , field, , from, to]) => JSON.stringify([id, field, from, to]))).toEqual(actual);
});

test("the page and the export ignore a filter on a hidden field", async () => {
  const dates = { from: "2024-02-01", to: "2024-04-01" };
  const { total } = await getDifferencesPage(series.analystContext, dates);
  expect(total).toBeGreaterThan(0);
  expect(await getDifferencesPage(series.analystContext, dates, { field: "pay" })).toMatchObject({ total });
  expect(
    await collectExport(exportDifferences, series.analystContext, { ...dates, field: "pay" }),
  ).toHaveLength(total);
});

test.each([
  [{}, { from: "2024-04-01", to: "2024-06-01" }],
  [
    { from: "2024-05-01", to: "2024-01-01" },
    { from: "2024-01-01", to: "2024-05-01" },
  ],
  [{ from: "1960-01-01" }, { from: "1969-12-31", to: "2024-06-01", historyStart: "1969-12-31" }],
  [
    { from: "1960-01-01", to: "1961-01-01" },
    { from: "1969-12-31", to: "1969-12-31", historyStart: "1969-12-31" },
  ],
])("resolves the dates %j to %j", async (requested, expected) => {
  expect(
    resolveComparisonDates(series.context, requested, await countMovementsByDay(series.context)),
  ).toEqual(expected);
});

test.each(["department", "a/b"])(
  "the value counts and transitions of %s agree with the records",
  async (name) => {
    const { context, changes } = series;
    const field = findFieldByName(context, name);
    const days = ["1950-01-01", ...new Set(series.states.map(({ at }) => formatIsoDate(at)))];
    const distinctValues = new Set(
      days.flatMap((day) => listEmployed(series, day)).map(({ values }) => values[name]),
    );
    const countValue = (value, day) =>
      listEmployed(series, day).filter(({ values }) => values[name] === value).length;
    const listValues = async (input) =>
      (await listFieldValues(context, { field, days, ...input }).fetchPage({ limit: 9 })).rows;
    const rows = (await listValues({})).map(({ value, counts }) => [value, ...counts]);
    expect(rows.toSorted()).toEqual(
      [...distinctValues].map((value) => [value, ...days.map((day) => countValue(value, day))]).sort(),
    );
    expect(rows.map((row) => row.at(-1))).toEqual(rows.map((row) => row.at(-1)).sort((a, b) => b - a));
    expect((await listValues({ sort: { id: days[2], desc: false } })).map(({ counts }) => counts[2])).toEqual(
      rows.map((row) => row[3]).sort((a, b) => a - b),
    );
    expect(
      (await listValues({ sort: { id: "value", desc: true }, text: "E" })).map(({ value }) => value),
    ).toEqual(
      [...distinctValues]
        .filter((value) => /[eé]/.test(value))
        .sort()
        .reverse(),
    );
    const exported = await collectExport(exportValues, context, { field: name });
    expect(exported.map((row) => [row[0], Number(row.at(-1))]).sort()).toEqual(
      rows.map((row) => [row[0], row.at(-1)]).sort(),
    );

    const { rows: transitions, total } = await listValueTransitions(context, field, {}).fetchPage({
      limit: 10,
    });
    expect(total).toBe(transitions.length);
    expect(
      transitions.flatMap((row) => Array(row.changes).fill(`${row.oldValue}→${row.newValue}`)).sort(),
    ).toEqual(
      changes
        .flatMap((change) => (change.field === name && !change.opening ? `${change.from}→${change.to}` : []))
        .sort(),
    );
    expect(await collectExport(exportPairs, context, { field: name })).toEqual(
      transitions.map((row) => [row.oldValue, row.newValue, String(row.changes)]),
    );
  },
);

test("a value that changed back in another spelling is not a difference", async () => {
  const { load } = createImportWorkspace(app, "reverted");
  const header = "id;remote;salary;city";
  await load("- --at 2024-01-01 --id id", `${header}\na;Yes;50000;Zürich\nb;Yes;50000;Bern`);
  await load("- --at 2024-02-01", `${header}\na;No;60000;Basel\nb;No;60000;Basel`);
  await load("- --at 2024-03-01", `${header}\na;true;50,000.00;Zu\u0308rich\nb;false;50,000.50;bern`);
  const context = await openQueryContext(app, commandLine, "reverted");
  const dates = { from: "2024-01-01", to: "2024-03-01" };
  const expected = [
    ["b", "city", "Bern", "bern"],
    ["b", "remote", "Yes", "No"],
    ["b", "salary", "50000", "50000.50"],
  ];
  const { total, differences } = await getDifferencesPage(context, dates);
  expect(total).toBe(expected.length);
  expect(
    differences.map((row) => [row.entity.id, row.field.name, row.oldValue, row.newValue]).sort(),
  ).toEqual(expected);
  expect(await collectExport(exportDifferences, context, dates)).toHaveLength(expected.length);
});

test("a field is unknown before its first observation, which is not a difference", async () => {
  const subject = await createTestCollection(app);
  const statedValues = [["a", "b"].map((id) => buildStatedValues(id, [["team", "2020-01-01", "Sales"]]))];
  const buildRecords = (a, b) => [
    { id: "a", team: "Sales", name: "Ann", ...a },
    { id: "b", team: "Sales", name: "Bo", ...b },
  ];
  await subject.ingest(
    buildSnapshotBatch("2024-01-01", buildRecords(), ["team", "name"], { statedValues }),
    buildSnapshotBatch("2024-02-01", buildRecords({ desk: "A" }), ["team", "name", "desk"]),
    buildSnapshotBatch("2024-03-01", buildRecords({ desk: "B" }, { desk: "C" }), ["team", "name", "desk"]),
  );
  const context = await openQueryContext(app, commandLine, subject.name);
  expect((await getDifferencesPage(context, { from: "2021-01-01", to: "2024-02-01" })).total).toBe(0);
  expect(await collectExport(exportDifferences, context, { from: "2021-01-01", to: "2024-03-01" })).toEqual([
    ["a", "Ann", "desk", "desk", "A", "B", "1", ""],
    ["b", "Bo", "desk", "desk", "", "C", "1", ""],
  ]);

  const [team, name, desk] = context.fields;
  const listUnknown = async (day) => [
    ...(await findUnknownFields(context, context.fields, getDayEnd(day))).keys(),
  ];
  expect(await listUnknown("2024-01-15")).toEqual([desk]);
  expect(await listUnknown("2021-01-01")).toEqual([name, desk]);
  expect((await getFieldRange(context, team, "all")).days[0]).toMatch(/^2020/);
  expect((await getFieldRange(context, desk, "all")).days[0]).toMatch(/^2024/);
});
