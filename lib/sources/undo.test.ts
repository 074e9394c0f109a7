import { expect, test } from "vitest";
import { openTestApp } from "#test/app.ts";
import { listCommandRows } from "#test/command.ts";
import { createImportWorkspace, matchOutput } from "#test/import-workspace.ts";

const app = await openTestApp();
const JANUARY = "id,Name,Department,Seen\n1,Ada,Sales,2024-01-05\n2,Ben,Legal,2024-01-06";

async function getLatestRunId(source) {
  const runs = (await listCommandRows(app, "runs")).filter(
    (run) => run.source === source && run.kind === "import",
  );
  return Math.max(...runs.map(({ id }) => Number(id)));
}

test.each([
  ["only", "- --at 2024-02-01 --only Name", JANUARY],
  ["ignore", "- --at 2024-02-01 --ignore Department", JANUARY],
  ["id", "- --at 2024-02-01 --id Name", JANUARY],
  ["amounts", "- --at 2024-02-01 --amounts Department", JANUARY],
  ["dated", "- --at-column Seen", JANUARY.replace("Sales", "Wrong")],
  ["blocked", "- --at 2024-02-01", "id,Department\n1,DE89370400440532013000\n2,DE02120300000000202051"],
  ["restricted", "- --at 2024-02-01", 'id,Department\n1,"{""salary"":5}"'],
  ["replaced", "- --at 2024-01-01 --replace --only Name", "id,Name\n1,Wrong\n3,Cy"],
])(
  "restores history, fields and options when a wrong import is undone (%s)",
  async (source, options, content) => {
    const { load, run, changes, movements } = createImportWorkspace(app, source, {
      "2024-03-01.csv": JANUARY.replace("Legal", "Sales"),
    });
    const readState = async () => [
      await changes(),
      await movements(),
      await listCommandRows(app, "field", "list", source),
    ];
    await load("- --at 2024-01-01 --id id", JANUARY);
    const expected = await readState();
    expect((await load(options, content)).code).toBe(0);
    expect(await readState()).not.toEqual(expected);
    expect((await run(`undo ${source} --run ${await getLatestRunId(source)}`)).code).toBe(0);
    expect(await readState()).toEqual(expected);
    expect(await load("2024-03-01.csv")).toMatchObject(
      matchOutput(0, /2 records read, 1 version stored, 1 changed/),
    );
  },
);

test("discards a held snapshot when its run is undone", async () => {
  const { load, run } = createImportWorkspace(app, "heldrun", {});
  const roster = `id,Name\n${Array.from({ length: 12 }, (_, id) => `${id},Person ${id}`).join("\n")}`;
  await load("- --at 2024-01-01 --id id", roster);
  expect((await load("- --at 2024-02-01 --id Name", roster)).code).toBe(3);
  expect((await run(`undo heldrun --run ${await getLatestRunId("heldrun")}`)).code).toBe(0);
  expect((await run("undo heldrun --at 2024-02-01")).code).toBe(2);
  expect(await load("- --at 2024-03-01", roster)).toMatchObject(matchOutput(0, /12 records read/));
});

test("reads --at without an offset in the collection's time zone", async () => {
  const { load, run } = createImportWorkspace(app, "zoned", {});
  await load("- --at 2024-01-01T02:00 --id id --time-zone America/Los_Angeles", "id,team\n1,a");
  expect(await listCommandRows(app, "movements", "zoned")).toMatchObject([
    { changed_at: "2024-01-01T10:00:00.000Z" },
  ]);
  expect((await run("undo zoned --at 2024-01-01T02:00")).code).toBe(0);
});

test("names the snapshot that a preview would replace, and restores replaced snapshots one at a time", async () => {
  const { load, run, changes } = createImportWorkspace(app, "chain", { "2024-01-01.csv": "id,team\n1,a" });
  await load("2024-01-01.csv --id id");
  expect((await load("- --at 2024-01-01 --replace --dry-run", "id,team\n1,b")).stdout).toContain(
    "would replace 2024-01-01.csv",
  );
  for (const team of "bc") await load("- --at 2024-01-01 --replace", `id,team\n1,${team}`);
  for (const expected of [["01-01 1 team →b"], ["01-01 1 team →a"], []]) {
    await run("undo chain --at 2024-01-01");
    expect(await changes()).toEqual(expected);
  }
});

