import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { getUser, toViewer } from "#lib/auth/users.ts";
import { commandLine } from "#lib/auth/viewer.ts";
import { createTempDirectory, openTestApp } from "#test/app.ts";
import { listCommandRows, runCheckedCommand } from "#test/command.ts";
import { listChanges } from "./changes/list-changes.ts";
import { listFacetValues } from "./changes/list-facet-values.ts";
import { countEntitiesByValue } from "./entities/count-entities-by-value.ts";
import { findEntity } from "./entities/find-entity.ts";
import { listEntities } from "./entities/list-entities.ts";
import { listEntityGroups } from "./entities/list-entity-groups.ts";
import { buildGroupParams } from "./events/group-mapping.ts";
import { listFieldValues } from "./fields/list-field-values.ts";
import { listValueTransitions } from "./fields/list-value-transitions.ts";
import { summarizeNumbers } from "./fields/summarize-numbers.ts";
import { findFieldByName } from "./inputs.ts";
import { openQueryContext } from "./query-context.ts";
import { getEntityHistory } from "./timeline/get-entity-history.ts";
import { getRecord } from "./timeline/get-record.ts";

const app = await openTestApp();
const cwd = createTempDirectory();
const run = (...args) => runCheckedCommand(app, args, { cwd });

// Each field's usual spelling, another value, and two other spellings of the first.
const VALUES = {
  Department: ["Sales Ops", "IT", "Sales\u00a0Ops", "Sales  Ops"],
  Team: ["Équipe A", "B", "Équipe\u200b A", "Équipe\u2009A"],
  FTE: ["1", "0.8", "1.00", "100%"],
  Remote: ["Yes", "No", "true", "Y"],
  "Start Time": ["8:30", "9:00", "08:30:00", "8:30 AM"],
};
// The index of each employee's values. The third has the first value again in March, when the fourth is hired.
const MONTHS = [
  [0, 0, 0],
  [0, 0, 1],
  [2, 0, 2, 3],
];
for (const source of ["clean", "respelled"])
  for (const [month, indexes] of MONTHS.entries()) {
    const lines = indexes.map((index, row) => {
      const cells = Object.values(VALUES).map(
        (values) => values[source === "clean" && index > 1 ? 0 : index],
      );
      return `${row + 1},${1000 * (row + 1)},${cells}\n`;
    });
    const file = `2024-0${month + 1}-01.csv`;
    writeFileSync(join(cwd, file), `id,Salary,${Object.keys(VALUES)}\n${lines.join("")}`);
    await run("import", file, "--source", source, "--id", "id");
  }

const fetchRows = async (listing) => (await listing.fetchPage({ limit: 50 })).rows;
const listIds = async (context, filter) =>
  (await fetchRows(listEntities(context, filter))).map(({ id }) => id).join();

async function readGroups(source, name) {
  const context = await openQueryContext(app, commandLine, source);
  const field = findFieldByName(context, name);
  const salary = findFieldByName(context, "Salary");
  const dates = ["--from", "2024-01-01", "--to", "2024-03-01"];
  return {
    facet: await countEntitiesByValue(context, {}, field),
    groups: await fetchRows(listEntityGroups(context, {}, field)),
    values: await fetchRows(listFieldValues(context, { field, days: ["2024-02-01", "2024-03-01"] })),
    bridge: await listCommandRows(app, "headcount", source, ...dates, "--by", name),
    pay: await summarizeNumbers(context, { field: salary, groupField: field }, ["2024-03-01"], {
      byGroup: true,
    }),
    feed: await listFacetValues(context, { field: ["Salary"] }, "department"),
    newValues: await listFacetValues(context, { field: [name], openings: true }, "new"),
    transitions: await fetchRows(listValueTransitions(context, field, {})),
    filteredChanges: (
      await fetchRows(listChanges(context, { field: [name], new: [VALUES[name][0]], openings: true }))
    ).length,
  };
}

test.each(Object.keys(VALUES))("the spellings of a value of %s form one group", async (name) => {
  const groups = await readGroups("respelled", name);
  expect(groups.facet).toEqual([{ value: VALUES[name][0], count: 4 }]);
  expect(groups).toEqual(await readGroups("clean", name));
});

test.each(Object.keys(VALUES))("a filter or a row scope on %s matches every spelling", async (field) => {
  const context = await openQueryContext(app, commandLine, "respelled");
  const value = VALUES[field][3];
  expect(await listIds(context, { filters: [{ field, value }] })).toBe("1,2,3,4");
  const buildCondition = (operator) => ({ conditions: [{ field, operator, values: [value] }] });
  expect(await listIds(context, buildCondition("was_ever"))).toBe("1,2,3,4");
  expect(await listIds(context, { ...buildCondition("is_not"), asOf: "2024-02-01" })).toBe("3");

  const email = `${field.replace(" ", ".")}@example.com`.toLowerCase();
  await run("user", "add", email, "--role", "analyst", "--scope", `respelled:${field}=${VALUES[field][0]}`);
  expect(await listIds(await openQueryContext(app, toViewer(getUser(app, email)), "respelled"), {})).toBe(
    "1,2,3,4",
  );
});

test("the feed's department filter matches every spelling, and history keeps them", async () => {
  const context = await openQueryContext(app, commandLine, "respelled");
  const filter = { department: ["Sales Ops"], field: ["Remote"], from: "2024-03-01", openings: true };
  expect((await fetchRows(listChanges(context, filter))).map(({ newValue }) => newValue)).toEqual([
    "true",
    "Y",
  ]);
});

test("a value that returns in another spelling is no difference in a record", async () => {
  const context = await openQueryContext(app, commandLine, "respelled");
  const history = await getEntityHistory(context, await findEntity(context, "3"));
  const listDifferences = (day) =>
    getRecord(context, history, {
      times: [Date.parse("2024-01-01"), Date.parse(day)],
      differencesOnly: true,
    });
  expect(listDifferences("2024-02-01")).toHaveLength(5);
  expect(listDifferences("2024-03-01")).toEqual([]);
});

test("a department mapping applies to every spelling of its two names", async () => {
  const context = await openQueryContext(app, commandLine, "respelled");
  const departmentMappings = [
    { from: "Sales  Ops", to: "Revenue" },
    { from: "IT", to: "Sales\u00a0Ops" },
  ];
  const mappedContext = {
    ...context,
    collection: { ...context.collection, display: { departmentMappings } },
  };
  const { mappedFrom, mappedTo } = await buildGroupParams(mappedContext, context.roles.department, []);
  expect(mappedFrom.toSorted()).toEqual(VALUES.Department.toSorted());
  expect(new Set(mappedTo)).toEqual(new Set(["Revenue"]));
});

test("regular text and integers have no other spellings, also after a rebuild", async () => {
  const listIrregularNames = async (source) => {
    const { fields, mayHaveSpellings } = await openQueryContext(app, commandLine, source);
    return fields.filter(mayHaveSpellings).map(({ name }) => name);
  };
  await run("rebuild");
  expect(await listIrregularNames("clean")).toEqual(["FTE", "Remote", "Start Time"]);
  expect(await listIrregularNames("respelled")).toEqual(Object.keys(VALUES));
});
