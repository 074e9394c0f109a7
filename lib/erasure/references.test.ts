import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { getUser, toViewer } from "#lib/auth/users.ts";
import { commandLine } from "#lib/auth/viewer.ts";
import { findEntity } from "#lib/queries/entities/find-entity.ts";
import { openQueryContext } from "#lib/queries/query-context.ts";
import { startRebuild } from "#lib/sources/rebuild.ts";
import { previewUploads } from "#lib/sources/upload-preview.ts";
import { receiveUpload, uploadRequestSchema } from "#lib/sources/uploads.ts";
import { listSavedViews, saveView } from "#lib/views/manage-views.ts";
import { createTempDirectory, openTestApp } from "#test/app.ts";
import { buildFeedBatch, buildStatedValues, createTestCollection, job } from "#test/collection.ts";
import { listCommandRows, runCheckedCommand, runTestCommand } from "#test/command.ts";
import { findStoredFilesContaining } from "#test/file-search.ts";
import { connectHubspot } from "#test/hubspot.ts";
import { createRetentionTask } from "./retention.ts";

const app = await openTestApp();
const cwd = createTempDirectory();

const run = (command) => runCheckedCommand(app, command.split(" "), { cwd });

function importRows(source, date, ...lines) {
  writeFileSync(join(cwd, `${date}.csv`), `${lines.join("\n")}\n`);
  return run(`import ${date}.csv --source ${source} --id id`);
}

async function getValues(source, field) {
  return Object.fromEntries(
    (await listCommandRows(app, "roster", source)).map((row) => [row.entity_id, row.fields[field]]),
  );
}

test("masks an erased manager's name, email and id in other rows, now and in later imports", async () => {
  const lines = [
    "id,First Name,Last Name,Email,Manager,Supervisor ID,Grade",
    "7,Quentin,Quokka,qq@example.com,,,1",
    '2,Kim,Abel,kim@example.com,"QUOKKA, Quentin",7,7',
    "3,Lee,Ash,lee@example.com,Quentin Quokka (7),7,7",
    "4,Max,Bell,max@example.com,qq@example.com,2,7",
    "5,Noa,Cole,noa@example.com,Kim Abel,2,7",
  ];
  await importRows("hr", "2024-01-01", ...lines);
  await run("erase hr 7 --yes");
  expect(await getValues("hr", "Manager")).toEqual({
    2: "(erased)",
    3: "(erased)",
    4: "(erased)",
    5: "Kim Abel",
  });
  expect(await getValues("hr", "Supervisor ID")).toEqual({ 2: "(erased)", 3: "(erased)", 4: "2", 5: "2" });
  expect(await getValues("hr", "Grade")).toEqual({ 2: "7", 3: "7", 4: "7", 5: "7" });

  expect((await importRows("hr", "2024-02-01", ...lines)).stderr).toMatch(/1 row .*erased/);
  expect(await listCommandRows(app, "history", "hr", "--since", "2024-02-01")).toEqual([]);
  expect(findStoredFilesContaining(app, "Quokka", "QUOKKA", "qq@example.com")).toEqual([]);
  await run("verify hr");
});

test("masks a manager's name that is split over two fields, except a part that someone else has", async () => {
  const lines = [
    "id,First Name,Last Name,Manager First Name,Manager Last Name",
    "1,Kim,Wombat,,",
    "2,Kim,Abel,Kim,Wombat",
    "3,Lee,Ash,Kim,Abel",
  ];
  await importRows("split", "2024-01-01", ...lines);
  await run("erase split 1 --yes");
  await importRows("split", "2024-02-01", ...lines, "4,Max,Bell,Kim,WOMBAT");
  expect(await getValues("split", "Manager Last Name")).toEqual({ 2: "(erased)", 3: "Abel", 4: "(erased)" });
  expect(await getValues("split", "Manager First Name")).toEqual({ 2: "Kim", 3: "Kim", 4: "Kim" });
  expect(findStoredFilesContaining(app, "Wombat", "WOMBAT")).toEqual([]);
});

