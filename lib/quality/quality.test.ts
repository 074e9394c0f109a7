import { describe, expect, test } from "vitest";
import { getUser, toViewer } from "#lib/auth/users.ts";
import { commandLine } from "#lib/auth/viewer.ts";
import { openQueryContext } from "#lib/queries/query-context.ts";
import { openTestApp } from "#test/app.ts";
import { listCommandRows } from "#test/command.ts";
import { createImportWorkspace } from "#test/import-workspace.ts";
import { pairSpellings } from "./checks/spellings.ts";
import { setFindingsDismissed } from "./dismiss-findings.ts";
import { listDismissals } from "./dismissals.ts";
import { countFindings, listFindings, resolveFindings } from "./list-findings.ts";

const app = await openTestApp();

/** Imports four monthly files of 20 employees. `edits` maps an id to a function of the month that returns other values. */
async function importCompany(name, edits) {
  const buildRecord = (id, month) => ({
    id,
    Name: `Person ${String.fromCharCode(64 + id)}`,
    Email: `p${id}@example.com`,
    Title: "Analyst",
    Department: id % 2 ? "Engineering" : "Sales",
    Manager: id > 1 ? 1 : "",
    Status: "Active",
    "Hire Date": "2020-02-29",
    "Termination Date": "",
    "Birth Date": `${1970 + id}-01-01`,
    Location: "Oslo",
    Salary: 100,
    "Change Reason": month % 2 ? "Merit" : "Promotion",
    "Leave Type": "",
    ...edits[id]?.(month),
  });
  const files = [1, 2, 3, 4].map((month) => {
    const records = Array.from({ length: 20 }, (_, index) => buildRecord(index + 1, month));
    const rows = [Object.keys(records[0]), ...records.map(Object.values)];
    return [`2024-0${month}-01.csv`, rows.join("\n")];
  });
  const workspace = createImportWorkspace(app, name, Object.fromEntries(files));
  expect(await workspace.load(". --id id")).toMatchObject({ code: 0 });
  return workspace;
}

async function listSummaries(viewer, name = "faulty") {
  const context = await openQueryContext(app, viewer, name);
  return (await resolveFindings(context, await listFindings(app, context))).map(
    ({ check, namedEntities, evidence }) =>
      `${check} ${namedEntities.map(({ id }) => id).join() || evidence[0].field.name}`,
  );
}

test("a company with a rehire, namesakes, a secondment, leaves and placeholder dates has no findings", async () => {
  await importCompany("clean", {
    1: () => ({ Manager: 1 }),
    2: (month) =>
      month > 1
        ? {
            "Termination Date": "2024-01-15",
            ...(month === 2 ? { Status: "Terminated" } : { "Hire Date": "2024-02-20" }),
          }
        : {},
    3: () => ({ Name: "Person D", Title: "Engineer" }),
    5: (month) => ({ Location: month === 2 ? "Rome" : "Oslo" }),
    6: (month) => ({ Status: month % 2 ? "Active" : "On Leave" }),
    7: () => ({ "Termination Date": "9999-12-31", Department: "Sales UK" }),
    8: () => ({ Department: "Sales US", Manager: "" }),
    9: () => ({ Manager: 8 }),
    10: () => ({ Status: "Terminated", Manager: "Nobody", Department: "sales" }),
    11: () => ({ Name: "Ann Lee", Email: "N/A", "Birth Date": "1900-01-01" }),
    12: () => ({ Name: "Ann Lee", Email: "n/a", "Birth Date": "1900-01-01", Title: "Cook" }),
    13: () => ({ Name: "Bo Kim", Email: "noemail@example.com" }),
    14: () => ({ Name: "Cy Kim", Email: "noemail@example.com" }),
    15: (month) => ({ "Leave Type": month % 2 ? "Sick" : "" }),
  });
  expect(await listSummaries(commandLine, "clean")).toEqual([]);
});

