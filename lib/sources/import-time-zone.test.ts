import { beforeAll, expect, test } from "vitest";
import { openTestApp } from "#test/app.ts";
import { listCommandRows } from "#test/command.ts";
import { createImportWorkspace, matchOutput } from "#test/import-workspace.ts";
import { sourceDocuments } from "./registry.ts";

let app;
beforeAll(async () => {
  app = await openTestApp();
});

const listChangeTimes = async (name) =>
  (await listCommandRows(app, "history", name)).map((row) => `${row.new_value} ${row.changed_at}`).sort();

test("reads the time in a file name in the collection's time zone, and undoes it by its local date", async () => {
  const { load, run } = createImportWorkspace(app, "named", {
    "2024-07-01.csv": "id,team\n1,a",
    "2024-07-02-17-00.csv": "id,team\n1,b",
  });
  await load(". --id id --time-zone America/Los_Angeles");
  expect(await listChangeTimes("named")).toEqual([
    "a 2024-07-01T00:00:00.000Z",
    "b 2024-07-03T00:00:00.001Z",
  ]);
  expect(await load(". --time-zone Asia/Tokyo")).toMatchObject(matchOutput(2, /source time-zone/));
  expect((await run("undo named --at 2024-07-02")).code).toBe(0);
  expect(await listChangeTimes("named")).toHaveLength(1);
});