test.each([
  ["blocked-since", "blocked", ["01-01 1 team →a"]],
  ["ignored-since", "ignored", ["01-01 1 team →a"]],
  ["purged-since", "blocked --purge", []],
])(
  "restores a replaced snapshot with the stored values of a hidden field (%s)",
  async (name, policy, expected) => {
    const { load, run, changes } = createImportWorkspace(app, name);
    await load("- --at 2024-01-01 --id id", "id,team\n1,a");
    await load("- --at 2024-01-01 --replace", "id,team\n1,b");
    expect((await run(`field set ${name} team --policy ${policy}`)).code).toBe(0);
    expect((await run(`undo ${name} --at 2024-01-01`)).code).toBe(0);
    expect(await changes()).toEqual([]);
    expect(await listCommandRows(app, "field", "list", name)).toMatchObject([
      { policy: policy.split(" ")[0] },
    ]);
    await run(`field set ${name} team --policy tracked`);
    expect(await changes()).toEqual(expected);
  },
);

test("keeps a merged field's history when the only snapshot with its new name is undone", async () => {
  const { load, run, changes } = createImportWorkspace(app, "merged", {
    "2024-01-01.csv": "id,Dept\n1,a",
    "2024-02-01.csv": "id,Department\n1,a",
  });
  await load(". --id id");
  await run("field merge merged Dept Department");
  await run("undo merged --at 2024-02-01");
  expect(await changes()).toEqual(["01-01 1 Dept →a"]);
});

test.each([
  ["repeats other columns", ["team,site 1,a,b 2,c,d", "team 1,a", "site 1,b"], 0, ["site →b", "team →a"]],
  ["was replaced while empty", ["team 2,", "team 2,x", "team 1,a"], 1, ["team →a", "team a→"]],
])(
  "keeps the values of a dated row that %s when another import is undone",
  async (description, files, undoneIndex, expected) => {
    const source = description.replaceAll(" ", "-");
    const { load, run, changes } = createImportWorkspace(app, source);
    const runIds = [];
    for (const file of files) {
      const csv = `id,at,${file.replace(/ (\d)/g, "\n1,2024-0$1-01")}`;
      await load(`- --id id --at-column at${file.endsWith("x") ? " --replace" : ""}`, csv);
      runIds.push(await getLatestRunId(source));
    }
    await run(`undo ${source} --run ${runIds[undoneIndex]}`);
    expect((await changes()).map((line) => line.slice(8))).toEqual(expected);
  },
);

test("matches rows of one day that are in different chunks, and does not record an exact repeat", async () => {
  const { load, run, changes } = createImportWorkspace(app, "chunks");
  const filler = Array.from({ length: 6 }, (_, id) => `f${id},2024-01-01,${"x".repeat(900_000)}`);
  const loadRows = async (...rows) =>
    expect((await load("- --id id --at-column at", ["id,at,team", ...rows].join("\n"))).code).toBe(0);
  await loadRows("1,2024-01-01,b", "1,2024-01-01,c");
  const firstRunId = await getLatestRunId("chunks");
  const rows = ["1,2024-01-01,a", ...filler, "1,2024-01-01,b", "1,2024-01-01,c"];
  await loadRows(...rows);
  await loadRows(...rows);
  expect(await run(`undo chunks --run ${await getLatestRunId("chunks")}`)).toMatchObject(
    matchOutput(2, /Nothing that run/),
  );
  await run(`undo chunks --run ${firstRunId}`);
  expect((await changes()).filter((line) => line.includes(" 1 team")).map((line) => line.slice(13))).toEqual([
    "a→b",
    "b→c",
    "→a",
  ]);
});

const buildRows = (rows) =>
  ["id,at,team", ...rows.split(" ").map((row) => `1,2024-0${row[0]}-01,${row[1]}`)].join("\n");

