import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { commandLine } from "#lib/auth/viewer.ts";
import { createTempDirectory, openTestApp } from "#test/app.ts";
import { listCommandRows, runTestCommand } from "#test/command.ts";
import { buildHistories, generateCompany, importCompany, listEmployees } from "#test/people-oracle.ts";
import { findEntity } from "../entities/find-entity.ts";
import { getAssignments } from "../entities/get-assignments.ts";
import { openQueryContext } from "../query-context.ts";
import { compareOrgCharts, countDirectReports, getOrgChart } from "./get-org-chart.ts";

let app;
beforeAll(async () => {
  app = await openTestApp();
});

// With many different manager values, all names are compared instead of those that share a word.
test.each([0, 300])(
  "resolves managers by id, email and name, beside %i unknown ones",
  async (unknownCount) => {
    const source = `spellings${unknownCount}`;
    const people = [
      ["007", "Zoë O’Brien", "007", { manager: null }],
      ["2", "Sam Lee", "007", { manager: "007" }],
      ["3", "Sam Lee", "Sam Lee", { manager: "2" }],
      ["4", "By email", "U007@Example.com", { manager: "007" }],
      ["5", "By name", "zoe obrien", { manager: "007" }],
      ["6", "Reversed", "O'Brien, Zoë", { manager: "007" }],
      ["8", "With id", "Sam Lee (3)", { manager: "3" }],
      ["9", "Without zeros", "7", { manager: "007" }],
      ["10", "Namesakes", "Sam Lee", { manager: null, problem: "ambiguous" }],
      ["11", "Unknown", "Nobody Here", { manager: null, problem: "missing" }],
      ["12", "Cycle A", "13", { manager: null, problem: "cycle" }],
      ["13", "Cycle B", "12", { manager: "12" }],
      ["14", "LE GALL Jean", "Unknown <u11@example.com>", { manager: "11" }],
      ["15", "Rotated", "Jean Le Gall", { manager: "14" }],
      ["16", "With note", "Unknown (On Leave)", { manager: "11" }],
      ["17", "Id first", "11 - Unknown", { manager: "11" }],
      ["18", "With title", "Prof. Dr. Jean Le Gall", { manager: "14" }],
      ["19", "Placeholder", "NO_MANAGER", { manager: null }],
      ["20", "Dash", "–", { manager: null }],
      ["21", "Okafor, Ada B.", "Email, By M", { manager: "4" }],
      ["22", "Without initial", "Okafor, Ada", { manager: "21" }],
      ["23", "Other initial", "Okafor, Ada C.", { manager: null, problem: "missing" }],
      ["24", "Bo C. Bell", "", { manager: null }],
      ["25", "Two initials", "Bo D. Bell", { manager: null, problem: "missing" }],
      ["26", "Li Wu", "", { manager: null }],
      ["28", "Jörg Bär", "", { manager: null }],
      ["29", "Joerg Baer", "Jörg Bär", { manager: "28" }],
      ["30", "Ute Kühn", "Joerg Baer", { manager: "29" }],
      ["31", "Jan Moeller", "Ute Kuehn", { manager: "30" }],
      ["32", "With umlaut", "Jan Möller", { manager: "31" }],
      ["27", "Short words", "Dr. Li Wu (On Leave)", { manager: "26" }],
      ...Array.from({ length: unknownCount }, (_, index) => [
        `x${index}`,
        "Filler",
        `Nobody${index} Here`,
        { manager: null, problem: "missing" },
      ]),
    ];
    const file = join(createTempDirectory(), "2024-01-01.csv");
    writeFileSync(
      file,
      [
        "id,Name,Work Email,Manager",
        ...people.map(([id, name, manager]) => `${id},"${name}",u${id}@example.com,"${manager}"`),
      ].join("\n"),
    );
    await runTestCommand(app, ["import", file, "--source", source, "--id", "id"]);

    const rows = await listCommandRows(app, "org", source);
    expect(Object.fromEntries(rows.map((row) => [row.entity_id, row.manager_id]))).toEqual(
      Object.fromEntries(people.map(([id, , , { manager }]) => [id, manager])),
    );
    expect(rows).toContainEqual({
      entity_id: "007",
      manager_id: null,
      depth: 0,
      direct_reports: 5,
      total_reports: 9,
    });
    const context = await openQueryContext(app, commandLine, source);
    const { keys, problems } = await getOrgChart(context);
    const entities = await getAssignments(context, keys);
    expect(
      Object.fromEntries([...problems].map(([person, problem]) => [entities.get(keys[person]).id, problem])),
    ).toEqual(
      Object.fromEntries(people.flatMap(([id, , , { problem }]) => (problem ? [[id, problem]] : []))),
    );
    expect(
      await countDirectReports(context, await findEntity(context, "007"), [
        "Zoë O’Brien",
        "u007@example.com",
      ]),
    ).toBe(5);
  },
);

test("the charts of two dates, and their differences, follow a generated company", async () => {
  const snapshots = await generateCompany(3);
  await importCompany(app, "company", snapshots);
  const context = await openQueryContext(app, commandLine, "company");
  const days = ["2023-03-20", "2023-10-01"];
  const [before, after] = days.map((day) => {
    const employees = listEmployees(buildHistories(snapshots), day);
    const managers = new Map(employees.map(({ id }) => [id, null]));
    for (const { id, Manager } of employees)
      if (managers.has(Manager) && Manager !== id) managers.set(id, Manager);
    // Names sort like ids here, so a cycle is cut at its lowest id.
    for (const id of [...managers.keys()].sort()) {
      let ancestor = managers.get(id);
      for (let step = 0; step < managers.size && ancestor && ancestor !== id; step++)
        ancestor = managers.get(ancestor);
      if (ancestor === id) managers.set(id, null);
    }
    return managers;
  });
  const rows = await listCommandRows(app, "org", "company", "--as-of", days[0]);
  expect(new Map(rows.map((row) => [row.entity_id, row.manager_id]))).toEqual(before);

  const changes = compareOrgCharts(await getOrgChart(context, days[0]), await getOrgChart(context, days[1]));
  const entities = await getAssignments(
    context,
    changes.map(({ key }) => key),
  );
  expect(changes.map(({ key, kind }) => `${entities.get(key).id} ${kind}`).sort()).toEqual(
    [...new Set([...before.keys(), ...after.keys()])]
      .filter((id) => before.get(id) !== after.get(id))
      .map((id) => `${id} ${!before.has(id) ? "joined" : after.has(id) ? "moved" : "left"}`)
      .sort(),
  );
});