test("reads dated rows in the time zone of their first import, after the collection's has changed", async () => {
  const { load, run, movements } = createImportWorkspace(app, "dated", {
    "rows.csv": `id,team,valid_from,valid_to
1,a,2024-03-01 12:00:00,2024-03-08 23:59:59
1,b,2024-03-09 00:00:00,2024-03-10 12:00:00
1,c,2024-03-10 12:00:00,`,
  });
  await load("rows.csv --id id --at-column valid_from --time-zone Asia/Tokyo");
  const expected = ["a 2024-03-01T03:00:00.000Z", "b 2024-03-09T00:00:00.000Z", "c 2024-03-10T03:00:00.000Z"];
  expect(await listChangeTimes("dated")).toEqual(expected);
  expect(await movements()).toEqual(["03-01 1 joined"]);
  expect(await run("source time-zone dated Mars")).toMatchObject(matchOutput(2, /not a time zone/));
  expect(await run("source time-zone dated asia/kolkata")).toMatchObject(matchOutput(0, /Asia\//));
  await load("rows.csv");
  expect(await listChangeTimes("dated")).toEqual(expected);
});

test("reads a dbt column as UTC in any time zone", async () => {
  const { load } = createImportWorkspace(app, "dbt", {
    "rows.csv": "id,team,dbt_valid_from\n1,a,2024-03-01 12:00",
  });
  await load("rows.csv --id id --at-column dbt_valid_from --time-zone Asia/Tokyo");
  expect(await listChangeTimes("dbt")).toEqual(["a 2024-03-01T12:00:00.000Z"]);
});

const listValues = async (name) =>
  (await listCommandRows(app, "history", name, "--field", "team"))
    .sort((a, b) => a.changed_at.localeCompare(b.changed_at))
    .map((row) => `${row.old_value}→${row.new_value}`);

test.each([
  ["America/Los_Angeles", "--at-column", ["2024-03-08 18:00", "2024-03-09"], "all"],
  ["Asia/Tokyo", "--snapshot-column", ["2024-03-09", "2024-03-09 08:00"], "all"],
  ["Asia/Tokyo", "--at-column", ["2024-03-09", "2024-03-09 08:00"], "first all"],
  ["America/Los_Angeles", "--at-column", ["2024-03-08 18:00", "2024-03-09"], "second first all"],
  ["America/Los_Angeles", "--at-column", ["2024-03-09T00:00:00Z", "2024-03-09T02:00:00Z"], "all"],
])("in %s with %s, keeps the order of %j in the files %s", async (timeZone, option, times, files) => {
  const name = `mixed${crypto.randomUUID().slice(0, 8)}`;
  const { load } = createImportWorkspace(app, name, {
    "first.csv": `id,team,day\n1,a,2024-03-01\n1,b,${times[0]}`,
    "second.csv": `id,team,day\n1,c,${times[1]}`,
    "all.csv": `id,team,day\n1,a,2024-03-01\n1,b,${times[0]}\n1,c,${times[1]}`.replace(
      "2024-03-01",
      times[0].endsWith("Z") ? "2024-03-01T10:00:00Z" : "2024-03-01",
    ),
  });
  for (const file of files.split(" "))
    expect((await load(`${file}.csv --id id ${option} day --time-zone ${timeZone}`)).code).toBe(0);
  expect(await listValues(name)).toEqual(["→a", "a→b", "b→c"]);
});

test("rejects a snapshot whose time would sort on the wrong side of another's date", async () => {
  const { load } = createImportWorkspace(app, "unclear", {
    "2024-03-09.csv": "id,team\n1,b",
    "2024-03-08-18-00.csv": "id,team\n1,a",
  });
  await load("2024-03-08-18-00.csv --id id --time-zone America/Los_Angeles");
  expect(await load("2024-03-09.csv")).toMatchObject(matchOutput(2, /with a time in --at/));
  await load("2024-03-09.csv --at 2024-03-09T12:00");
  expect(await listValues("unclear")).toEqual(["→a", "a→b"]);
});

async function undoLatestImport(name, run) {
  const runs = await listCommandRows(app, "runs");
  const ids = runs.flatMap(({ id, source, kind }) =>
    source === name && kind === "import" ? Number(id) : [],
  );
  expect((await run(`undo ${name} --run ${Math.max(...ids)}`)).code).toBe(0);
}

test.each([
  ["America/Los_Angeles", "1,a,2024-03-09", "1,b,2024-03-08 18:00"],
  ["Asia/Tokyo", "1,a,2024-03-09", "1,x,2024-03-09\n1,b,2024-03-09 08:00"],
  ["Asia/Tokyo", "1,a,2024-03-09\n1,c,2024-03-09 07:00", "1,b,2024-03-09 08:00"],
  ["America/Los_Angeles", "1,a,2024-03-09T00:00:00-08:00", "1,b,2024-03-08 18:00"],
])("in %s, restores the times of %j when %j is undone", async (timeZone, keptRows, undoneRows) => {
  const name = `undone${crypto.randomUUID().slice(0, 8)}`;
  const { load, run } = createImportWorkspace(app, name);
  await load(`- --id id --at-column day --time-zone ${timeZone}`, `id,team,day\n${keptRows}`);
  const expected = await listChangeTimes(name);
  expect((await load("- --replace", `id,team,day\n${undoneRows}`)).code).toBe(0);
  await undoLatestImport(name, run);
  expect(await listChangeTimes(name)).toEqual(expected);
});

test.each([
  ["America/Los_Angeles", "2024-03-08T18:00", ["→b", "b→a"]],
  ["Asia/Tokyo", "2024-03-09T08:00", ["→a", "a→b"]],
])(
  "in %s, orders a row of 2024-03-09 against a snapshot at %s until that is undone",
  async (timeZone, at, expected) => {
    const name = `crossed${crypto.randomUUID().slice(0, 8)}`;
    const { load, run } = createImportWorkspace(app, name);
    await load(`- --id id --at-column day --time-zone ${timeZone}`, "id,team,day\n1,a,2024-03-09");
    await load(`- --at ${at}`, "id,team\n1,b");
    expect(await listValues(name)).toEqual(expected);
    await undoLatestImport(name, run);
    expect(await listChangeTimes(name)).toEqual(["a 2024-03-09T00:00:00.000Z"]);
  },
);

test.each([
  ["America/Los_Angeles", "2024-03-08 18:00", "snapshot row", ["→b", "b→a"]],
  ["America/Los_Angeles", "2024-03-08 18:00", "row snapshot", ["→b", "b→a"]],
  ["Asia/Tokyo", "2024-03-09 08:00", "snapshot row", ["→a", "a→b"]],
  ["Asia/Tokyo", "2024-03-09 08:00", "row snapshot", ["→a", "a→b"]],
])(
  "in %s, orders a snapshot of 2024-03-09 against a row at %s, imported as: %s",
  async (timeZone, at, order, expected) => {
    const name = `moved${crypto.randomUUID().slice(0, 8)}`;
    const { load, run } = createImportWorkspace(app, name);
    const loadSnapshot = (team, options = "") =>
      load(`- --id id --at 2024-03-09 --time-zone ${timeZone}${options}`, `id,team\n1,${team}`);
    for (const kind of order.split(" ")) {
      if (kind === "snapshot") await loadSnapshot("a");
      else await load(`- --id id --at-column day --time-zone ${timeZone}`, `id,team,day\n1,b,${at}`);
    }
    expect(await listValues(name)).toEqual(expected);
    expect((await loadSnapshot("x")).code).toBe(2);
    expect((await loadSnapshot("x", " --replace")).code).toBe(0);
    expect((await run(`undo ${name} --at 2024-03-09`)).code).toBe(0);
    expect(await listValues(name)).toEqual(expected);

    await loadSnapshot("x", " --replace");
    const { id } = app.metadata.get(sourceDocuments, name).collections[0];
    const [rowFile] = (await app.getCollection(id).getState()).datedFiles;
    expect((await run(`undo ${name} --run ${rowFile.run}`)).code).toBe(0);
    expect(await listChangeTimes(name)).toEqual(["x 2024-03-09T00:00:00.000Z"]);
    await run(`undo ${name} --at 2024-03-09`);
    expect(await listChangeTimes(name)).toEqual(["a 2024-03-09T00:00:00.000Z"]);
  },
);

test("orders a stored date after an earlier time with an offset that is imported later", async () => {
  const { load } = createImportWorkspace(app, "offset");
  await load("- --id id --at-column day --time-zone America/Los_Angeles", "id,team,day\n1,b,2024-03-09");
  await load("-", "id,team,day\n1,a,2024-03-08T18:00:00-08:00");
  expect(await listValues("offset")).toEqual(["→a", "a→b"]);
});

test("reads dated rows in the collection's time zone once the rows of its former one are undone", async () => {
  const { load, run } = createImportWorkspace(app, "rezoned", {
    "rows.csv": "id,team,day\n1,a,2024-03-01 12:00",
  });
  await load("rows.csv --id id --at-column day");
  await run("source time-zone rezoned Asia/Tokyo");
  await undoLatestImport("rezoned", run);
  await load("rows.csv --at-column day");
  expect(await listChangeTimes("rezoned")).toEqual(["a 2024-03-01T03:00:00.000Z"]);
});

test("rejects a time in a snapshot column that would sort on the wrong side of a loaded date", async () => {
  const { load } = createImportWorkspace(app, "stacked");
  await load("- --id id --snapshot-column day --time-zone Asia/Tokyo", "id,team,day\n1,a,2024-03-09");
  expect(await load("-", "id,team,day\n1,b,2024-03-09 08:00")).toMatchObject(
    matchOutput(2, /order is unclear/),
  );
});

test("reads a row time of 12 or 14 digits as a date and time, unless it is only valid as a Unix timestamp", async () => {
  const { load } = createImportWorkspace(app, "compact");
  const rows = "id,team,stamp\n1,a,946684860000\n1,b,202403091430\n1,c,20240310143005";
  await load("- --id id --at-column stamp --time-zone Asia/Tokyo", rows);
  expect(await listChangeTimes("compact")).toEqual([
    "a 2000-01-01T00:01:00.000Z",
    "b 2024-03-09T05:30:00.000Z",
    "c 2024-03-10T05:30:05.000Z",
  ]);
});
