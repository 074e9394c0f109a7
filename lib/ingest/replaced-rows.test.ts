import { expect, test } from "vitest";
import { openTestApp } from "#test/app.ts";
import { listCommandRows } from "#test/command.ts";
import { createImportWorkspace, matchOutput } from "#test/import-workspace.ts";

const app = await openTestApp();

/** Each of `rows` is an id and its cells, from 1 January. */
const buildCsv = (columns, ...rows) =>
  [`valid_from,id,${columns}`, ...rows.map((row) => `2024-01-01,${row}`)].join("\n");

async function importWithReplace(name, ...files) {
  const workspace = createImportWorkspace(app, name, Object.fromEntries(files.entries()));
  const runIds = [];
  for (const index of files.keys()) {
    expect((await workspace.load(`${index} --id id --at-column valid_from --replace`)).code).toBe(0);
    runIds.push((await app.runs.list())[0].id);
  }
  return { ...workspace, undo: (index) => workspace.run(`undo ${name} --run ${runIds[index]}`) };
}

test("keeps the cells of a replaced row that the new row does not report, and restores the others on undo", async () => {
  const { changes, undo } = await importWithReplace(
    "columns",
    buildCsv("team,site,desk", "1,a,x,7", "2,a,x,7"),
    buildCsv("team,site", "1,b,y", "2.0,b,#N/A"),
    buildCsv("site", "1,z"),
  );
  const listValues = async () => (await changes()).map((line) => line.at(-1)).join("");
  expect(await listValues()).toBe("7zb7xb");
  await undo(1);
  expect(await listValues()).toBe("7za7xa");
});

test("keeps recorded times when a replacement is repeated, and restores an end date that no import reports", async () => {
  const buildPeriods = (end, ...rows) => buildCsv("team,valid_to", `1,a,${end}`, "2,a,", ...rows);
  const { load, movements, undo } = await importWithReplace(
    "ends",
    buildPeriods("2024-04-30"),
    buildPeriods("", "2,b,"),
  );
  const history = await listCommandRows(app, "history", "ends");
  await load("- --replace", buildPeriods("#N/A", "2,b,"));
  expect(await listCommandRows(app, "history", "ends")).toEqual(history);
  await undo(1);
  expect(await movements()).toEqual(["01-01 1 joined", "01-01 2 joined", "04-30 1 left"]);
});

test("records a row at the earliest replacement that repeats it when its first import is undone", async () => {
  const { undo } = await importWithReplace(
    "copies",
    ...[..."abc"].map((team) => buildCsv("team", "1,x", `2,${team}`)),
  );
  await undo(0);
  const changes = await listCommandRows(app, "history", "copies");
  const getRecordedTime = (id) => Date.parse(changes.find(({ entity_id }) => entity_id === id).recorded_at);
  expect(getRecordedTime("1")).toBeLessThan(getRecordedTime("2"));
});

test("restores the replaced rows of an id to that id after it was unmerged", async () => {
  const { load, run, changes, movements } = await importWithReplace(
    "unmerged",
    `${buildCsv("team,valid_to", "C1,a,2024-04-30")}\n2024-05-01,E1,b,`,
  );
  await run("entity merge unmerged C1 E1");
  await load("- --replace", buildCsv("team,valid_to", "C1,x,"));
  const [{ id }] = await app.runs.list();
  await run("entity unmerge unmerged C1");
  await run(`undo unmerged --run ${id}`);
  expect(await changes()).toEqual(["01-01 C1 team →a", "05-01 E1 team →b"]);
  expect(await movements()).toEqual(["01-01 C1 joined", "04-30 C1 left", "05-01 E1 joined"]);
});

test("keeps one person if the row before an end date is from a file that spells the id differently", async () => {
  const { movements } = await importWithReplace(
    "variants",
    buildCsv("team,valid_to", "007,a,2024-04-30"),
    buildCsv("team,valid_to", "7,a,2024-04-30"),
  );
  expect(await movements()).toEqual(["01-01 007 joined", "04-30 007 left"]);
});

test("counts no leaver and one joiner for a record that the files of one run continue, in either order", async () => {
  const { load } = createImportWorkspace(app, "continued", {
    "a.csv": `${buildCsv("team,valid_to", "1,a,2024-04-30")}\n2024-05-01,2,b,`,
    "b.csv": `${buildCsv("team,valid_to", "2,a,2024-04-30")}\n2024-05-01,1,b,`,
  });
  expect(await load("a.csv b.csv --id id --at-column valid_from")).toMatchObject(
    matchOutput(0, /stored, 2 joined, 2 initial, 2 changed\b/),
  );
});
