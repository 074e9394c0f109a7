import { expect, test } from "vitest";
import { commandLine } from "#lib/auth/viewer.ts";
import { openQueryContext } from "#lib/queries/query-context.ts";
import { openTestApp } from "#test/app.ts";
import { listCommandRows } from "#test/command.ts";
import { buildCsv, createImportWorkspace, matchOutput } from "#test/import-workspace.ts";
import { proposeSource } from "./propose-source.ts";

const app = await openTestApp();
let sourceCount = 0;

async function importInOrder(files, order) {
  const name = `ids${sourceCount++}`;
  const workspace = createImportWorkspace(app, name, files);
  for (const index of order)
    expect(await workspace.load(`${Object.keys(files)[index]} --id id`)).toMatchObject({ code: 0 });
  return { ...workspace, name };
}

test.each([
  [0, 1, 2],
  [2, 0, 1],
  [1, 2, 0],
])("treats variants of an id as one person under the earliest, in the order %i %i %i", async (...order) => {
  const files = {
    "2024-01-01.csv": "id,team\n00184,a\nAda@example.com,a",
    "2024-02-01.csv": "id,team\n184.0,\nada@example.com,a",
    "2024-03-01.csv": "id,team\n'184,a\nADA@example.com,b",
  };
  const { name, load, run, changes, movements } = await importInOrder(files, order);
  expect(await changes()).toEqual([
    "01-01 00184 team →a",
    "01-01 Ada@example.com team →a",
    "02-01 00184 team a→",
    "03-01 00184 team →a",
    "03-01 Ada@example.com team a→b",
  ]);
  expect(await movements()).toEqual(["01-01 00184 joined", "01-01 Ada@example.com joined"]);
  expect(await listCommandRows(app, "history", name, "--entity", "184.0")).toHaveLength(3);
  expect((await load(".")).code).toBe(0);
  await run(`undo ${name} --at 2024-01-01`);
  expect(await movements()).toEqual(["02-01 184.0 joined", "02-01 ada@example.com joined"]);
  expect((await run(`verify ${name}`)).code).toBe(0);
});

test.each([
  [0, 1, 2],
  [2, 1, 0],
])(
  "keeps variants apart if one file lists both, until that file is undone (order %i %i %i)",
  async (...order) => {
    const files = {
      "2024-01-01.csv": "id,team\n0101,a",
      "2024-02-01.csv": "id,team\n101,b",
      "2024-03-01.csv": "id,team\n101,b\n0101,a",
    };
    const { name, run, changes, movements } = await importInOrder(files, order);
    expect(await changes()).toEqual(["01-01 0101 team →a", "02-01 101 team →b"]);
    expect(await movements()).toEqual([
      "01-01 0101 joined",
      "02-01 0101 left",
      "02-01 101 joined",
      "03-01 0101 returned",
    ]);
    await run(`undo ${name} --at 2024-03-01`);
    expect(await changes()).toEqual(["01-01 0101 team →a", "02-01 0101 team a→b"]);
  },
);

