import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { getUser, toViewer } from "#lib/auth/users.ts";
import { createTempDirectory, openTestApp } from "#test/app.ts";
import { listCommandRows, runCheckedCommand, runTestCommand } from "#test/command.ts";
import { listRows, signOffNextReview } from "#test/reviews.ts";
import { listChanges } from "./changes/list-changes.ts";
import { getDefaultColumns } from "./entities/get-default-columns.ts";
import { listEntities } from "./entities/list-entities.ts";
import { openQueryContext } from "./query-context.ts";
import { addManagerFilterLabels } from "./search/label-managers.ts";
import { resolveManagers } from "./search/resolve-managers.ts";

const app = await openTestApp();
const cwd = createTempDirectory();
const run = (...args) => runCheckedCommand(app, args, { cwd });

// id, name, manager id, country, status. 4 leaves under 2 before 2 moves from 1's line to 7's. 6 leaves from Germany.
const MONTHS = [
  [
    "1,Ada Ash,,DE,Active",
    "2,Ben Bay,1,DE,Active",
    "3,Cy Cole,2,FR,Active",
    "4,Di Dale,2,FR,Active",
    "5,Ed Elm,1,DE,Active",
    "6,Fay Fox,1,DE,Active",
    "7,Gus Gray,,US,Active",
  ],
  [
    "1,Ada Ash,,DE,Active",
    "2,Ben Bay,1,DE,Active",
    "3,Cy Cole,2,DE,Active",
    "5,Ed Elm,1,US,Active",
    "6,Fay Fox,1,US,Terminated",
    "7,Gus Gray,,US,Active",
  ],
  [
    "1,Ada Ash,,DE,Active",
    "2,Ben Bay,7,DE,Active",
    "3,Cy Cole,2,DE,Active",
    "5,Ed Elm,1,US,Active",
    "6,Fay Fox,1,US,Terminated",
    "7,Gus Gray,,US,Active",
  ],
];
for (const [index, lines] of MONTHS.entries())
  writeFileSync(
    join(cwd, `2024-0${index + 1}-01.csv`),
    `id,Name,Manager,Country,Status,Salary,Gender,Home Phone\n${lines.map((line) => `${line},1,F,2\n`).join("")}`,
  );
await run("import", ".", "--source", "hr", "--id", "id");
await run("user", "add", "ana@example.com", "--role", "analyst");

async function openAsAnalyst(...options) {
  if (options.length > 0) await run("user", "set", "ana@example.com", ...options);
  return openQueryContext(app, toViewer(getUser(app, "ana@example.com")), "hr");
}

async function listIds(context) {
  return (await listEntities(context, { population: "all" }).fetchPage({ limit: 100 })).rows
    .map(({ id }) => id)
    .join("");
}

test.each([
  ["--scope hr:Country=DE", "1236"],
  ["--scope hr:country=FR", "4"],
  ["--scope hr:Country=FR --scope hr:Country=US", "457"],
  ["--scope hr:Country=DE --scope hr:Manager=1", "6"],
  ["--scope hr:Gender=F --scope hr:Country=US", "57"],
  ["--scope hr:Missing=DE --scope hr:Country=DE", ""],
  ["--reports-to hr:1", "1456"],
  ["--reports-to hr:7", "237"],
  ["--reports-to hr:7 --scope hr:Country=DE", "23"],
  ["--no-scope", "1234567"],
])("%s shows the whole history of entities %s", async (options, expectedIds) => {
  const context = await openAsAnalyst(...options.split(" "));
  expect(await listIds(context)).toBe(expectedIds);
  const changes = (
    await listChanges(context, { field: ["Country"], openings: true, order: "id" }).fetchPage({ limit: 100 })
  ).rows;
  const allChanges = await listCommandRows(app, "history", "hr", "--field", "Country");
  expect(changes.map(listChanges.toRecord)).toEqual(
    allChanges.filter((row) => expectedIds.includes(row.entity_id)),
  );
});

test("names a manager outside the scope, without their id", async () => {
  const managers = await resolveManagers(await openAsAnalyst("--scope", "hr:Country=DE"), ["7", "2"]);
  expect(Object.fromEntries(managers)).toEqual({ 7: { name: "Gus Gray" }, 2: { id: "2", name: "Ben Bay" } });
});

