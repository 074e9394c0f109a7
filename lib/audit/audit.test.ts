import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { COLLECTION_EXPORTS } from "#app/export/exports.ts";
import { loadEntityPage } from "#components/timeline/entity-page.ts";
import { loadCareerFacts } from "#components/timeline/load-career-facts.ts";
import { loadEntityParams } from "#components/timeline/query.ts";
import { commandLine, scheduler } from "#lib/auth/viewer.ts";
import { FieldtrailError } from "#lib/errors.ts";
import { findEntity } from "#lib/queries/entities/find-entity.ts";
import { getAuditPage } from "#lib/queries/list-audit-entries.ts";
import { openQueryContext } from "#lib/queries/query-context.ts";
import { listPendingFields } from "#lib/sources/fields.ts";
import { startSync } from "#lib/sources/sync.ts";
import { createTempDirectory, openTestApp } from "#test/app.ts";
import { buildSnapshotBatch, createTestCollection } from "#test/collection.ts";
import { listCommandRows, runTestCommand } from "#test/command.ts";
import { createImportWorkspace } from "#test/import-workspace.ts";
import { linkNewCollection } from "#test/links.ts";
import { startNextReview } from "#test/reviews.ts";
import { collectExport } from "#test/series.ts";
import { writeAuditEntry } from "./entries.ts";
import { describeExport } from "./export-event.ts";

const app = await openTestApp();
const ana = { name: "ana@example.com", role: "analyst", sources: "all", restricted: false };
const listEntries = (...filters) => listCommandRows(app, "audit", ...filters);

test("records one view per visit, and omits the id and name after an erasure", async () => {
  const { name, ingest } = await createTestCollection(app);
  const buildSnapshot = (at, id, person) =>
    buildSnapshotBatch(
      at,
      [
        { id: "e1", name: "Kim" },
        { id, name: person },
      ],
      ["name"],
    );
  await ingest(buildSnapshot("2024-01-01", "e2", "Lee"));
  for (const entityId of ["e1", "e2", "e2"]) {
    const { audit } = await openQueryContext(app, ana, name);
    audit.begin({ action: "view", entityId });
    await audit.finish();
  }
  expect(await listEntries("--source", name, "--action", "view")).toMatchObject([
    { actor: ana.name, entity_id: "e2", name: "Lee" },
    { actor: ana.name, entity_id: "e1", name: "Kim" },
  ]);

  await runTestCommand(app, ["erase", name, "e2", "--yes"]);
  // The new entity reuses the erased entity's key.
  await ingest(buildSnapshot("2024-02-01", "e3", "Max"));
  expect(await listEntries("--entity", "e2")).toMatchObject([
    { action: "erase", actor: "command line", entity_id: "", name: "" },
    { action: "view", actor: ana.name, entity_id: "", name: "" },
  ]);
});

test("records the career facts of a person as a view of that person", async () => {
  const { name, ingest } = await createTestCollection(app);
  await ingest(buildSnapshotBatch("2024-01-01", [{ id: "e1", name: "Kim" }], ["name"]));
  const context = await openQueryContext(app, ana, name);
  await loadCareerFacts(context, "e1");
  await context.audit.finish({ action: "read" });
  expect(await listEntries("--source", name, "--actor", ana.name)).toMatchObject([
    { action: "view", name: "Kim" },
  ]);
});

test("records a person's page and its career facts in one entry", async () => {
  const { load } = createImportWorkspace(app, "career");
  await load("- --at 2024-01-01 --id id", "id,Name,Title,Salary,Birth Date\n1,Kim,Lead,91000,1990-01-01");
  const viewer = { ...ana, restricted: true };
  const [page, lookup] = await Promise.all([1, 2].map(() => openQueryContext(app, viewer, "career")));
  const entity = await findEntity(page, "1");
  page.audit.begin({ action: "view", entityId: entity.id, entityKey: entity.key });
  await loadEntityPage(page, entity, loadEntityParams(""));
  await loadCareerFacts(lookup, "1");
  for (const { audit } of [page, lookup]) await audit.finish();
  expect(await listEntries("--source", "career", "--actor", ana.name)).toMatchObject([
    { action: "view", fields: ["Birth Date", "Salary"] },
  ]);
});

test("describes an export by its filter names, without their values", () => {
  const query = new URLSearchParams("collection=hr&format=csv&q=Lee&since=2024-01-01");
  expect(describeExport("directory", query).detail).toBe("directory, CSV, by search text, since 2024-01-01");
});

test("records which restricted fields each command read, and groups repeats", async () => {
  const cwd = createTempDirectory();
  writeFileSync(join(cwd, "2024-01-01.csv"), "id,Name,Salary,Gender\n1,Kim,91000,F\n");
  for (const args of [
    "import . --source pay --id id",
    "history pay --field Name",
    "history pay --field Salary",
    "roster pay",
    "roster pay",
  ])
    expect(await runTestCommand(app, args.split(" "), { cwd })).toMatchObject({ code: 0 });
  expect(await listEntries("--source", "pay", "--action", "read")).toMatchObject([
    { detail: "roster command", fields: ["Gender", "Salary"] },
    { detail: "history command", fields: ["Salary"] },
    { detail: "history command", fields: [] },
  ]);
  expect(await listEntries("--field", "gender")).toMatchObject([{ detail: "roster command" }]);
  expect(JSON.stringify(await listEntries())).not.toContain("91000");
});