test("neither holds nor counts a file in which every id has lost its zeros", async () => {
  const { load } = await importInOrder({ "2024-01-01.csv": buildCsv(30, "id,team", (i) => `00${i},a`) }, [0]);
  const result = await load("- --at 2024-02-01", buildCsv(30));
  expect(result).toMatchObject(matchOutput(0, /\(30 records read/));
  expect(result.stderr).not.toMatch(/joined|listed|changed|initial/);
});

test("records no change for dated rows that are repeated under a variant of their id", async () => {
  const { load, changes } = createImportWorkspace(app, "dated-ids");
  await load("- --id id --at-column at", "id,at,team\n007,2024-01-01,a");
  expect((await load("-", "id,at,team\n7,2024-01-01,a\n7,2024-02-01,b")).code).toBe(0);
  expect(await changes()).toEqual(["01-01 007 team →a", "02-01 007 team a→b"]);
});

test("merges two ids that overlap, keeps the merge for later files, and unmerges them", async () => {
  const files = {
    "2024-01-01.csv": "id,title\nC1,Contractor",
    "2024-02-01.csv": "id,title\nC1,Former\nE1,Engineer",
    "2024-03-01.csv": "id,title\nC1,Former\nE1,Lead",
    "2023-12-01.csv": "id,title\nC1,Intern",
  };
  const unmerged = await importInOrder(files, [0, 1, 2, 3]);
  const { name, load, run, changes, movements } = await importInOrder(files, [0, 1]);
  expect((await run(`entity merge ${name} C1 E1`)).code).toBe(0);
  await load("2024-03-01.csv 2023-12-01.csv");
  expect(await changes()).toEqual([
    "01-01 E1 title Intern→Contractor",
    "02-01 E1 title Contractor→Engineer",
    "03-01 E1 title Engineer→Lead",
    "12-01 E1 title →Intern",
  ]);
  expect(await movements()).toEqual(["12-01 E1 joined"]);
  expect(await listCommandRows(app, "history", name, "--entity", "C1")).toEqual(
    await listCommandRows(app, "history", name),
  );
  expect(await run(`entity merge ${name} E1 C1`)).toMatchObject(matchOutput(2, /already one record/));
  expect(await run(`entity merge ${name} X E1`)).toMatchObject(matchOutput(2, /no record with the old id/));
  expect((await run(`entity unmerge ${name} C1`)).code).toBe(0);
  expect([await changes(), await movements()]).toEqual([
    await unmerged.changes(),
    await unmerged.movements(),
  ]);
  expect((await run(`verify ${name}`)).code).toBe(0);
});

test("suggests merging a leaver and a joiner with the same name and email", async () => {
  const { load } = createImportWorkspace(app, "converted", {
    "2024-01-01.csv": "id,Name,Email\nC1,Ada,ada@example.com\nC2,Ben,hr@example.com",
    "2024-02-01.csv": "id,Name,Email\nE1,Ada,Ada@example.com\nE2,Cleo,hr@example.com",
  });
  const { stderr } = await load(". --id id");
  expect(stderr.match(/^ {2}id .*/gm)).toEqual(["  id C1: left", "  id E1: seems to be the same person"]);
});

test("decides employment by dates where a status is empty, a type or not understood, and reports the latter", async () => {
  const { load, run } = createImportWorkspace(app, "statuses");
  const rows = [
    "1,T,",
    "2,A,2023-06-30",
    "3,,2023-06-30",
    "4,Full-time,2024-02-15",
    "5,Z9,",
    "6,Z9,2023-06-30",
  ];
  expect(await load("- --at 2024-01-31 --id id", ["id,Status,Austritt", ...rows].join("\n"))).toMatchObject(
    matchOutput(0, /not understood \(1\)/),
  );
  const employed = await listCommandRows(app, "roster", "statuses", "--population", "employed");
  expect(employed.map((row) => row.entity_id)).toEqual(["2", "5"]);
  expect((await run("headcount statuses --from 2024-01-31 --to 2024-03-01")).stderr).toContain('"Z9"');
});

test("proposes the source whose columns match a file, or else a new name", async () => {
  const { cwd, load } = createImportWorkspace(app, "badges", {
    "a.csv": "id,Door,Card\n1,a,b",
    "b.csv": "Worker,Shift\n1,a",
  });
  await load("a.csv --id id --at 2024-01-01");
  const propose = (name) => proposeSource(app, [{ name, path: `${cwd}/${name}` }]);
  expect([await propose("a.csv"), await propose("b.csv")]).toEqual(["badges", "employees"]);
});

test("shows a person under their remaining id when a replacement omits their earliest row", async () => {
  const { load, movements } = createImportWorkspace(app, "respelled");
  await load("- --at 2024-01-01 --id id", "id,team\n1,a\n007,a");
  await load("- --at 2024-02-01", "id,team\n1,a\n7,a");
  await load("- --at 2024-01-01 --replace", "id,team\n1,a");
  expect(await movements()).toEqual(["01-01 1 joined", "02-01 7 joined"]);
});

test("keeps one person when dated rows overlap earlier ones under a variant of their id", async () => {
  const { load, movements } = createImportWorkspace(app, "overlap");
  await load("- --id id --at-column at", "id,at,team\n007,2024-01-01,a\n007,2024-02-01,b");
  await load("-", "id,at,team\n7,2024-02-01,b\n7,2024-03-01,c");
  expect(await movements()).toEqual(["01-01 007 joined"]);
});

test.each([
  ["follows the other", "id,team\n1,a", "id,team\n2,b"],
  ["is always listed beside the other", "id,team\n1,a\n2,a", "id,team\n1,c\n2,b"],
])("merges and unmerges an id that %s without a rebuild", async (_, first, second) => {
  const files = { "2024-01-01.csv": first, "2024-02-01.csv": second };
  const { name, run, changes } = await importInOrder(files, [0, 1]);
  const getGeneration = async () => (await openQueryContext(app, commandLine, name)).version.basis;
  const [generation, unmergedChanges] = [await getGeneration(), await changes()];

  await run(`entity merge ${name} 1 2`);
  expect(await changes()).toEqual(["01-01 2 team →a", "02-01 2 team a→b"]);
  expect((await run(`verify ${name}`)).code).toBe(0);
  await run(`entity unmerge ${name} 1`);
  expect(await changes()).toEqual(unmergedChanges);
  expect((await run(`verify ${name}`)).code).toBe(0);
  expect(await getGeneration()).toBe(generation);
});
