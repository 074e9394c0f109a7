import { expect, test, vi } from "vitest";
import { commandLine } from "#lib/auth/viewer.ts";
import { countChangesByDay } from "#lib/queries/changes/count-changes.ts";
import { listChanges } from "#lib/queries/changes/list-changes.ts";
import { listFacetValues } from "#lib/queries/changes/list-facet-values.ts";
import { findEntity } from "#lib/queries/entities/find-entity.ts";
import { getRestatement } from "#lib/queries/headcount/get-restatement.ts";
import { openQueryContext } from "#lib/queries/query-context.ts";
import { getEntityHistory } from "#lib/queries/timeline/get-entity-history.ts";
import { recoverAfterCrash } from "#lib/sources/crash-recovery.ts";
import { openTestApp } from "#test/app.ts";
import { listCommandRows } from "#test/command.ts";
import { createImportWorkspace, matchOutput } from "#test/import-workspace.ts";
import { getPastState } from "./past-state.ts";

let now = 0;
const app = await openTestApp({ now: () => now });
const setDay = (day) => {
  now = Date.parse(`${day}T12:00Z`);
};
const analyst = { name: "analyst@example.com", role: "analyst", sources: "all", restricted: false };

test("answers for each earlier day as it did on that day, after corrections, merges, a rebuild and an erasure", async () => {
  const { load, run } = createImportWorkspace(app, "hr");
  const readAnswers = (...options) =>
    Promise.all(
      ["history", "roster", "movements", "headcount --from 2024-01-31 --to 2024-03-31"].map(async (line) => {
        const [command, ...args] = line.split(" ");
        const rows = await listCommandRows(app, command, "hr", ...args, ...options);
        return rows.filter(({ entity_id }) => entity_id !== "9");
      }),
    );
  const steps = {
    "2024-02-01": () => load("- --at 2024-01-31 --id id", "id,Department\n1,Sales\n2,Legal\n5,Legal"),
    "2024-04-02": () => load("- --at 2024-03-31", "id,Department\n1,Support\n3,Legal\n5,Legal"),
    "2024-04-05": () =>
      load("- --at 2024-03-31 --replace", "id,Department\n1,Sales\n2,Legal\n3,Legal\n6,Legal"),
    "2024-04-08": () => run("entity merge hr 5 6"),
    "2024-04-11": () => load("- --at 2024-04-10", "id,Department\n1,Sales\n2,Legal\n6,Legal\n9,Legal"),
  };
  const expected = {};
  const expectPastAnswers = async () => {
    for (const [day, answers] of Object.entries(expected))
      expect(await readAnswers("--known-on", day), day).toEqual(answers);
  };
  for (const [day, step] of Object.entries(steps)) {
    setDay(day);
    expect((await step()).code).toBe(0);
    expected[day] = await readAnswers();
  }
  // Until the erasure rebuilds history, every day is read from the live generation.
  await expectPastAnswers();
  expect(new Set(Object.values(expected).map((answers) => JSON.stringify(answers))).size).toBe(5);

  setDay("2024-04-20");
  expect(await listCommandRows(app, "roster", "hr", "--known-on", "2024-04-11")).toHaveLength(4);
  expect((await run("erase hr 9 --yes")).code).toBe(0);
  expect(await listCommandRows(app, "roster", "hr", "--known-on", "2024-04-11")).toHaveLength(3);
  await expectPastAnswers();
  const openContext = (knownOn) => openQueryContext(app, commandLine, "hr", { knownOn });
  expect(
    await getRestatement(await openContext("2024-04-02"), await openContext("2024-04-05"), "2024-03-31"),
  ).toMatchObject({
    reported: 3,
    current: 4,
    entities: [
      { entity: { id: "2" }, effect: 1, kind: "left", isWithdrawn: true },
      { entity: { id: "5" }, effect: -1, kind: "left", isWithdrawn: false },
      { entity: { id: "6" }, effect: 1, kind: "joined", isWithdrawn: false },
    ],
  });
  // Ids 5 and 6 are one person from 8 April until they are unmerged.
  const listRestatedIds = async (reportedOn) =>
    (await getRestatement(await openContext(reportedOn), await openContext(), "2024-01-31")).entities.map(
      ({ entity }) => entity.id,
    );
  expect(await listRestatedIds("2024-04-05")).toEqual([]);
  expect((await run("entity unmerge hr 5")).code).toBe(0);
  expect(await listRestatedIds("2024-04-08")).toEqual([]);
  expect(await run("roster hr --known-on 2024-01-31")).toMatchObject(matchOutput(0, /Nothing was known/));
  expect(await run("roster hr --known-on April")).toMatchObject(matchOutput(2, /must be a date/));
  expect((await run("verify hr")).code).toBe(0);
}, 60_000);