test("labels a manager filter with a name only if its id is in the scope", async () => {
  const context = await openAsAnalyst("--scope", "hr:Country=DE");
  const { valueLabels } = await addManagerFilterLabels(context, context.roles.manager, ["2", "5"]);
  expect(valueLabels).toEqual({ 2: "Ben Bay (2)" });
});

test("reports the sources that a scope leaves readable, and that removing it grants all", async () => {
  await openAsAnalyst("--scope", "hr:Country=DE");
  expect(await listCommandRows(app, "user", "list")).toMatchObject([{ sources: ["hr"] }]);
  const { stderr } = await runTestCommand(app, ["user", "set", "ana@example.com", "--no-scope"]);
  expect(stderr).toContain("now an analyst of all sources");
});

test("grants restricted fields by category", async () => {
  const listRestricted = ({ fields }) =>
    fields.filter(({ policy }) => policy === "restricted").map(({ name }) => name);
  expect(listRestricted(await openAsAnalyst("--restricted", "pay"))).toEqual(["Salary"]);
  expect(listRestricted(await openAsAnalyst("--restricted"))).toEqual(["Salary", "Gender", "Home Phone"]);
  expect(listRestricted(await openAsAnalyst("--no-restricted"))).toEqual([]);
});

test("the commands report a scope that matches nobody, and a source without a scope is hidden unless it is listed", async () => {
  writeFileSync(join(cwd, "other.txt"), "id,Name\n1,Ada Ash\n");
  await run("import", "other.txt", "--source", "other", "--id", "id", "--at", "2024-01-01");
  const setAccess = async (...options) =>
    (await runTestCommand(app, ["user", "set", "ana@example.com", ...options])).stderr;
  expect(await setAccess("--scope", "hr:Cuntry=DE")).toMatch(/matches nobody in hr\./);
  expect(await setAccess("--scope", "hr:Country=DE", "--sources", "hr,other")).toContain(
    "everyone in other.",
  );
  expect(await setAccess("--sources", "all")).toMatch(/^Changed .* an analyst of hr, .*\n$/);
  await expect(openQueryContext(app, toViewer(getUser(app, "ana@example.com")), "other")).rejects.toThrow(
    "no collection",
  );
});

test("a scope follows a merged field and a merged id, also into a signed review", async () => {
  const importDay = async (day, ...lines) => {
    writeFileSync(join(cwd, "moved.txt"), `${lines.join("\n")}\n`);
    await run("import", "moved.txt", "--source", "moved", "--id", "id", "--at", day, "--accept");
  };
  await importDay("2024-01-01", "id,Name,Manager,Country", "1,Al,,US", "2,Bo,1,DE", "3,Cy,,US");
  await importDay("2024-02-01", "id,Name,Manager,Country", "1,Al,,DE", "2,Bo,1,DE", "3,Cy,,FR");
  await signOffNextReview(app, "moved", { from: "2024-02-01", to: "2024-02-29" });
  await run("user", "add", "line@example.com", "--role", "analyst", "--reports-to", "moved:1");
  await run("user", "add", "de@example.com", "--role", "analyst", "--scope", "moved:Country=DE");
  const header = "id,Name,Manager,Location";
  await importDay("2024-03-01", header, "9,Al,,DE", "2,Bo,9,DE", "3,Cy,,FR");
  await run("field", "merge", "moved", "Country", "Location");
  await run("entity", "merge", "moved", "1", "9");
  for (const name of ["line", "de"]) {
    const viewer = toViewer(getUser(app, `${name}@example.com`));
    expect(await listIds(await openQueryContext(app, viewer, "moved")), name).toBe("29");
    expect(await listRows(app, "moved", { viewer }), name).toMatchObject([
      { entity: { id: "1", name: "Al" }, newValue: "DE", time: { after: Date.parse("2024-01-01") } },
    ]);
  }

  await importDay("2024-04-01", header, "1,Other person,,US", "9,Al,,DE", "2,Bo,9,DE", "3,Cy,,FR");
  const viewer = toViewer(getUser(app, "de@example.com"));
  expect(await listIds(await openQueryContext(app, viewer, "moved"))).toBe("29");
});