test("masks a last name only in a field for last names, also one that is added after the erasure", async () => {
  const lines = ["1,Kim,Dingo", "2,Lee,Ash"];
  await importRows("added", "2024-01-01", "id,First Name,Last Name", ...lines);
  await run("erase added 1 --yes");
  const header = "id,First Name,Last Name,Manager Last Name,Owner";
  await importRows("added", "2024-02-01", header, `${lines[1]},Dingo,Dingo`);
  expect(await getValues("added", "Owner")).toEqual({ 2: "Dingo" });
  expect(await getValues("added", "Manager Last Name")).toEqual({ 2: "(erased)" });
});

test("a view that filters on the department needs access to that field, and is deleted by its purge", async () => {
  await importRows("units", "2024-01-01", "id,Name,Department,Manager", "1,Kim Abel,Emu Unit,Lee Ash");
  const queries = { changes: "department=Emu+Unit", events: "manager=Lee+Ash", headcount: "group=Emu+Unit" };
  for (const [name, query] of Object.entries(queries))
    await saveView(app, commandLine, {
      name,
      query,
      isShared: true,
      collection: "units",
      page: `/${name}`,
      exportName: name,
    });
  await run("user add units@example.com --role analyst --sources units");
  const listNames = async () =>
    (await listSavedViews(app, toViewer(getUser(app, "units@example.com")))).map(({ name }) => name);
  expect(await listNames()).toEqual(["changes", "events", "headcount"]);
  await run("field set units Manager --policy restricted");
  expect(await listNames()).toEqual(["changes", "headcount"]);
  await run("field set units Department --policy blocked");
  expect(await listNames()).toEqual([]);
  await run("purge units Department --yes");
  expect(findStoredFilesContaining(app, "Emu+Unit")).toEqual([]);
  await run("source remove units --yes");
});

test("erases every id of a person, and skips a new spelling of the id", async () => {
  await importRows("ids", "2024-01-01", "id,Name", "C-9,Nina Numbat", "2,Kim Abel");
  await importRows("ids", "2024-02-01", "id,Name", "00184,Nina Numbat", "2,Kim Abel");
  await importRows("ids", "2024-03-01", "id,Name", "184,Nina Numbat", "2,Kim Abel");
  await run("entity merge ids C-9 184");
  await run("erase ids 184 --yes");
  await importRows("ids", "2024-04-01", "id,Name", "184.0,Nina Numbat", "2,Kim Abel", "3,Lee Ash");
  expect(await getValues("ids", "Name")).toEqual({ 2: "Kim Abel", 3: "Lee Ash" });
  expect(findStoredFilesContaining(app, "Numbat")).toEqual([]);
  await run("verify ids");
});

test("the import preview omits and counts an erased person's row, also for a source that was removed", async () => {
  await importRows("preview", "2024-01-01", "id,Name,Locker", "007,Wes Wombat,W1", "2,Kim Abel,L2");
  await run("erase preview 007 --yes");
  const bytes = Buffer.from("id,Name,Locker\n7.0,Wes Wombat,W1\n2,Kim Abel,L2\n");
  const token = await receiveUpload(app, commandLine, {
    name: "2024-02-01.csv",
    size: bytes.length,
    bytes: [bytes],
  });
  const request = { source: "preview", files: [{ token }], options: {}, accept: false, replace: false };
  const readPreview = async () => {
    const events = [];
    await previewUploads(app, commandLine, uploadRequestSchema.parse(request), job.signal, (event) =>
      events.push(event),
    );
    return JSON.stringify(events);
  };
  const previews = [await readPreview()];
  await run("source remove preview --yes");
  for (const preview of [...previews, await readPreview()]) {
    expect(preview).toMatch(/Kim Abel.*1 row .*erased/);
    expect(preview).not.toMatch(/Wombat|"W1"|"7\.0"/);
  }
});

test("keeps a name that another person shares, and says so", async () => {
  await importRows(
    "twins",
    "2024-01-01",
    "id,Name,Manager",
    "1,Sam Gray,",
    "2,Sam Gray,",
    "3,Kim Abel,Sam Gray",
  );
  expect((await run("erase twins 1 --yes")).stderr).toContain("has the same name");
  expect(await getValues("twins", "Manager")).toEqual({ 2: undefined, 3: "Sam Gray" });
});