test("after a rebuild, rewrites only the entities that changed since the day", async () => {
  const { load, run } = createImportWorkspace(app, "reversed");
  const loadRows = (day, ...rows) =>
    load(
      `- --at ${day} --id id --replace`,
      ["id,Department,Hire Date,Hours", "1,Sales,2020-01-01,40", "8,Legal,2020-01-01,40", ...rows].join("\n"),
    );
  const readAnswers = async (knownOn) => {
    const context = await openQueryContext(app, commandLine, "reversed", { knownOn });
    const commands = ["history", "roster", "movements", "headcount --from 2024-01-31 --to 2024-04-30"];
    return [
      await countChangesByDay(context, {}),
      await listFacetValues(context, {}, "department"),
      ...(await Array.fromAsync(commands, (line) => {
        const [command, ...args] = line.split(" ");
        return listCommandRows(
          app,
          command,
          "reversed",
          ...args,
          ...(knownOn ? ["--known-on", knownOn] : []),
        );
      })),
    ];
  };
  const hire = "3,Legal,2024-02-10,20";
  const steps = {
    "2024-07-01": () => loadRows("2024-01-31", "2,Legal,2021-01-01,12.5"),
    "2024-07-02": () => loadRows("2024-03-31", "2,Sales,2021-01-01,12.50", hire),
    // A late snapshot without entity 3 moves its hire, although it stores no version of it.
    "2024-07-03": () => loadRows("2024-02-29", "2,Legal,2021-01-01,12.5"),
    "2024-07-04": () => loadRows("2024-04-30", "2,Support,2021-01-01,30", hire, "4,Sales,2024-04-02,40"),
    "2024-07-05": () => run("undo reversed --at 2024-03-31"),
    // This step supersedes rows of the generation that the past states are based on.
    "2024-07-06": async () => [await run("rebuild reversed"), await loadRows("2024-04-15", hire)].at(-1),
  };
  const expected = {};
  for (const [day, step] of Object.entries(steps)) {
    setDay(day);
    expect((await step()).code).toBe(0);
    expected[day] = await readAnswers();
  }
  setDay("2024-07-07");
  for (const [day, answers] of Object.entries(expected)) expect(await readAnswers(day), day).toEqual(answers);

  const collection = app.getCollection((await openQueryContext(app, commandLine, "reversed")).collection.id);
  const current = await collection.getState();
  const { model } = await getPastState(collection, current, Date.parse("2024-07-05"));
  expect(model.baseGeneration).toBe(current.model.generation);
  // The past states outlast housekeeping, and the replacement of their base.
  await recoverAfterCrash(app);
  expect((await run("verify reversed")).code).toBe(0);
  await run("rebuild reversed");
  expect(await readAnswers("2024-07-04")).toEqual(expected["2024-07-04"]);
}, 60_000);

test("hides an undone import's values under the policy that they caused, and applies the current row scope", async () => {
  const { load, run, policies } = createImportWorkspace(app, "undone");
  setDay("2024-05-01");
  await load("- --at 2024-01-01 --id id", "id,Department,Location\n1,Sales,Oslo\n2,Legal,Rome");
  setDay("2024-05-02");
  await load("- --at 2024-02-01", 'id,Department,Location\n1,"{""salary"":5}",Oslo\n2,Legal,Rome');
  setDay("2024-05-03");
  await run("undo undone --at 2024-02-01");
  expect(await policies()).toContain("Department tracked");

  const listValues = async (viewer, knownOn) => {
    const context = await openQueryContext(app, viewer, "undone", { knownOn });
    const { rows } = await listChanges(context, { openings: true }).fetchPage({ limit: 10 });
    const { fields } = await getEntityHistory(context, await findEntity(context, "1"));
    return new Set([...rows, ...[...fields.values()].flat()].map(({ newValue }) => newValue));
  };
  expect(await listValues(commandLine, "2024-05-02")).toContain('{"salary":5}');
  expect(await listValues(analyst, "2024-05-02")).toEqual(new Set(["Oslo", "Rome"]));
  const scopes = [{ collection: "undone", field: "Location", value: "Oslo" }];
  expect(await listValues({ ...analyst, scopes }, "2024-05-01")).toEqual(new Set(["Sales", "Oslo"]));
});

test("includes scheduled changes only for a future date", async () => {
  const { load } = createImportWorkspace(app, "ahead");
  setDay("2024-06-01");
  await load(
    "- --id id --at-column at",
    "id,at,Department\n1,2024-01-01,Sales\n1,2024-07-01,Legal\n2,2024-07-01,Sales",
  );
  const list = (line) => listCommandRows(app, ...line.split(" "));
  expect(await list("roster ahead --as-of 2024-06-30")).toEqual(await list("roster ahead"));
  expect(await list("history ahead")).toHaveLength(1);
  expect(await list("history ahead --until 2024-07-01")).toHaveLength(3);
  expect((await list("roster ahead --as-of 2024-07-01")).map(({ fields }) => fields.Department)).toEqual([
    "Legal",
    "Sales",
  ]);
  expect(await list("headcount ahead --from 2024-06-15 --to 2024-07-31 --by Department")).toMatchObject([
    { group: "Legal", opening: 0, transfers_in: 1, closing: 1 },
    { group: "Sales", opening: 1, hires: 1, transfers_out: 1, closing: 1 },
  ]);
});

test("a restatement looks up only the ids that are merged or have a variant", async () => {
  const { load } = createImportWorkspace(app, "turnover");
  const buildFile = (...ids) => ["id,Name", ...ids.map((id) => `${id},Person`)].join("\n");
  setDay("2025-01-01");
  await load("- --id id --at 2025-01-01", buildFile("007", "a", "b", "c"));
  setDay("2025-02-01");
  await load("- --accept --at 2025-02-01", buildFile("7", "d", "e", "f"));
  const past = await openQueryContext(app, commandLine, "turnover", { knownOn: "2025-01-15" });
  const latest = await openQueryContext(app, commandLine, "turnover");
  const select = vi.spyOn(latest, "select");
  expect((await getRestatement(past, latest, "2025-02-01")).entities).toHaveLength(6);
  expect(latest.listCandidateKeys).toBeDefined();
  expect(select.mock.calls.filter(([, params]) => params.id)).toEqual([]);
});