test("finds an invalid date that a later import adds to a date field without a role", async () => {
  const { load, run } = createImportWorkspace(app, "visas");
  const buildFile = (date) => `id,Expiry\n1,2030-01-31\n2,2031-05-01\n3,2032-02-29\n4,${date}`;
  await load("- --at 2024-01-01 --id id", buildFile("2030-04-30"));
  await run("field set visas Expiry --type date");
  expect(await listSummaries(commandLine, "visas")).toEqual([]);
  await load("- --at 2024-02-01", buildFile("2030-04-31"));
  expect(await listSummaries(commandLine, "visas")).toEqual(["date 4"]);
});

test.each([
  ["joiners", "##########", "##########...", "77% (10 of 13), down from 100%"],
  [
    "leavers",
    "########################........",
    "                    ####........",
    "33% (4 of 12), down from 75%",
  ],
])("finds a fill rate that falls without a removed value: %s", async (name, before, after, expected) => {
  const { load } = createImportWorkspace(app, name);
  // Each character is a record: with a value, without one, or absent.
  const buildFile = (records) =>
    [
      "id,Team,Desk",
      ...[...records].flatMap((mark, id) => (mark === " " ? [] : `e${id},A,${mark === "#" ? "North" : ""}`)),
    ].join("\n");
  await load("- --at 2024-01-01 --id id", buildFile(before));
  await load("- --at 2024-02-01 --accept", buildFile(after));
  expect(await listCommandRows(app, "quality", name)).toMatchObject([
    { problem: expect.stringContaining(expected), values: "Desk" },
  ]);
});