test.each([
  ["a new hire has the same name", "hired", ["9,Sam Gray,"]],
  ["the id is readmitted", "readmitted", []],
])("stops masking an erased manager's name when %s", async (_, source, newRows) => {
  await importRows(source, "2024-01-01", "id,Name,Manager", "1,Sam Gray,", "2,Kim Abel,Sam Gray");
  await run(`erase ${source} 1 --yes`);
  const lines = ["id,Name,Manager", "2,Kim Abel,Sam Gray", ...newRows];
  await importRows(source, "2024-02-01", ...lines);
  expect((await getValues(source, "Manager"))[2]).toBe("(erased)");
  if (source === "readmitted") await run("readmit readmitted 1");
  await importRows(source, "2024-03-01", ...lines);
  expect((await getValues(source, "Manager"))[2]).toBe("Sam Gray");
});

test("erases a person from row scopes, from filters on their id, and from notices with another spelling of it", async () => {
  const lines = [
    "id,Name,Manager,Supervisor ID,Grade",
    "70413,Bea Bilby,,,1",
    "2,Kim Abel,Bea Bilby,70413,70413",
  ];
  await importRows("traces", "2024-01-01", ...lines, "3,Lee Ash,Kim Abel,2,1");
  await importRows("traces", "2024-02-01", ...lines, "3,Lee Ash,Kim Abel,2,1", "0070413,a,b,c,d,e,f");
  const scopes = ["Manager=Bea Bilby", "Manager=Kim Abel"].flatMap((scope) => ["--scope", `traces:${scope}`]);
  await runTestCommand(app, ["user", "add", "ana@example.com", "--role", "analyst", ...scopes]);
  const queries = {
    directory: "is=3:70413",
    changes: "field=Supervisor+ID&new=70413",
    events: "by=Supervisor+ID&group=70413",
    grade: "is=4:70413",
  };
  for (const [name, query] of Object.entries(queries))
    await saveView(app, commandLine, {
      name,
      query,
      isShared: true,
      collection: "traces",
      page: "",
      exportName: name,
    });
  expect(findStoredFilesContaining(app, "0070413")).not.toEqual([]);

  await run("erase traces 70413 --yes");
  expect(findStoredFilesContaining(app, "Bilby", "0070413")).toEqual([]);
  expect(await listSavedViews(app, commandLine)).toMatchObject([{ name: "grade" }]);
  const context = await openQueryContext(app, toViewer(getUser(app, "ana@example.com")), "traces");
  expect([await findEntity(context, "2"), await findEntity(context, "3")]).toMatchObject([
    undefined,
    { id: "3" },
  ]);
});

test("erases an id that is the position of a HubSpot scan, and does not store it as a position again", async () => {
  const crm = await connectHubspot(app, { objects: "products", now: Date.now });
  const ids = Array.from(
    { length: 250 },
    () => `${crm.store.createRecord({ name: "Product" }, { at: 1e12 })}`,
  );
  await crm.sync();
  const failAfterPage = async (index) => {
    crm.simulator.onRequest = ({ query }) => query.get("after") === ids[index] && { status: 418 };
    expect((await crm.trySync("--full")).code).toBe(1);
    return (await crm.getCursors()).unlisted.running?.after;
  };
  const position = `"after":"${ids[200]}"`;
  expect(await failAfterPage(200)).toBe(ids[200]);
  expect(findStoredFilesContaining(app, position)).not.toEqual([]);

  await run(`erase ${crm.collection} ${ids[200]} --yes`);
  expect(findStoredFilesContaining(app, position)).toEqual([]);
  expect(await failAfterPage(200)).toBe(ids[100]);
  crm.simulator.onRequest = undefined;
  await crm.sync("--full");
  expect(Object.keys(await crm.getRoster())).toEqual(ids.toSpliced(200, 1));
  expect(findStoredFilesContaining(app, position)).toEqual([]);
});

