import { expect, test } from "vitest";
import { buildEntityFilter, loadDirectoryParams } from "#components/directory/query.ts";
import { dropHiddenFilters, loadEventParams } from "#components/events/params.ts";
import { buildPeoplePath } from "#components/field/statistics.ts";
import { commandLine } from "#lib/auth/viewer.ts";
import { listEntities } from "#lib/queries/entities/list-entities.ts";
import { resolveGroupField } from "#lib/queries/events/group-mapping.ts";
import { listEvents } from "#lib/queries/events/list-events.ts";
import { summarizeNumbers } from "#lib/queries/fields/summarize-numbers.ts";
import { getHeadcountBridge } from "#lib/queries/headcount/get-headcount-bridge.ts";
import { openQueryContext } from "#lib/queries/query-context.ts";
import { searchEntities } from "#lib/queries/search/search-entities.ts";
import { openTestApp } from "#test/app.ts";
import { listCommandRows, runCheckedCommand } from "#test/command.ts";
import { createImportWorkspace } from "#test/import-workspace.ts";
import { listRows, signOffNextReview, startNextReview } from "#test/reviews.ts";
import { resolveRoleIds } from "./field-roles.ts";

const app = await openTestApp();
const analyst = { ...commandLine, role: "analyst", restricted: false };

/** February renames every column and has the manager's id, a flag and yearly pay. March has January's header again. */
const SNAPSHOTS = [
  `id,First Name,Last Name,Dept,Manager,Status,Salary
1,Ada,Okafor,Board,,Active,9000
2,Bo,Bell,Sales,Ada Okafor,Active,4000
3,Cy,Cole,Sales,Ada Okafor,Active,4000
4,Di,Dunn,Sales,Ada Okafor,Active,4000
6,Flo,Fox,Sales,Ada Okafor,T,4000`,
  `id,Given Name,Surname,Department,Supervisor ID,Terminated,Annual Salary
1,Ada,Okafor,Board,,N,108000
2,Bo,Bell,Legal,1,N,48000
3,Cy,Cole,Sales,1,Y,48000
4,Di,Dunn,,,N,48000
5,Ed,Egan,Sales,2,N,36000
6,Flo,Fox,Sales,1,Y,48000`,
  `id,First Name,Last Name,Dept,Manager,Status,Salary
1,Ada,Okafor,Board,,Active,9000
2,Bo,Bell,Sales,Ada Okafor,Active,4000
3,Cy,Cole,Sales,Ada Okafor,Active,4000
4,Di,Dunn,,,Active,4000
5,Ed,Egan,Sales,Bo Bell,Active,3000`,
];

async function loadSnapshots(name, indexes) {
  const { load, run } = createImportWorkspace(app, name);
  for (const index of indexes)
    expect((await load(`- --at 2024-0${index + 1}-15 --id id`, SNAPSHOTS[index])).code).toBe(0);
  return run;
}

async function formatEvents(viewer, name) {
  const context = await openQueryContext(app, viewer, name);
  const batches = await Array.fromAsync(
    listEvents(context, { from: "2024-02-01", to: "2024-12-31" }).stream(),
  );
  return batches
    .flat()
    .map(({ time, entity, kinds }) => `${new Date(time.at).getUTCMonth() + 1} ${entity.name} ${kinds}`)
    .sort();
}

test.each([[[0, 1, 2]], [[2, 0, 1]]])(
  "follows renamed role columns in the import order %j",
  async (order) => {
    const name = `staff${order.join("")}`;
    const run = await loadSnapshots(name, order);
    expect(await formatEvents(commandLine, name)).toEqual([
      "2 Bo Bell transfer",
      "2 Cy Cole termination",
      "2 Di Dunn transfer,manager_change",
      "2 Ed Egan hire",
      "3 Bo Bell transfer",
      "3 Cy Cole rehire",
    ]);
    const org = await listCommandRows(app, "org", name, "--as-of", "2024-02-20");
    expect(
      org
        .map((row) => `${row.entity_id}>${row.manager_id}`)
        .sort()
        .join(),
    ).toBe("1>null,2>1,4>null,5>2");
    const range = ["--from", "2024-01-31", "--to", "2024-02-29"];
    expect(await listCommandRows(app, "headcount", name, ...range, "--by", "Department")).toContainEqual(
      expect.objectContaining({ group: "Sales", opening: 3, hires: 1, transfers_out: 2, closing: 1 }),
    );
    expect((await run(`verify ${name}`)).code).toBe(0);
  },
);