describe("a company with one fault of each kind", async () => {
  const emptyLocation = (month) => (month === 4 ? { Location: "" } : {});
  const { run, load } = await importCompany("faulty", {
    2: (month) => (month > 2 ? { Status: "Terminated" } : {}),
    3: () => ({ Manager: 2 }),
    4: () => ({ Manager: "Nobody" }),
    5: (month) => (month > 1 ? { Manager: "" } : {}),
    6: () => ({ Manager: 7 }),
    7: () => ({ Manager: 8 }),
    8: () => ({ Manager: 6 }),
    9: () => ({ Manager: 9 }),
    10: () => ({ Name: "K Person", Email: "P11@example.com" }),
    12: () => ({ Name: "Person M", Title: "Lead", "Birth Date": "1983-01-01" }),
    14: () => ({ "Termination Date": "2019-12-31", Status: "Terminated" }),
    15: (month) => ({ "Hire Date": "2023-02-29", ...emptyLocation(month) }),
    16: (month) => ({ "Birth Date": "2015-01-01", ...emptyLocation(month) }),
    17: (month) => ({ Salary: 100 + (month % 2), ...emptyLocation(month) }),
    18: (month) => ({ Title: month % 2 ? "Analyst" : "", ...emptyLocation(month) }),
    19: (month) => ({ Department: "Enginering", ...emptyLocation(month) }),
  });
  const analyst = { name: "ana@example.com", role: "analyst", sources: "all", restricted: false };
  const findFinding = async (check, viewer = commandLine) =>
    (await listFindings(app, await openQueryContext(app, viewer, "faulty"), [check]))[0];
  const setDismissed = (viewer, { check, id }, isDismissed = true) =>
    setFindingsDismissed(app, viewer, { collection: "faulty", check, ids: [id], isDismissed });
  const countCheck = async (check, viewer = commandLine) =>
    (await countFindings(app, await openQueryContext(app, viewer, "faulty"))).get(check);

  test("lists each fault with its people and values", async () => {
    const rows = await listCommandRows(app, "quality", "faulty");
    expect(
      rows.map((row) => [row.check, row.entity_id, row.other_entity_ids, row.problem, row.values].join("|")),
    ).toEqual([
      "manager|3|2|Their manager is not employed|Manager: 2",
      "manager|4||Their manager matches no record|Manager: Nobody",
      "manager|5||They have no manager|Manager: (empty)",
      "cycle|6|7, 8|Their reporting line leads back to them|Manager: 7",
      "cycle|9||They are their own manager|Manager: 9",
      "duplicate|10|11|Another record has the same name and email|Email: p11@example.com",
      "duplicate|12|13|Another record has the same name and birth date|Birth Date: 1983-01-01",
      "date|14||The termination date is before the hire date|Hire Date: 2020-02-29; Termination Date: 2019-12-31",
      "date|15||This is not a calendar date|Hire Date: 2023-02-29",
      "date|16||They were under 14 on their hire date|Birth Date: 2015-01-01; Hire Date: 2020-02-29",
      "flip|17||Changed 3 times between two values within a year|Salary: 100; Salary: 101",
      "flip|18||Changed 3 times between two values within a year|Title: (empty); Title: Analyst",
      "spelling|||Two similar spellings, with headcounts of 1 and 9|Department: Enginering; Department: Engineering",
      "fill-rate|||Filled for 72% (13 of 18), down from 100% in 30 days|Location",
    ]);
  });

  test("hides the findings that depend on a restricted field or on people outside a row scope", async () => {
    const visible = await listSummaries(analyst);
    expect((await listSummaries(commandLine)).filter((row) => !visible.includes(row))).toEqual([
      "duplicate 12,13",
      "date 16",
      "flip 17",
    ]);
    expect([await countCheck("flip"), await countCheck("flip", analyst)]).toMatchObject([
      { open: 2 },
      { open: 1 },
    ]);
    await expect(setDismissed(analyst, await findFinding("flip"))).rejects.toMatchObject({
      code: "not-found",
    });

    await run("user add scoped@example.com --role analyst --scope faulty:Department=Engineering");
    const scoped = toViewer(getUser(app, "scoped@example.com"));
    expect(await listSummaries(scoped)).toEqual(["manager 5", "date 15"]);
    expect([await countCheck("cycle", analyst), await countCheck("cycle", scoped)]).toMatchObject([
      { open: 2 },
      { open: 0 },
    ]);
  });

  test("a dismissal survives a rebuild, and ends when it is reopened or the value changes", async () => {
    const finding = await findFinding("manager");
    await setDismissed(analyst, finding);
    expect(await countCheck("manager")).toEqual({ open: 2, dismissed: 1 });
    await setDismissed(analyst, finding, false);
    expect(await countCheck("manager")).toEqual({ open: 3, dismissed: 0 });
    await setDismissed(analyst, finding);
    await run("rebuild faulty");
    expect(await listCommandRows(app, "quality", "faulty", "--dismissed")).toMatchObject([
      { entity_id: "3", dismissed_by: analyst.name },
    ]);
    await load("- --at-column at", "id,at,Manager\n3,2024-04-02,Person B");
    expect(await countCheck("manager")).toEqual({ open: 3, dismissed: 0 });
  });

  test("erasure, purge and source removal delete dismissals", async () => {
    const { id } = (await openQueryContext(app, commandLine, "faulty")).collection;
    const listChecks = () => listDismissals(app, id).map(({ check }) => check);
    for (const check of ["flip", "spelling"]) await setDismissed(commandLine, await findFinding(check));
    await run("erase faulty 2 --yes");
    expect(listChecks()).toEqual(["flip", "spelling"]);
    await run("field set faulty Salary --policy blocked --purge");
    expect(listChecks()).toEqual(["spelling"]);
    await run("source remove faulty --yes");
    expect(listChecks()).toEqual([]);
  });
});

test.each([
  ["Engineering", "Enginering", true],
  ["Engineering", "Engineeirng", true],
  ["Marketing", "Marketting", true],
  ["Finance", "Finanse", true],
  ["R&D", "R and D", true],
  ["I.T.", "it", true],
  ["Customer Success", "CustomerSuccess", true],
  ["Qualité", "Qualite", true],
  ["Sales North", "Sales South", false],
  ["Team A", "Team B", false],
  ["Plant100", "Plant101", false],
  ["Unit 1.11", "Unit 11.1", false],
  ["C++", "C#", false],
  ["営業一課", "営業二課", false],
])("%s and %s are spellings of one department: %s", (usual, variant, expected) => {
  expect(pairSpellings([usual, variant].map((value) => ({ value, count: 1 })))).toHaveLength(
    Number(expected),
  );
});
