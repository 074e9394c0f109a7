import { beforeAll, expect, test } from "vitest";
import { commandLine } from "#lib/auth/viewer.ts";
import { openTestApp } from "#test/app.ts";
import {
  buildFeedBatch,
  buildSnapshotBatch,
  buildStatedValues,
  createTestCollection,
} from "#test/collection.ts";
import { runTestCommand } from "#test/command.ts";
import { getFeedPage } from "../changes/get-feed-page.ts";
import { countEntitiesByValue } from "../entities/count-entities-by-value.ts";
import { openQueryContext } from "../query-context.ts";
import { addManagerLabels, addMatchingManagerLabels } from "./label-managers.ts";
import { resolveManagers } from "./resolve-managers.ts";
import { searchEntities } from "./search-entities.ts";

/** Has every letter that `normalizeSearchText` replaces, so that finding it shows that SQL agrees. */
const UNUSUAL_NAME = "ẞæŒøŁđðÞıħΣΟΣ’xʼ\u200dﬁ";
const buildPerson = (id, firstName, lastName, rest = {}) => ({ id, firstName, lastName, ...rest });
const unchangedPeople = [
  buildPerson("2", "Søren", "O’Brien", {
    workEmail: "sob@example.com",
    employeeNumber: "3",
    jobTitle: "Chef",
  }),
  buildPerson("3", "Ann", "Lee", { preferredName: "Annie", supervisorId: "3" }),
  buildPerson("4", "Ann", "Lee"),
  buildPerson("a/b %", "Joanna", "Straße"),
  buildPerson("6", "美咲", "田中"),
  buildPerson("7", "Q", UNUSUAL_NAME),
];

let app;
let company;
const listMatches = async (text, name = company.name) =>
  (await searchEntities(await openQueryContext(app, commandLine, name), text)).found;
const listIds = async (...args) => (await listMatches(...args)).map(({ id }) => id);

beforeAll(async () => {
  app = await openTestApp();
  company = await createTestCollection(app);
  await company.ingest(
    buildSnapshotBatch("2024-01-01", [
      buildPerson("1", "Zoë", "Müller"),
      buildPerson("0", "Anna", "Gone"),
      ...unchangedPeople,
    ]),
    buildSnapshotBatch("2024-02-01", [buildPerson("1", "Zoë", "Łukasik"), ...unchangedPeople]),
  );
});

test.each([
  ["zoe LUKASIK", ["1"]],
  ["Łukasik, Zoë", ["1"]],
  ["soren o'brien", ["2"]],
  ["strasse", ["a/b %"]],
  ["a/b %", ["a/b %"]],
  ["SOB@example", ["2"]],
  ["田中", ["6"]],
  [UNUSUAL_NAME, ["7"]],
  ["chef", []],
  [".*", []],
  [" , ", []],
])("searching for %j finds %j", async (text, expected) => {
  expect(await listIds(text)).toEqual(expected);
});

test("ranks the starts of names first, and listed entities before those that left", async () => {
  expect(await listIds("ann")).toEqual(["3", "4", "0", "a/b %"]);
  expect(await listMatches("gone")).toMatchObject([{ name: "Anna Gone", listed: false, employed: false }]);
});

test("ranks an employee before a namesake who is listed as terminated", async () => {
  const { name, ingest } = await createTestCollection(app);
  const people = ["Terminated", "Active"].map((status, id) => buildPerson(`${id}`, "Ann", "Lee", { status }));
  await ingest(buildSnapshotBatch("2024-01-01", people));
  expect(await listIds("ann", name)).toEqual(["1", "0"]);
});

test("a match names the value that matched if its name did not", async () => {
  expect(await listMatches("zoe muller")).toMatchObject([
    { name: "Zoë Łukasik", reason: { value: "Zoë Müller", former: true } },
  ]);
  expect(await listMatches("sob@")).toMatchObject([
    { about: ["Chef"], reason: { value: "sob@example.com", former: false } },
  ]);
});