test.each([
  ["a cumulative export", ["1a 2b", "1a 2b 3c", "1a 2b 3c 4d"], [1, 0], "1a 2b 3c 4d"],
  ["a rolling window", ["1a 2b", "2b 3c"], [0], "2b 3c"],
  ["a subset", ["1a 2b 3c", "2b"], [0], "2b"],
  ["two exports that repeat the first", ["1a", "1a 2b", "1a 3c"], [0, 1], "1a 3c"],
  ["several rows of one day", ["1a 2b 2c 2b 4e", "1a 2b 2c 2b 3d"], [0], "1a 2b 2c 2b 3d"],
  ["a row that a later export adds to a day", ["1a", "1a 1b"], [1], "1a"],
  ["an export that repeats only the additions of another", ["1a", "1a 2b", "2b 3c"], [0, 1], "2b 3c"],
  ["replaced rows", ["1a 2b", "2x!", "2y!"], [1, 2], "1a 2b"],
])("undoes dated rows with %s", async (description, files, undoneIndexes, expectedRows) => {
  const source = description.replaceAll(" ", "-");
  const { load, run, changes } = createImportWorkspace(app, source);
  const runIds = [];
  for (const rows of files) {
    await load(`- --id id --at-column at${rows.endsWith("!") ? " --replace" : ""}`, buildRows(rows));
    runIds.push(await getLatestRunId(source));
  }
  for (const index of undoneIndexes)
    expect((await run(`undo ${source} --run ${runIds[index]}`)).code).toBe(0);
  expect((await changes()).map((line) => line[1] + line.at(-1)).join(" ")).toBe(expectedRows);
});

test("records the rows of an undone import at the time of the earliest import that repeats it", async () => {
  const { load, run } = createImportWorkspace(app, "inherited");
  const listRecordedTimes = async () =>
    (await listCommandRows(app, "history", "inherited"))
      .sort((a, b) => a.changed_at.localeCompare(b.changed_at))
      .map((row) => row.recorded_at);
  const runIds = [];
  for (const rows of ["1a", "1a 2b", "1a 2b 3c"]) {
    await load("- --id id --at-column at", buildRows(rows));
    runIds.push(await getLatestRunId("inherited"));
  }
  const [, second, third] = await listRecordedTimes();
  await run(`undo inherited --run ${runIds[0]}`);
  expect(await listRecordedTimes()).toEqual([second, second, third]);
  await run(`undo inherited --run ${runIds[1]}`);
  expect(await listRecordedTimes()).toEqual([third, third, third]);
  expect((await run("verify inherited")).code).toBe(0);
});

test("keeps the sequence of each row when 300 rows of one day share a sequence", async () => {
  const { load, run } = createImportWorkspace(app, "crowded");
  const loadRows = async (...rows) =>
    expect((await load("- --id id --at-column at", ["id,at,EFFSEQ,team", ...rows].join("\n"))).code).toBe(0);
  await loadRows("1,2024-01-01,123456789,c", "1,2024-01-01,1,b", ...Array(300).fill("1,2024-01-01,0,a"));
  const firstRunId = await getLatestRunId("crowded");
  await loadRows("1,2024-01-01,123456789,c", "1,2024-01-01,1,b", "1,2024-01-01,0,a");
  const listTransitions = async () =>
    (await listCommandRows(app, "history", "crowded"))
      .map((row) => `${row.old_value}→${row.new_value}`)
      .sort();
  expect(await listTransitions()).toEqual(["a→b", "b→c", "→a"]);
  await run(`undo crowded --run ${firstRunId}`);
  expect(await listTransitions()).toEqual(["a→b", "b→c", "→a"]);
});

test("keeps inherited recorded times in history as known on an earlier day after an erasure", async () => {
  let now = Date.parse("2024-03-01T12:00Z");
  const pastApp = await openTestApp({ now: () => now });
  const { load, run } = createImportWorkspace(pastApp, "hr");
  await load("- --id id --at-column at", "id,at,team\n1,2024-01-01,a");
  const [{ id: firstRunId }] = await listCommandRows(pastApp, "runs");
  now += 3_600_000;
  await load("-", "id,at,team\n1,2024-01-01,a\n2,2024-01-01,b");
  expect((await run(`undo hr --run ${firstRunId}`)).code).toBe(0);
  const expected = await listCommandRows(pastApp, "history", "hr");
  now = Date.parse("2024-03-05T12:00Z");
  await load("-", "id,at,team,site\n1,2024-02-01,b,x\n3,2024-02-01,c,x");
  expect((await run("erase hr 3 --yes")).code).toBe(0);
  expect(await listCommandRows(pastApp, "history", "hr", "--known-on", "2024-03-01")).toEqual(expected);
});