test("a row scope follows a renamed column, and a role is hidden if one of its columns is", async () => {
  const run = await loadSnapshots("scoped", [0, 1]);
  const scopes = [{ collection: "scoped", field: "Dept", value: "Sales" }];
  expect(await formatEvents({ ...analyst, scopes }, "scoped")).toEqual([
    "2 Cy Cole termination",
    "2 Ed Egan hire",
  ]);

  await run("field set scoped Dept --policy restricted");
  const context = await openQueryContext(app, analyst, "scoped");
  expect(context.roles.department).toBeUndefined();
  expect((await formatEvents(analyst, "scoped")).join()).not.toContain("transfer");
});

test("a review compares pay across a renamed column, and a status classifies a dated termination", async () => {
  const { load } = createImportWorkspace(app, "payroll");
  await load(
    "- --at 2024-01-15 --id id",
    "id,Salary,Status,End Date\n1,100,Active,\n2,100,Active,\n3,100,Active,",
  );
  await load(
    "- --at 2024-02-15",
    "id,Base Pay,Status,End Date\n1,100,Retired,2024-02-05\n2,120,Active,\n3,100,Active,\n4,90,Active,",
  );
  const dates = { from: "2024-02-01", to: "2024-02-29" };
  await startNextReview(app, "payroll", dates);
  const payRows = (await listRows(app, "payroll")).filter(
    ({ field, entity }) => field?.name === "Base Pay" && entity.id !== "1",
  );
  expect(payRows.map((row) => `${row.entity.id} ${row.oldValue}→${row.newValue} ${row.percent}`)).toEqual([
    "2 100→120 20",
    "4 →90 null",
  ]);
  const { total } = await getHeadcountBridge(await openQueryContext(app, commandLine, "payroll"), { dates });
  expect(total).toMatchObject({ terminations: 1, voluntary: 1 });
});

async function loadFiles(name, ...files) {
  const { load, run } = createImportWorkspace(app, name);
  for (const [index, file] of files.entries())
    expect((await load(`- --at 2024-0${index + 1}-15 --id id`, file)).code).toBe(0);
  return run;
}

const listIds = async (context, filter = {}) =>
  (await listEntities(context, filter).fetchPage({ limit: 50 })).rows.map(({ id }) => id).join();

test("a row scope or a group keeps to its column if a file has that beside its successor", async () => {
  await loadFiles(
    "overlap",
    "id,Office\n1,Rome\n2,Ostia",
    "id,Location\n1,Rome\n2,Rome",
    "id,Office,Location\n1,Rome,Rome\n2,Ostia,Rome",
  );
  const scopes = [{ collection: "overlap", field: "Office", value: "Rome" }];
  const context = await openQueryContext(app, { ...analyst, scopes }, "overlap");
  expect(await listIds(context)).toBe("1");
  expect(resolveGroupField(context, "Office").name).toBe("Office");
});

test("a department continues a team, but a row scope on the team does not follow it", async () => {
  await loadFiles("teams", "id,Team\n1,Sales\n2,IT", "id,Department\n1,Sales\n2,Sales");
  expect(await formatEvents(commandLine, "teams")).toEqual(["2 2 transfer"]);
  const scopes = [{ collection: "teams", field: "Team", value: "Sales" }];
  expect(await listIds(await openQueryContext(app, { ...analyst, scopes }, "teams"))).toBe("1");
});

