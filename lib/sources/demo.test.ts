import { expect, test } from "vitest";
import { commandLine } from "#lib/auth/viewer.ts";
import { getDiscrepancies } from "#lib/queries/links/get-discrepancies.ts";
import { openLinks } from "#lib/queries/links/open-links.ts";
import { listReadableCollections, openQueryContext } from "#lib/queries/query-context.ts";
import { openTestApp } from "#test/app.ts";
import { listCommandRows, runTestCommand } from "#test/command.ts";
import { listDemoEmployees } from "#test/demo.ts";

const DATED_FIELDS = [
  "jobTitle",
  "department",
  "division",
  "location",
  "reportsTo",
  "employmentHistoryStatus",
  "payRate",
];

test("the demo loads the generated data, and each sync adds changes", { timeout: 120_000 }, async () => {
  const loadedAt = Date.parse("2025-03-12T09:00Z");
  let now = loadedAt;
  const app = await openTestApp({ now: () => now });
  expect((await runTestCommand(app, ["demo"])).code).toBe(0);

  const getDatedValues = (fields) => DATED_FIELDS.map((name) => fields[name]);
  for (const day of ["2025-03-12", "2022-06-01"]) {
    const roster = await listCommandRows(app, "roster", "demo", "--as-of", day);
    const employed = listDemoEmployees({ loadedAt, day }).filter(({ fields }) => fields.jobTitle);
    expect(
      Object.fromEntries(
        roster
          .filter(({ fields }) => fields.jobTitle)
          .map((row) => [row.entity_id, getDatedValues(row.fields)]),
      ),
    ).toEqual(Object.fromEntries(employed.map(({ id, fields }) => [id, getDatedValues(fields)])));
    expect(employed.length).toBeGreaterThan(1000);
  }
  const history = await listCommandRows(app, "history", "demo");
  expect(history.filter((row) => DATED_FIELDS.includes(row.field_name) && row.time === "observed")).toEqual(
    [],
  );
  const countChanges = (predicate) => history.filter(predicate).length;
  expect(
    countChanges((row) => row.new_value === "Customer Experience" && row.kind === "changed"),
  ).toBeGreaterThan(150);
  expect(countChanges((row) => row.old_value === "Terminated")).toBeGreaterThan(10);
  expect(countChanges((row) => row.kind === "removed" && row.time === "observed")).toBeGreaterThan(50);
  expect(history.map((row) => row.field_name)).not.toContain("ssn");

  const [link] = await openLinks(app, await openQueryContext(app, commandLine, "demo"));
  const { counts } = await getDiscrepancies(link);
  for (const kind of ["ended", "different", "missing", "missing_in_other"]) {
    expect(counts[kind], kind).toBeGreaterThan(0);
    expect(counts[kind], kind).toBeLessThan(40);
  }
  const scopes = [{ collection: "demo", field: "location", value: "London" }];
  const scoped = { name: "ana", role: "analyst", sources: "all", restricted: false, scopes };
  expect(listReadableCollections(app, scoped).map(({ name }) => name)).toEqual(["demo"]);

  expect((await runTestCommand(app, ["demo"])).stderr).toContain("loaded already");
  for (const _ of [1, 2]) {
    now += 60_000;
    expect((await runTestCommand(app, ["sync", "demo"])).stderr).toMatch(/stated values, 2 joined.* changed/);
  }
});