test("masks an erased person as the author and in stated values", async () => {
  const { name, ingest, history } = await createTestCollection(app);
  const statedValues = [
    [
      buildStatedValues("e2", [
        ["manager", "2024-01-15", "Wanda Wombat", "Wanda Wombat"],
        ["title", "2024-01-16", "Lead", "Kim Abel"],
      ]),
    ],
  ];
  await ingest(buildFeedBatch([{ id: "e1", at: "2024-01-01", name: "Wanda Wombat" }], { statedValues }));
  await run(`erase ${name} e1 --yes`);
  expect(await history()).toMatchObject([
    { new_value: "(erased)", changed_by: "(erased)" },
    { new_value: "Lead", changed_by: "Kim Abel" },
  ]);
  expect(findStoredFilesContaining(app, "Wombat")).toEqual([]);
});

test("erases while another source is rebuilt, and directly after an undo", async () => {
  const rows = Array.from({ length: 6 }, (_, i) => `${i},Person ${i}`);
  await importRows("busy", "2024-01-01", "id,Name", ...rows);
  for (let id = 0; id < 3; id++) {
    await importRows("busy", "2024-02-01", "id,Name", ...rows.map((row) => `${row}b`));
    await run("undo busy --at 2024-02-01");
    const rebuilds = ["hr", "twins"].map((name) => startRebuild(app, commandLine, name).finished);
    await run(`erase busy ${id} --yes`);
    expect(await Promise.all(rebuilds)).toMatchObject([{ status: "done" }, { status: "done" }]);
  }
});

test("a retention rule is previewed, is off until confirmed, and erases only those who left before its period", async () => {
  const header = "id,Name,Status";
  const lastYear = new Date().getUTCFullYear() - 1;
  await importRows(
    "kept",
    "2015-01-01",
    header,
    "old,A,Active",
    "rehired,B,Active",
    "recent,C,Active",
    "staying,D,Active",
  );
  await importRows(
    "kept",
    "2016-01-01",
    header,
    "old,A,Terminated",
    "rehired,B,Terminated",
    "recent,C,Active",
    "staying,D,Active",
  );
  await importRows(
    "kept",
    `${lastYear}-01-01`,
    header,
    "old,A,Terminated",
    "rehired,B,Active",
    "recent,C,Terminated",
    "staying,D,Active",
  );
  const listIds = async () => Object.keys(await getValues("kept", "Name"));

  expect(await listCommandRows(app, "retention", "kept", "--years", "3")).toEqual([
    { entity_id: "old", left_on: "2016-01-01" },
  ]);
  expect(await listCommandRows(app, "audit", "--source", "kept")).toContainEqual(
    expect.objectContaining({ detail: "retention command" }),
  );
  await createRetentionTask(app).run();
  expect(await listIds()).toContain("old");

  await run("retention kept --years 3 --yes");
  await createRetentionTask(app).run();
  expect(await listIds()).toEqual(["recent", "rehired", "staying"]);
  expect((await run("retention kept --off")).stderr).toContain("off");
});

test("the subject access export has one person's changes, versions and audit entries, and nobody else's", async () => {
  await importRows("access", "2024-01-01", "id,Name,Salary", "1,Ada Okafor,91000", "2,Ben Ruiz,50000");
  await importRows("access", "2024-02-01", "id,Name,Salary", "1,Ada Okafor,95000", "2,Ben Ruiz,50000");
  await run("subject-access access 1");
  const { stdout } = await run("subject-access access 1");
  expect(JSON.parse(stdout)).toMatchObject({
    changes: [
      { new_value: "Ada Okafor" },
      { new_value: "91000" },
      { old_value: "91000", new_value: "95000" },
    ],
    versions: [
      { listed: true, values: { Name: "Ada Okafor", Salary: "91000" } },
      { values: { Salary: "95000" } },
    ],
    audit_log: [{ action: "export", detail: "subject access export", fields: ["Salary"] }],
  });
  expect(stdout).not.toContain("Ben");
  expect((await runTestCommand(app, ["subject-access", "access", "9"])).code).toBe(2);
});