test("a rename reveals no restricted value, and keeps filters, links and terminations", async () => {
  const run = await loadFiles(
    "renamed",
    "id,Email,Dept,Status,Salary\n1,secret@example.org,Field  Sales,Active,111\n2,,IT,Terminated,100",
    "id,Work Email,Department,Employment Status,Base Pay\n1,ada@example.com,Field Sales,Full-time,120\n2,,IT,Full-time,100",
  );
  const context = await openQueryContext(app, commandLine, "renamed");
  expect(await listIds(context, { population: "employed" })).toBe("1");
  expect(
    await listIds(context, { asOf: "2024-01-20", filters: [{ field: "Department", value: "Field Sales" }] }),
  ).toBe("1");
  const eventParams = loadEventParams("by=Dept&group=IT");
  expect(dropHiddenFilters(context, eventParams)).toEqual(eventParams);

  const payContext = await openQueryContext(app, commandLine, "renamed");
  const scope = { field: payContext.roles.pay };
  payContext.audit.begin({ action: "read" });
  const [summary] = await summarizeNumbers(payContext, scope, ["2024-01-20"]);
  const { search } = new URL(buildPeoplePath(payContext, scope, summary), "http://localhost");
  expect(await listCommandRows(app, "audit", "--source", "renamed", "--field", "Salary")).toHaveLength(1);
  expect([
    summary.count,
    await listIds(context, buildEntityFilter(context, loadDirectoryParams(search))),
  ]).toEqual([1, "1"]);

  await signOffNextReview(app, "renamed", { from: "2024-02-01", to: "2024-02-29" });
  const listOldValues = async (viewer) =>
    (await listRows(app, "renamed", { viewer })).map((row) => row.oldValue);
  await run("field set renamed Email --policy restricted");
  await runCheckedCommand(app, ["field", "set", "renamed", "Base Pay", "--policy", "tracked"]);
  expect((await searchEntities(await openQueryContext(app, analyst, "renamed"), "secret")).total).toBe(0);
  expect(await listOldValues(analyst)).not.toContain("111");
  expect(await listOldValues(commandLine)).toContain("111");
  expect((await run("field set renamed Salary --policy blocked --purge")).code).toBe(0);
  expect(await listOldValues(commandLine)).not.toContain("111");
});

test.each([
  ["department", ["Department,Division", "Division"], "Department"],
  ["department", ["Division", "Department,Division"], "Department"],
  ["department", ["Department,Division", "Org Unit,Division"], "Org Unit"],
  ["status", ["Status", "Status,Worker Status", "Worker Status"], "Worker Status"],
  ["status", ["Name,Status", "Name,Current Work Status"], "Current Work Status"],
  ["status", ["Status,Name", "Name,Review Status"], "Status"],
  ["status", ["Name,Status", "Name,Review Status"], "Status"],
  ["department", ["Department", "Previous Department"], "Department"],
  ["department", ["Department", "Division"], "Department"],
  ["department", ["Department", "Department Code"], "Department"],
  ["department", ["Sector", "GICS Sector"], "GICS Sector"],
  ["location", ["City", "State"], "City"],
  ["level", ["Level", "Grade"], "Level"],
  ["manager", ["Manager Name,Manager ID"], "Manager ID"],
  ["manager", ["Manager Name", "Manager Name,Manager ID"], "Manager Name"],
  ["manager", ["Manager Name,Manager ID", "Manager Name"], "Manager Name"],
])("gives the role %s in the headers %j to %s", (role, headers, expected) => {
  const names = [...new Set(headers.join().split(","))];
  const fields = names.map((name, index) => ({ id: index + 1, name, policy: "tracked" }));
  const imports = headers.map((header, at) => {
    const ids = header.split(",").map((name) => names.indexOf(name) + 1);
    return {
      layout: { header: ids.map((id) => [id, ""]) },
      fieldIds: new Set(ids),
      snapshot: { at, commit: 1 },
    };
  });
  expect(names[resolveRoleIds(fields, { isStaff: true }, imports).single[role] - 1]).toBe(expected);
});

test("erasure and data quality follow renamed name and manager columns", async () => {
  const { load, run, changes } = createImportWorkspace(app, "erased");
  await load(
    "- --at 2024-01-15 --id id",
    "id,First Name,Last Name,Jefe\n1,Ada,Okafor,NO_MANAGER\n2,Bo,Bell,Ada Okafor\n3,Cy,Cole,Bo Bell",
  );
  await load(
    "- --at 2024-02-15",
    "id,Given Name,Surname,Manager\n1,Ada,Okafor,NO_MANAGER\n3,Cy,Cole,Ada Okafor",
  );
  expect(await listCommandRows(app, "quality", "erased")).toEqual([]);
  expect((await run("erase erased 2 --yes")).code).toBe(0);
  expect((await changes()).join()).not.toContain("Bell");
});