test("a scope on a manager's id is exact if two people have ids of the same number", async () => {
  writeFileSync(join(cwd, "2022-01-01.csv"), "id,Name,Manager ID\n007,Al,\n7,Bo,\n2,Cy,007\n3,Di,7\n");
  await run("import", "2022-01-01.csv", "--source", "twins", "--id", "id");
  await run("user", "add", "twins@example.com", "--role", "analyst", "--scope", "twins:Manager ID=7");
  const viewer = toViewer(getUser(app, "twins@example.com"));
  expect(await listIds(await openQueryContext(app, viewer, "twins"))).toBe("3");
});

test("a scope on a manager's id matches every spelling of it", async () => {
  writeFileSync(join(cwd, "2023-01-01.csv"), "id,Name,Manager ID\n001,Al,\n002,Bo,001\n003,Cy,\n");
  writeFileSync(join(cwd, "2023-02-01.csv"), "id,Name,Manager ID\n1,Al,\n2,Bo,1\n3,Cy,\n4,Di,1\n");
  await run("import", "2023-01-01.csv", "2023-02-01.csv", "--source", "zeros", "--id", "id");
  for (const [option, scope, expectedIds] of [
    ["--reports-to", "zeros:1", "0010024"],
    ["--scope", "zeros:Manager ID=1", "0024"],
  ]) {
    const email = `${expectedIds}@example.com`;
    await run("user", "add", email, "--role", "analyst", option, scope);
    expect(await listIds(await openQueryContext(app, toViewer(getUser(app, email)), "zeros"))).toBe(
      expectedIds,
    );
  }
});

test("a reporting line shows nobody after its manager is erased and the key is reused", async () => {
  await openAsAnalyst("--reports-to", "hr:7");
  await run("erase", "hr", "7", "--yes");
  writeFileSync(join(cwd, "2024-04-01.csv"), "id,Name,Manager\n1,Ada Ash,8\n8,Hal Hill,\n");
  await run("import", "2024-04-01.csv", "--source", "hr", "--accept");
  expect(await listIds(await openAsAnalyst())).toBe("");
});

async function importAndOpen(source, snapshots, ...scopeOptions) {
  for (const [index, lines] of snapshots.entries()) {
    writeFileSync(join(cwd, "input.txt"), `${lines.join("\n")}\n`);
    await run("import", "input.txt", "--source", source, "--id", "id", "--at", `2024-0${index + 1}-01`);
  }
  await run("user", "add", `${source}@example.com`, "--role", "analyst", ...scopeOptions);
  return openQueryContext(app, toViewer(getUser(app, `${source}@example.com`)), source);
}

test("a manager's name that two employees and many leavers share gives nobody access", async () => {
  const namesakes = Array.from({ length: 20 }, (_, index) => index + 10);
  const buildLines = (employedIds) => [
    "id,Name,Manager,Status",
    ...namesakes.map((id) => `${id},Wei Wang,,${employedIds.includes(id) ? "Active" : "Terminated"}`),
    "99,Report,Wei Wang,Active",
  ];
  const context = await importAndOpen("namesakes", [buildLines([10, 29])], "--reports-to", "namesakes:10");
  expect(await listIds(context)).toBe("10");
});

test("a manager's name with its words in another order gives nobody access", async () => {
  const rows = ["1,Thomas James,", "2,Ada,James Thomas", "3,Bo,Thomas James", '4,Cy,"James, Thomas"'];
  const context = await importAndOpen("rotated", [["id,Name,Manager", ...rows]], "--reports-to", "rotated:1");
  expect(await listIds(context)).toBe("134");
});

test("the default columns come from the entities in the scope", async () => {
  const lines = Array.from(
    { length: 210 },
    (_, id) => `${id + 1000},Person ${id},${id < 205 ? "US" : "DE"},Full time`,
  );
  const context = await importAndOpen(
    "late",
    [["id,Name,Country,Employment type", ...lines]],
    "--scope",
    "late:Country=DE",
  );
  expect((await getDefaultColumns(context)).map(({ name }) => name)).toEqual(["Country", "Employment type"]);
});
