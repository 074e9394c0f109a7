import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createTempDirectory, openTestApp } from "#test/app.ts";
import { runTestCommand } from "#test/command.ts";
import { buildCsv, createImportWorkspace, matchOutput } from "#test/import-workspace.ts";

const app = await openTestApp();

test("stores an unrecognized column as pending, and approves only pending fields", async () => {
  const { load, run, changes, policies } = createImportWorkspace(app, "pending");
  const result = await load("- --at 2024-01-01 --id id", "id,Name,CUSTOM01,Desk,Salary\n1,Ada,5,x,6");
  expect(result).toMatchObject(matchOutput(0, /Pending review.*"CUSTOM01", "Desk".*field approve/));
  expect(await changes()).toContain("01-01 1 CUSTOM01 →5");
  expect(await run("field approve pending Salary")).toMatchObject(matchOutput(2, /restricted, not pending/));
  await run("field approve pending desk");
  await load("- --at 2024-02-01", "id,Desk\n1,y");
  expect(await policies()).toEqual(["Name tracked", "CUSTOM01 pending", "Desk tracked", "Salary restricted"]);
  await run("field approve pending --all");
  expect(await policies()).toEqual(["Name tracked", "CUSTOM01 tracked", "Desk tracked", "Salary restricted"]);
});

test.each(["", " --dry-run"])("lists the pending fields of several files in one notice%s", async (flag) => {
  const directory = createTempDirectory();
  writeFileSync(join(directory, "2024-01-01.csv"), "id,Desk\n1,x");
  writeFileSync(join(directory, "2024-02-01.csv"), "id,Desk,Locker$&\n1,x,y");
  const { stderr, stdout } = await runTestCommand(
    app,
    `import ${directory} --source many${flag.length} --id id${flag}`.split(" "),
  );
  expect((stdout + stderr).match(/Pending review[^.]*/g)).toEqual([
    'Pending review, and hidden from analysts: "Desk", "Locker$&"',
  ]);
});

test.each([
  ["01", "02"],
  ["02", "01"],
])("gives a renamed column the stricter policy (%s, then %s)", async (...months) => {
  const source = `renamed${months[0]}`;
  const buildRow = (i) => `${i},11122333${i},Ada,5${i}000,Oslo ${i},Sales`;
  const { load, run, policies } = createImportWorkspace(app, source, {
    "2024-01-01.csv": buildCsv(3, "id,SSN,Name,Salary,Location,Team", buildRow),
    "2024-02-01.csv": buildCsv(3, "id,Ref,Name,Band X,Site,Department", buildRow),
  });
  await load(`2024-${months[0]}-01.csv --id id`);
  await run(`field set ${source} ${months[0] === "01" ? "Location" : "Site"} --policy restricted`);
  expect((await load(`2024-${months[1]}-01.csv`)).stderr).toContain(
    '"Ref" seems to be "SSN" under another name',
  );
  expect(await policies()).toEqual(
    expect.arrayContaining([
      "Ref blocked",
      "Band X restricted",
      "Site restricted",
      "Location restricted",
      "Department tracked",
    ]),
  );
});

test("does not block a different column that takes a blocked column's position", async () => {
  const { load, policies } = createImportWorkspace(app, "swapped", {
    "2024-01-01.csv": "id,SSN\n1,111223333",
    "2024-02-01.csv": "id,Shirt\n1,XL",
  });
  await load(". --id id");
  expect(await policies()).toEqual(["SSN blocked", "Shirt pending"]);
});

test("keeps an admin's policies when a source is removed and imported again", async () => {
  const { load, run, changes, policies } = createImportWorkspace(app, "removed", {
    "2024-01-01.csv": "id,Name,Title,Team\n1,Ada,a,b",
  });
  await load(". --id id");
  await run("field set removed Name --policy restricted");
  await run("field set removed Title --policy blocked");
  expect((await run("source remove removed --yes")).code).toBe(0);
  await load(". --id id");
  expect(await policies()).toEqual(["Name restricted", "Title blocked", "Team tracked"]);
  expect((await changes()).join()).not.toContain("Title");
});
