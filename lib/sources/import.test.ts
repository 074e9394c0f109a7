import { mkdirSync, readdirSync, rmSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { beforeAll, expect, test } from "vitest";
import { commandLine } from "#lib/auth/viewer.ts";
import { openTestApp } from "#test/app.ts";
import { listCommandRows } from "#test/command.ts";
import { buildCsv, createImportWorkspace, matchOutput } from "#test/import-workspace.ts";
import { startImport } from "./import.ts";
import { listSnapshots } from "./snapshots.ts";

let app;
beforeAll(async () => {
  app = await openTestApp();
});

const createWorkspace = (name, files) => createImportWorkspace(app, name, files);

test("records no change between files that differ only in format", async () => {
  const { load, changes } = createWorkspace("mixed", {
    "2024-01-01.csv": "ID,Hire Date,Rate\n01,2024-03-09,1234.50\n",
    "2024-02-01.csv": "Export\nrate;hire_date;id\n1.234,50;9.3.2024;01\n",
    "2024-03-01.json": '[{"id":"01","HireDate":"9 Mar 2024","rate":1234.50}]',
  });
  expect((await load(". --id id")).code).toBe(0);
  expect(await changes()).toEqual(["01-01 01 Hire Date →2024-03-09", "01-01 01 Rate →1234.50"]);
});

test.each([
  ["01", "02"],
  ["02", "01"],
])("records dropped zeros only in a code, until its type is corrected (%s, then %s)", async (...months) => {
  const source = `zeros${months[0]}`;
  const { load, run, changes } = createWorkspace(source, {
    "2024-01-01.csv": "id,Pay Rate,FTE,Step,Tier,Quota\n1,12.50,1.00,1.10,2.50,7.50",
    "2024-02-01.csv": "id,PAYRATE,fte,Step,Tier,Quota\n1,$12.5,100%,1.1,2.5,7.5",
  });
  const listLaterChanges = async () => (await changes()).filter((line) => line.startsWith("02"));
  for (const month of months) await load(`2024-${month}-01.csv --id id --amounts tier`);
  expect(await listLaterChanges()).toEqual(["02-01 1 Step 1.10→1.1"]);
  expect((await load("- --at 2024-03-01 --dry-run", "id,Quota\n1,7.500")).stdout).not.toContain("changed");
  await run(`field set ${source} Step --type number`);
  await run(`field set ${source} Quota --type code`);
  expect(await listLaterChanges()).toEqual(["02-01 1 Quota 7.50→7.5"]);
});

test("records no manager change when a spreadsheet drops the zeros of every id", async () => {
  const { load, changes } = createWorkspace("managers", {
    "2024-01-01.csv": "id,Manager ID,Cost Center\n001,,040\n002,001,040\n003,001,040",
    "2024-02-01.csv": "id,Manager ID,Cost Center\n1,,40\n2,1,040\n3,2,040",
  });
  expect((await load(". --id id")).stderr).toContain("2 changed");
  expect((await changes()).filter((line) => line.startsWith("02"))).toEqual([
    "02-01 001 Cost Center 040→40",
    "02-01 003 Manager ID 001→2",
  ]);
});

test("parses an unchanged line again when its column's date order changes", async () => {
  const { load, changes } = createWorkspace("order", {
    "2024-01-01.csv": "id,d\n1,3/9/2024\n2,25/12/2020",
    "2024-02-01.csv": "id,d\n1,3/9/2024\n2,12/25/2020",
  });
  await load(". --id id");
  expect((await changes()).slice(2)).toEqual(["02-01 1 d 2024-09-03→2024-03-09"]);
});

test("creates no source and stores no option when an import fails", async () => {
  const { load, exists } = createWorkspace("first", {
    "2024-01-01.csv": buildCsv(2),
    "2024-02-01.csv": buildCsv(3),
    "undated.csv": buildCsv(2),
  });
  expect(await load("2024-01-01.csv")).toMatchObject(matchOutput(2, /--id.*seems to be "id"/));
  expect(await load("missing-2024-01-01.csv --id id")).toMatchObject(matchOutput(2, /does not exist/));
  expect(await load("undated.csv --id id")).toMatchObject(matchOutput(2, /--at/));
  expect(await exists()).toBe(false);
  expect((await load("2024-01-01.csv --id id")).code).toBe(0);
  expect((await load("2024-02-01.csv --id key")).code).toBe(2);
  expect((await load("2024-02-01.csv")).code).toBe(0);
});

test("requires --replace for different content at a loaded date, and deletes the stdin spool file", async () => {
  const { load, changes } = createWorkspace("again", {});
  const at = "- --id id --at 2024-01-01";
  await load(at, "id,team\n1,a");
  expect((await load(at, "team;id\na;1")).code).toBe(0);
  expect(await load(at, "id,team\n1,b")).toMatchObject(matchOutput(2, /--replace/));
  expect((await load(`${at} --replace`, "id,team\n1,b")).code).toBe(0);
  expect(await changes()).toEqual(["01-01 1 team →b"]);
  expect(readdirSync(app.spoolDirectory)).toEqual([]);
});

test("continues after a held file, and a dry run reports the same without writing", async () => {
  const files = {
    "2024-01-01.csv": buildCsv(30),
    "2024-02-01.csv": buildCsv(5),
    "2024-03-01.csv": buildCsv(31),
    "2024-04-01.jsonl": "",
  };
  const { load, movements, exists } = createWorkspace("held", files);
  const dry = await load(". --id id --dry-run");
  expect(dry).toMatchObject(matchOutput(3, /25 of the 30/));
  expect(dry.stdout).toMatch(
    /30 joined.*would be held.*25 no longer listed.*would be imported.* 1 joined.*would be held/s,
  );
  expect(await exists()).toBe(false);
  expect(await load(". --id id")).toMatchObject(matchOutput(3, /25 of the 30.*lists nobody/s));
  const before = await movements();
  expect(before).toHaveLength(31);
  expect((await load("2024-02-01.csv --accept --dry-run")).code).toBe(0);
  expect(await movements()).toEqual(before);
  expect((await load("2024-02-01.csv --accept")).code).toBe(0);
  expect(await movements()).toHaveLength(81);
});

test("reports rejected rows by line and records no leaver or change for them", async () => {
  const { load, changes, movements } = createWorkspace("aside", {
    "2024-01-01.csv": "team,id,floor\na,1,1\na,2,1\na,3,1\na,4,1\n",
    "2024-02-01.csv": "team,id,floor\nb,1,1\nc,1,1\nsecret, too,2,9\nb,,1\nb,3,1\nb,3,1\n#REF!,4,1\n",
  });
  const result = await load(". --id id");
  expect(result).toMatchObject(
    matchOutput(0, /line 2, id 1.*line 3, id 1.*line 4, id 2.*line 5: the id is blank/s),
  );
  expect(result.stderr).not.toContain("secret");
  expect(result.stderr).toContain(" 1 changed");
  expect((await changes()).filter((line) => line.startsWith("02"))).toEqual(["02-01 3 team a→b"]);
  expect(await movements()).toHaveLength(4);
});

test("reports a bulk change", async () => {
  const { load } = createWorkspace("flags", {
    "2024-01-01.csv": `${buildCsv(20)}\n00184,a`,
    "2024-02-01.csv": `${buildCsv(20, "id,team", (i) => `${i},b`)}\n184,a`,
  });
  expect(await load(". --id id")).toMatchObject(matchOutput(0, /"team" changed for most/));
});

test("blocks or restricts sensitive columns until an admin overrides the policy", async () => {
  const { load, run, changes } = createWorkspace("private", {
    "2024-01-01.csv": "org,no,SSN,Salary,Seen\nx,1,123-45-6789,10,today",
  });
  expect(await load(". --id org --id no --ignore seen")).toMatchObject(
    matchOutput(0, /Blocked.*"SSN".*Restricted.*"Salary"/s),
  );
  const policies = (await listCommandRows(app, "field", "list", "private")).map(
    (field) => `${field.field_name} ${field.policy}`,
  );
  expect(policies).toEqual(["SSN blocked", "Salary restricted", "Seen ignored"]);
  expect(await changes()).toEqual(['01-01 ["x","1"] Salary →10']);
  expect((await run("field set private ssn --policy restricted --label Number")).code).toBe(0);
  expect((await load(". --replace")).stderr).not.toContain("Blocked");
  expect(await changes()).toEqual(['01-01 ["x","1"] SSN →123-45-6789', '01-01 ["x","1"] Salary →10']);
  expect((await run("field set private nothing --policy tracked")).code).toBe(2);
});

test("suggests a renamed column in either import order, then merges and unmerges it", async () => {
  const { load, run, changes } = createWorkspace("renamed", {
    "2024-01-01.csv": buildCsv(4, "id,Dept,Desk", (i) => `${i},d${i},x`),
    "2024-02-01.csv": buildCsv(4, "id,Team,Seat,Floor", (i) => `${i},d${i === 4 ? 9 : i},y,1`),
  });
  await load("2024-02-01.csv --id id");
  const { stderr } = await load("2024-01-01.csv");
  expect(stderr.match(/field merge .*/g)).toEqual(["field merge renamed Dept Team"]);
  const unmergedChanges = await changes();
  expect((await run("field merge renamed Dept Team")).code).toBe(0);
  expect((await changes()).filter((line) => / 4 (Team|Dept)/.test(line))).toEqual([
    "01-01 4 Team →d4",
    "02-01 4 Team d4→d9",
  ]);
  expect(await run("field merge renamed Seat Floor")).toMatchObject(matchOutput(2, /has both/));
  await run("field unmerge renamed Dept");
  expect(await changes()).toEqual(unmergedChanges);
});

const DATED = {
  dbt: [
    "--at-column dbt_valid_from",
    `ID,team,DBT_SCD_ID,DBT_UPDATED_AT,DBT_VALID_FROM,DBT_VALID_TO
1,b,h2,2024-02-01,2024-02-01 10:00:00.123456+00,
1,a,h1,2024-01-01,2024-01-01 00:00:00+00,2024-02-01 10:00:00.123456+00
2,a,h3,2024-01-01,2024-01-01 00:00:00+00,2024-03-01 00:00:00+00
2,a,h4,2024-04-01,2024-04-01 00:00:00+00,9999-12-31 00:00:00+00`,
  ],
  fivetran: [
    "--at-column _fivetran_start",
    `id,team,_fivetran_start,_fivetran_end,_fivetran_active,_fivetran_synced
1,a,2024-01-01 00:00:00 UTC,2024-01-31 23:59:59.999 UTC,false,2024-05-01
1,b,2024-02-01 00:00:00 UTC,9999-12-31 23:59:59.999 UTC,true,2024-05-02
2,a,2024-01-01 00:00:00 UTC,2024-03-01 08:00:00 UTC,false,2024-05-01
2,a,2024-04-01 00:00:00 UTC,9999-12-31 23:59:59.999 UTC,true,2024-05-03`,
  ],
  "fivetran-deleted": [
    "--at-column _fivetran_synced",
    `{"id":1,"team":"a","_fivetran_deleted":false,"_fivetran_synced":"2024-01-01T00:00:00Z"}
{"id":2,"team":"a","_fivetran_deleted":false,"_fivetran_synced":"2024-01-01T00:00:00Z"}
{"id":2,"team":"a","_fivetran_deleted":true,"_fivetran_synced":"2024-03-01T00:00:00Z"}
{"id":1,"team":"b","_fivetran_deleted":false,"_fivetran_synced":"2024-02-01T00:00:00Z"}
{"id":2,"team":"a","_fivetran_deleted":false,"_fivetran_synced":"2024-04-01T00:00:00Z"}`,
  ],
  packed: [
    "--at-column dbt_valid_from",
    `raw_json,dbt_valid_from,dbt_is_deleted
"{""id"":1,""team"":""a""}",1/1/2024,False
"{""team"":""b"",""id"":1}",2/1/2024,False
"{""id"":2,""team"":""a""}",1/1/2024,False
"{""id"":2,""team"":""a""}",3/1/2024,True
"{""id"":2,""team"":""a""}",4/1/2024,False
"{""id"":2,""team"":""a""}",4/30/2024,False
"{""id"":2,""team"":""z""}",soon,False`,
  ],
};
test.each(Object.entries(DATED))(
  "imports the history and deletions of a %s table idempotently",
  async (name, [option, table]) => {
    const { load, changes, movements } = createWorkspace(name, { "table.csv": table });
    expect((await load(`table.csv --id id ${option}`)).code).toBe(0);
    expect((await load("table.csv")).code).toBe(0);
    expect(await changes()).toEqual(["01-01 1 team →a", "01-01 2 team →a", "02-01 1 team a→b"]);
    expect(await movements()).toEqual([
      "01-01 1 joined",
      "01-01 2 joined",
      "03-01 2 left",
      "04-01 2 returned",
    ]);
  },
);

test.each([
  ["cleared", "1,a,2024-01-01,", []],
  ["postponed", "1,a,2024-01-01,2024-06-30", ["06-30 1 left"]],
  ["continued", "1,a,2024-01-01,2024-04-30\n1,b,2024-05-01,", []],
  ["repeated", "1,a,2024-01-01,2024-04-30", ["04-30 1 left"]],
])("applies a %s end date with --replace, and undoes it", async (name, rows, expected) => {
  const header = "id,team,valid_from,valid_to\n";
  const { load, run, movements } = createWorkspace(name, {
    "first.csv": `${header}1,a,2024-01-01,2024-04-30\n1,a,2024-09-01,2024-10-31\n`,
    "corrected.csv": header + rows,
  });
  const listExits = async () => (await movements()).filter((movement) => movement.endsWith("left"));
  await load("first.csv --id id --at-column valid_from");
  await load("corrected.csv --replace");
  expect(await listExits()).toEqual([...expected, "10-31 1 left"]);
  const [{ id }] = await listCommandRows(app, "runs");
  expect((await run(`undo ${name} --run ${id}`)).code).toBe(0);
  expect(await listExits()).toEqual(["04-30 1 left", "10-31 1 left"]);
});

test("keeps other columns and the recorded time of the dated rows that --replace agrees with", async () => {
  const buildJobs = (title) => `id,at,title\n1,2024-01-01,a\n1,2024-06-01,${title}`;
  const { load, changes } = createWorkspace("job-and-pay");
  await load("- --id id --at-column at", buildJobs("b"));
  await load("-", "id,at,salary\n1,2024-01-01,100\n1,2024-06-01,150\n1,2024-06-01,200");
  const listJanuary = () => listCommandRows(app, "history", "job-and-pay", "--until", "2024-01-31");
  const january = await listJanuary();
  for (const title of "cd") await load("- --replace", buildJobs(title));
  expect(await listJanuary()).toEqual(january);
  expect((await changes()).slice(2)).toEqual([
    "06-01 1 salary 100→150",
    "06-01 1 salary 150→200",
    "06-01 1 title a→d",
  ]);
});

test("does not restore an end date on undo while a later import with --replace clears it", async () => {
  const { load, run, movements } = createWorkspace("cleared-twice");
  for (const end of ["2024-04-30", "2024-06-30", ""])
    await load(
      "- --id id --at-column valid_from --replace",
      `id,team,valid_from,valid_to\n1,a,2024-01-01,${end}`,
    );
  const [cleared, postponed] = await listCommandRows(app, "runs");
  await run(`undo cleared-twice --run ${postponed.id}`);
  expect(await movements()).toEqual(["01-01 1 joined"]);
  await run(`undo cleared-twice --run ${cleared.id}`);
  expect(await movements()).toEqual(["01-01 1 joined", "04-30 1 left"]);
});

test("continues an end date by the first row of a merged id in the same file", async () => {
  const { load, run, movements } = createWorkspace("converted");
  await load(
    "- --id id --at-column valid_from",
    "id,team,valid_from,valid_to\nC1,a,2024-01-01,2024-04-30\nE1,b,2024-05-01,",
  );
  await run("entity merge converted C1 E1");
  expect(await movements()).toEqual(["01-01 E1 joined"]);
  await run("entity unmerge converted C1");
  expect(await movements()).toEqual(["01-01 C1 joined", "04-30 C1 left", "05-01 E1 joined"]);
});

test("reports a cleared end date, and applies it from JSON with --replace", async () => {
  const { load, movements } = createWorkspace("json-ends", {
    "first.json": '{"id":1,"valid_from":"2024-01-01","valid_to":"2024-04-30"}',
    "cleared.json": '{"id":1,"valid_from":"2024-01-01"}',
  });
  await load("first.json --id id --at-column valid_from");
  expect((await load("first.json")).stderr).not.toContain("end date");
  expect(await load("cleared.json")).toMatchObject(
    matchOutput(0, /clears or postpones the end date of 1 .*--replace/),
  );
  await load("cleared.json --replace");
  expect(await movements()).toEqual(["01-01 1 joined"]);
});

test.each([
  ["next-day", "2024-04-30", "2024-05-01", ["closed.csv", "next.csv"]],
  ["same-time", "2024-04-30 10:00", "2024-04-30 10:00", ["next.csv", "closed.csv"]],
])(
  "continues an end date by a %s row of another file, until that is undone",
  async (name, end, start, files) => {
    const header = "id,team,valid_from,valid_to\n";
    const { load, run, movements } = createWorkspace(name, {
      "closed.csv": `${header}1,a,2024-01-01,${end}`,
      "next.csv": `${header}1,b,${start},`,
    });
    for (const file of [...files, "closed.csv"])
      expect((await load(`${file} --id id --at-column valid_from`)).code).toBe(0);
    expect(await movements()).toEqual(["01-01 1 joined"]);
    const { id } = (await listCommandRows(app, "runs"))[2 - files.indexOf("next.csv")];
    await run(`undo ${name} --run ${id}`);
    expect(await movements()).toEqual(["01-01 1 joined", "04-30 1 left"]);
  },
);

test("accepts older effective-dated rows later and records no leaver for a missing id", async () => {
  const { load, run, changes, movements } = createWorkspace("effective", {
    "recent.csv": "id;Effective;team\n1;1.3.2024;c\n2;15.3.2024;a\n",
    "older.csv": "id,Effective,team\n1,2024-02-01,b\n1,2024-01-01,a\n",
  });
  await load("recent.csv --id id --at-column effective");
  await load("older.csv");
  expect(await changes()).toEqual([
    "01-01 1 team →a",
    "02-01 1 team a→b",
    "03-01 1 team b→c",
    "03-15 2 team →a",
  ]);
  expect(await movements()).toEqual(["01-01 1 joined", "03-15 2 joined"]);
  expect(await run("undo effective --at 2024-03-01")).toMatchObject(matchOutput(2, /give --run/));
});

test("classifies the keys of a JSON column and records a dropped key as removed", async () => {
  const { load, changes } = createWorkspace("payload", {
    "table.csv": `id,tracked_at,doc,loader
1,2024-01-01 00:00:00,"{""team"":""a"",""iban"":""DE02"",""rate"":1.10}",x
1,2024-02-01 00:00:00,"{""rate"":1.10}",x`,
  });
  expect(
    await load("table.csv --id id --at-column tracked_at --json-column doc --ignore loader"),
  ).toMatchObject(matchOutput(0, /Blocked.*"iban"/));
  expect(await changes()).toEqual(["01-01 1 rate →1.10", "01-01 1 team →a", "02-01 1 team a→"]);
});

test("syncs new dated files from a directory, continues after an invalid one and skips an undone one", async () => {
  const { cwd, run, write, changes } = createWorkspace("dropped", {
    "2024-01-01.csv": "id,team\n1,a",
    "2024-03-01.csv": "id,team\n1,c",
    "latest.csv": "id,team\n1,z",
    "~$2024-01-01.xlsx": "",
  });
  expect((await run("source add folder dropped --path nowhere --id id")).code).toBe(2);
  await run("source add folder dropped --path . --id id");
  expect(await run("sync dropped")).toMatchObject(matchOutput(0, /"latest.csv"/));
  await run("undo dropped --at 2024-03-01");
  write("2023-12-01.csv", "key\n1");
  write("2024-02-01.csv", "id,team\n1,b");
  expect(await run("sync dropped")).toMatchObject(matchOutput(1, /2023-12-01.csv has no column "id"/));
  expect(await changes()).toEqual(["01-01 1 team →a", "02-01 1 team a→b"]);
  rmSync(`${cwd}/2023-12-01.csv`);
  const quiet = await run("sync dropped");
  expect([quiet.code, quiet.stderr.includes(" read")]).toEqual([0, false]);
  write("2024-02-01.csv", "id,team\n1,edited");
  expect(await run("sync dropped")).toMatchObject(matchOutput(1, /--replace/));
});

test("classifies a nested JSON column by keys that appear after the sample", async () => {
  const record = (id, more = {}) => JSON.stringify({ id, job: { title: "a" }, ...more });
  const wide = Object.fromEntries(Array.from({ length: 200 }, (_, i) => [`c${i}`, ""]));
  const late = [
    ...Array.from({ length: 200 }, (_, i) => record(i + 2, wide)),
    record(1, { about: { ssn: "123" } }),
  ];
  const { load, changes } = createWorkspace("nested", {
    "2024-01-01.jsonl": record(1),
    "2024-02-01.jsonl": [record(0, { job: { salary: 5 } }), ...late].join("\n"),
  });
  expect(await load(". --id id --only job,about")).toMatchObject(
    matchOutput(0, /Blocked.*"about".*Restricted.*"job"/s),
  );
  expect((await changes()).join()).not.toContain("ssn");
  const fields = await listCommandRows(app, "field", "list", "nested");
  expect(fields.find((field) => field.field_name === "job").policy).toBe("restricted");
});

test("rejects a sensitive id column unless --allow-id names it", async () => {
  const { load, exists, movements } = createWorkspace("keyed", {
    "2024-01-01.csv": "SSN,IBAN,DOB,Bank ID,team\n123,DE02,1990-01-01,b1,a",
    "2024-02-01.jsonl": '{"ssn":"123","Bank ID":"b1"}',
  });
  expect((await load("2024-01-01.csv")).stderr).toContain('seems to be "team"');
  for (const id of ["ssn", "team --id iban", "team --id dob", "ssn --ignore ssn", "ssn --allow-id iban"])
    expect(await load(`2024-01-01.csv --id ${id}`)).toMatchObject(
      matchOutput(2, /seems sensitive.*--allow-id/),
    );
  expect(await load("2024-02-01.jsonl --id ssn")).toMatchObject(matchOutput(2, /seems sensitive/));
  expect(await exists()).toBe(false);
  expect((await load("2024-01-01.csv --id bank_id --allow-id bank_id")).code).toBe(0);
  expect((await load("2024-02-01.jsonl")).code).toBe(0);
  expect((await load("2024-02-01.jsonl --id ssn --replace")).code).toBe(2);
  expect(await movements()).toEqual(["01-01 b1 joined"]);
});

test("does not store a blocked value that shifted into the id column", async () => {
  const { load } = createWorkspace("shifted", {
    "2024-01-01.csv": "name,ssn,id\nAnn,111223333,1\nLee, Bo,444556666,2",
  });
  const { stderr } = await load(". --id id");
  expect(stderr).toContain("line 3, id 2");
  expect(stderr).not.toContain("444556666");
});

test("reports duplicate dates, a future date, a skipped subdirectory and an undo without a snapshot", async () => {
  const { cwd, load, run } = createWorkspace("slips", {
    "2024-01-01.csv": buildCsv(1),
    "2024-01-01 (1).csv": buildCsv(2),
    "2024-02-01.csv": buildCsv(0),
    "2094-01-01.csv": buildCsv(1),
  });
  mkdirSync(`${cwd}/2023`);
  expect(await load(". --id id --replace")).toMatchObject(
    matchOutput(2, /Skipped in.*"2023".*one would replace the other/s),
  );
  expect(await load("2094-01-01.csv --id id")).toMatchObject(matchOutput(0, /in the future.*1 record read/s));
  expect(await run("undo slips --at 2024-02-01")).toMatchObject(matchOutput(2, /Nearest: 2094-01-01/));
  expect((await load("2024-02-01.csv")).code).toBe(3);
  expect((await run("undo slips --at 2024-02-01")).code).toBe(0);
  expect((await listSnapshots(app, commandLine, "slips")).held).toEqual([]);
});

test("holds a file that is truncated in the middle of a row", async () => {
  const whole = buildCsv(20, "id,title,team", (i) => `${i},Associate,Sales`);
  const { load, changes, movements } = createWorkspace("cut", {
    "2024-01-01.csv": whole,
    "2024-02-01.csv": whole.slice(0, whole.indexOf("18,") + 9),
    "2024-03-01.csv": `${whole}\nTotal,20`,
    "2024-04-01.csv": `${whole}\n21,Intern\n`,
  });
  expect(await load(". --id id")).toMatchObject(
    matchOutput(3, /02-01.csv is held .* truncated in the middle of line 19/),
  );
  expect((await changes()).filter((line) => !line.startsWith("01"))).toEqual(["04-01 21 title →Intern"]);
  expect((await load("2024-02-01.csv --accept")).code).toBe(0);
  expect(await movements()).toContain("02-01 20 left");
});

test("blocks a column of social security numbers under any name and drops an isolated one", async () => {
  const { load, run, changes } = createWorkspace("social", {
    "2024-01-01.csv": buildCsv(4, "id,Social,Desk", (i) => `${i},123-45-678${i},555-123-4567`),
    "2024-02-01.csv": buildCsv(4, "id,Desk", (i) => `${i},${["123-45-6789", "7"][i - 1] ?? "555-123-4567"}`),
  });
  expect(await load(". --id id")).toMatchObject(
    matchOutput(0, /never stored: "Social"\..*"Desk" that look like/s),
  );
  expect(await changes()).toEqual([
    ...[1, 2, 3, 4].map((id) => `01-01 ${id} Desk →555-123-4567`),
    "02-01 2 Desk 555-123-4567→7",
  ]);
  const importWithSsnId = (more) =>
    run(`import - --at 2024-01-01 --source social-id --id no${more}`, "No,a\n123-45-6789,x");
  expect(await importWithSsnId("")).toMatchObject(matchOutput(2, /seems sensitive.*--allow-id/));
  expect((await importWithSsnId(" --allow-id no")).code).toBe(0);
});

test("drops a social security number that appears after the sample", async () => {
  const { load, run } = createWorkspace("late-ssn", {
    "2024-01-01.csv": buildCsv(
      16_000,
      "id,Social,Desk",
      (i) => `${i},${i === 16_000 ? "123-45-6789" : ""},555-123-4567`,
    ),
  });
  expect(await load(". --id id")).toMatchObject(matchOutput(0, /"Social" that look like .* were not stored/));
  const { stdout } = await run("history late-ssn --entity 16000");
  expect(stdout).toContain("555-123-4567");
  expect(stdout).not.toContain("123-45-6789");
});

test("lists joiners, returners and leavers in a preview, and each sensitive column once", async () => {
  const { load } = createWorkspace("movers", {
    "2024-01-01.csv": "id,Name,Salary\n1,Ana,5\n2,Bo,5",
    "2024-02-01.csv": "id,Name,SALARY\n1,Ana,5",
    "2024-03-01.csv": buildCsv(13, "id,Name", (i) => `${i + 1},${["Bob", "Cy"][i - 1] ?? ""}`),
  });
  const { stdout, stderr } = await load(". --id id --dry-run");
  expect(stdout.match(/(Joined|Returned|No longer listed): .*/g)).toEqual([
    "No longer listed: Bo (2)",
    "Joined: Cy (3), 4, 5, 6, 7, 8, 9, 10, 11, 12, and 2 more",
    "Returned: Bob (2)",
    "No longer listed: Ana (1)",
  ]);
  expect(stderr.match(/Restricted/g)).toHaveLength(1);
});

test("orders the rows of one day by a sequence column, and ends a record by a renamed end column", async () => {
  const { load, changes, movements } = createWorkspace("sequence", {});
  const header = "id,Start Date,End Date,EFFSEQ,team\n";
  await load(
    "- --id id --at-column start_date",
    `${header}1,2024-03-01,,1,c\n2,2024-01-01,2024-01-31,0,a\n2,2024-02-01,2024-04-30,0,b`,
  );
  await load("-", `${header}1,2024-03-01,,0,b`);
  expect((await changes()).filter((line) => line.includes(" 1 "))).toEqual([
    "03-01 1 team b→c",
    "03-01 1 team →b",
  ]);
  expect(await movements()).toEqual(["01-01 2 joined", "03-01 1 joined", "04-30 2 left"]);
});

test.each([
  ["Date de début", "Date de fin"],
  ["Beginndatum", "Endedatum"],
  ["Fecha inicio", "Fecha fin"],
])("ends a record from %s at %s, counts one row, and keeps the end for #N/A", async (start, end) => {
  const { load, movements } = createWorkspace(end.replaceAll(" ", "-").toLowerCase());
  const buildRow = (endDate) => `id;${start};${end};team\n1;2024-01-01;${endDate};a`;
  const { stderr } = await load(
    `- --id id --at-column ${start.replaceAll(" ", "_")}`,
    buildRow("2024-06-30"),
  );
  expect(stderr).toContain("1 record read");
  await load("- --replace", buildRow("#N/A"));
  expect(await movements()).toEqual(["01-01 1 joined", "06-30 1 left"]);
});

test("imports a snapshot for each date in --snapshot-column, in any row order", async () => {
  const content = "id,team,As Of\n1,b,29.02.2024\n1,a,31.01.2024\n2,a,31.01.2024\n2,a,31.03.2024\n";
  const { load, changes, movements } = createWorkspace("stacked", {
    "all.csv": content,
    "bad.csv": `${content}3,a,`,
  });
  expect((await load("all.csv --id id --snapshot-column as_of")).code).toBe(0);
  expect(await changes()).toEqual(["01-31 1 team →a", "01-31 2 team →a", "02-29 1 team a→b"]);
  expect((await movements()).slice(2)).toEqual(["02-29 2 left", "03-31 1 left", "03-31 2 returned"]);
  expect(await load("bad.csv")).toMatchObject(matchOutput(2, /no date in the column "as_of" on line 6/));
});

test("keeps the history of the files that a cancelled import has committed, and names them", async () => {
  const files = Object.fromEntries([1, 2, 3].map((month) => [`2024-0${month}-01.csv`, buildCsv(month)]));
  const { cwd, movements } = createWorkspace("cancelled", files);
  const request = {
    source: "cancelled",
    options: { id: ["id"] },
    files: Object.keys(files).map((name) => ({ name, path: `${cwd}/${name}` })),
  };
  const { run, finished } = startImport(app, commandLine, request);
  while (run.counts.records === 0) await setImmediate();
  app.runs.cancel(run.id);
  const { status, notices } = await finished;
  expect([status, notices.at(-1).message]).toEqual([
    "cancelled",
    expect.stringMatching(/Imported: "2024-01-01.csv". Not imported: "2024-02/),
  ]);
  expect(await movements()).toEqual(["01-01 1 joined"]);
});