test("every export whose rows depend on the pay grant names the pay field in its entry", async () => {
  const name = "exports";
  const { load } = createImportWorkspace(app, name, {
    "2024-01-01.csv": "id,Name,Title,Salary\ne1,Kim,Clerk,91000",
    "2024-02-01.csv": "id,Name,Title,Salary\ne1,Kim,Lead,99000",
  });
  await load(". --id id");
  await startNextReview(app, name, { from: "2024-01-15", to: "2024-02-15" });
  await linkNewCollection(app, name, [{ id: "e1", Salary: "1" }]);
  // The overview only counts changes.
  const { overview: _overview, ...exporters } = COLLECTION_EXPORTS;
  const exportsWithPay = [];
  for (const [view, exporter] of Object.entries(exporters)) {
    const field = /pairs|values|statistics/.test(view) ? { field: "Salary" } : {};
    const query = {
      id: "e1",
      from: "2024-01-01",
      columns: "3",
      ...field,
      ...(view === "discrepancies" && { kind: "all" }),
    };
    const [withPay, withoutPay] = await Array.fromAsync([["pay"], false], async (restricted) => {
      const context = await openQueryContext(app, { ...ana, restricted }, name);
      context.audit.begin(describeExport(view, new URLSearchParams()));
      return collectExport(exporter, context, query, app).then(JSON.stringify, String);
    });
    if (withPay !== withoutPay) exportsWithPay.push(view);
  }
  const entries = await listEntries("--source", name, "--field", "Salary");
  expect(exportsWithPay).toEqual(
    expect.arrayContaining(["directory", "changes", "differences", "discrepancies", "events", "review"]),
  );
  expect(exportsWithPay.filter((view) => !entries.some(({ detail }) => detail === view))).toEqual([]);
});

test("records user changes and user-started runs, but not scheduled runs", async () => {
  const { name } = await createTestCollection(app);
  await startSync(app, scheduler, name).finished;
  await runTestCommand(app, ["rebuild", name]);
  await runTestCommand(app, ["user", "add", "bo@example.com", "--role", "analyst", "--sources", name]);
  expect((await listEntries()).slice(0, 3).map(({ detail }) => detail)).toEqual([
    `added bo@example.com as an analyst of ${name}, without restricted fields`,
    "rebuild",
    "added the source (files)",
  ]);
});

test("marks a field change that failed", async () => {
  const { name } = await createTestCollection(app);
  const request = { kind: "fields", source: name, actor: ana.name, detail: "blocked pay" };
  await app.runs.start(request, () => Promise.reject(new FieldtrailError("input", "No such field.")))
    .finished;
  expect(await listEntries("--source", name, "--actor", ana.name)).toMatchObject([
    { detail: "failed: blocked pay" },
  ]);
});

test("pages and exports each entry once when 5,010 entries share a timestamp", async () => {
  const details = Array.from({ length: 5010 }, (_, i) => `${i}`);
  await Promise.all(
    details.map((detail) => writeAuditEntry(app, { name: "busy" }, { action: "setting", detail })),
  );
  expect((await listEntries("--actor", "busy")).map(({ detail }) => detail)).toEqual(details.toReversed());
  const page = await getAuditPage(app, commandLine, { actor: "busy" }, { offset: 5008, limit: 100 });
  expect(page).toMatchObject({ total: 5010, entries: [{ detail: "1" }, { detail: "0" }] });
  expect(await listEntries("--until", "2020-01-01")).toEqual([]);
});

test("records the pending fields whose sample values an admin was shown", async () => {
  const cwd = createTempDirectory();
  writeFileSync(join(cwd, "2024-01-01.csv"), "id,Name,CUSTOM01\n1,Kim,x\n");
  await runTestCommand(app, ["import", ".", "--source", "samples", "--id", "id"], { cwd });
  expect(await listPendingFields(app, commandLine, "samples", 10)).toEqual({
    names: ["CUSTOM01"],
    examples: [["x"]],
  });
  expect(await listEntries("--field", "CUSTOM01")).toMatchObject([
    { action: "read", detail: "sample values of pending fields" },
  ]);
});

test("describes a field edit by the settings that it changes", async () => {
  const { name, ingest } = await createTestCollection(app);
  await ingest(buildSnapshotBatch("2024-01-01", [{ id: "1", Desk: "4" }], ["Desk"]));
  await runTestCommand(app, ["field", "set", name, "Desk", "--policy", "tracked", "--label", "Seat"]);
  await app.auditLog.flush();
  expect((await listEntries("--source", name, "--action", "setting"))[0].detail).toBe(
    'made "Desk" tracked and set the label of "Desk" to "Seat"',
  );
});