test("resolves a manager by number, email, former name or either name order, and never guesses", async () => {
  const values = ["3", "sob@example.com", "Müller, Zoë", "Annie Lee", "Ann Lee", "Ann", "Nobody"];
  const managers = await resolveManagers(await openQueryContext(app, commandLine, company.name), values);
  expect(values.map((value) => managers.get(value)?.id ?? managers.get(value))).toEqual([
    "2",
    "2",
    "1",
    "3",
    "ambiguous",
    undefined,
    undefined,
  ]);
});

test("labels a manager's number with their name, by which a filter menu finds it", async () => {
  const context = await openQueryContext(app, commandLine, company.name);
  const { manager, title } = context.roles;
  const unknownIds = Array.from({ length: 99 }, (_, index) => String(1000 + index));
  const { valueLabels } = await addManagerLabels(context, manager, [...unknownIds, "Annie Lee", "", "3"]);
  expect(valueLabels).toEqual({ 3: "Søren O’Brien (3)" });
  expect(await addManagerLabels(context, title, ["3"])).toBe(title);
  const field = await addMatchingManagerLabels(context, manager, "soren");
  expect(await countEntitiesByValue(context, {}, field, "soren")).toEqual([{ value: "3", count: 1 }]);
});

test("the feed names the managers in a change of manager, and no other number", async () => {
  const { name, ingest } = await createTestCollection(app);
  const buildSnapshot = (at, id) =>
    buildSnapshotBatch(at, [
      buildPerson("1", "Ann", "Lee"),
      buildPerson("2", "Bo", "Ek"),
      buildPerson("3", "Cy", "Fox", { managerId: id, desk: id }),
    ]);
  await ingest(buildSnapshot("2024-01-01", "1"), buildSnapshot("2024-02-01", "2"));
  const { lines } = await getFeedPage(await openQueryContext(app, commandLine, name), {});
  expect(Object.fromEntries(lines.map(({ field }) => [field.name, field.valueLabels]))).toEqual({
    managerId: { 1: "Ann Lee (1)", 2: "Bo Ek (2)" },
    desk: undefined,
  });
});

test("finds a renamed entity once, and a future hire", async () => {
  const { name, ingest } = await createTestCollection(app);
  await ingest(
    buildFeedBatch(
      Array.from({ length: 20 }, (_, index) =>
        buildPerson(`e${index}`, "Pat", `No${index}x`, { at: "2024-01-01" }),
      ),
    ),
  );
  const hire = buildStatedValues("new", [["firstName", "2199-01-01", "Future"]]);
  await ingest(
    buildFeedBatch([{ id: "e7", at: "2024-02-01", lastName: "Renamed" }], { statedValues: [[hire]] }),
  );
  expect(await listIds("renamed", name)).toEqual(["e7"]);
  expect(await listMatches("future", name)).toMatchObject([{ id: "new", name: "Future", listed: false }]);
  expect((await searchEntities(await openQueryContext(app, commandLine, name), "pat")).total).toBe(20);
});

test("finds the other matches behind an entity that matches under many former names", async () => {
  const { name, ingest } = await createTestCollection(app);
  const renames = Array.from({ length: 30 }, (_, index) =>
    buildPerson("renamed", "Pat", `No${index}x`, { at: `${1990 + index}-01-01` }),
  );
  const others = Array.from({ length: 9 }, (_, index) =>
    buildPerson(`e${index}`, "Sam", "Kilpatrick", { at: "2024-01-01" }),
  );
  await ingest(buildFeedBatch([...renames, ...others]));
  const { found, total } = await searchEntities(await openQueryContext(app, commandLine, name), "pat");
  expect(found.map(({ id }) => id)).toEqual(["renamed", ...others.slice(0, 7).map(({ id }) => id)]);
  expect(total).toBe(10);
});

test("does not find an erased id after another entity reuses its key", async () => {
  const { name, ingest } = await createTestCollection(app);
  const buildSnapshot = (id) =>
    buildSnapshotBatch(
      "2024-01-01",
      [buildPerson("first", "Al", "Low"), buildPerson(id, "Bo", "Ray")],
      undefined,
      { replace: true },
    );
  await ingest(buildSnapshot("old"));
  expect(await listIds("ray", name)).toEqual(["old"]);
  expect((await runTestCommand(app, ["erase", name, "old", "--yes"])).code).toBe(0);
  await ingest(buildSnapshot("new"));
  expect(await listIds("ray", name)).toEqual(["new"]);
});
