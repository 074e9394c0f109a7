import { expect, test } from "vitest";
import { openTestApp } from "#test/app.ts";
import { buildSnapshotBatch, createTestCollection } from "#test/collection.ts";
import { createImportWorkspace } from "#test/import-workspace.ts";
import { toCanonicalForm } from "./equivalence.ts";
import { comparesAsNumber, inferFieldType } from "./field-types.ts";

/** By type: pairs with `=` are equivalent, and pairs with `≠` are a change. */
const PAIRS = {
  text: `Account Manager = Account\u00a0Manager | a  b = a b | a\tb = a b | Zoë = Zoe\u0308 | a\u200bb = ab | a ≠ A | 1.0 ≠ 1 | a b ≠ ab`,
  code: "1.1 ≠ 1.10 | 0040 ≠ 40 | A 1 = A\u202f1",
  number: `5.2e4 = 52000 | -1.5E-3 = -0.0015 | 1e21 = 1000000000000000000000 | 5.2e4 ≠ 5.2e5 | 1e-30 ≠ 2e-30 | 0 = 0.0 | 0 ≠ 1
    | 98765432109.870 = 98765432109.87 | 7.50 = 7.5 | 1 = 1.00 | -0.5 = (0.50) | 5- = -5 | .5 = 0.5 | 1 ≠ -1 | 1 ≠ 10 | 1 ≠ one | n/a ≠ none | 12345678901234567 ≠ 12345678901234568`,
  money: `50000 = $50,000.00 | 61250.5 = 61.250,50 € | 1234 = 1.234 € | 1234 = $1,234 | 1.234 = $1.234 | 1234567 = 1.234.567 kr
    | USD 50,000 = $50,000 | 50000.00 USD = USD 50,000 | €50 = EUR 50 | 1234.5 = CHF 1'234.50 | 1234.5 = 1\u00a0234,50 zł | -50 = -$50.00
    | 320000 = ¥320,000 | USD 50,000 ≠ EUR 50,000 | $50 ≠ €50 | USD 50 ≠ CAD 50 | $50 ≠ EUR 50 | 12.50 ≠ 12.51 | $1,234 ≠ 1.234
    | € 8.000,- = 8000 | CHF 8'000.– = Fr. 8000 | € 8.000,- ≠ -8000 | ¥500,000 = 500,000円 | Rs. 25,00,000 = ₹2500000 | US$ 50 = USD 50 | US$ 50 ≠ CA$ 50`,
  percent:
    "0.8 = 80% | 1 = 100% | 12,5 % = 0.125 | 80 = 80% | 80% = 80.00% | 1 ≠ 1% | 0.8 ≠ 8% | 80% ≠ $0.80",
  date: "2020-03-09 = 2020-03-09T00:00:00Z | 2020-03-09 = 2020-03-09-08:00 | 2020-03-09 ≠ 2020-03-10 | 9999-12-31 ≠ 2999-12-31 | TBD ≠ n/a",
  datetime: `2020-03-09T08:15:00Z = 2020-03-09T08:15:00.000Z | 2020-03-09T08:15:00Z = 2020-03-09T09:15:00+01:00
    | 2020-03-09T08:15:42 = 2020-03-09T08:15:00 | 2020-03-09T08:15:42 ≠ 2020-03-09T08:15:43 | 2020-03-09T08:15:00Z ≠ 2020-03-09T08:15:00+01:00`,
  time: "08:30:00 = 8:30 | 14:00 = 2:00:00 PM | 00:15 = 12:15 am | 8:30 ≠ 8:30 PM | 08:30:10 ≠ 8:30 | 37:30 ≠ 38:30",
  boolean: "true = Y | No = false | 1 = TRUE | yes ≠ no | maybe ≠ no",
  list: `a; b = b;a | a,b = b; a | a;b ≠ a;c | a;b ≠ a | ["a","b"] = ["b","a"] | ["a","b"] = b; a
    | [{"a":1,"b":2,"c":0},{"a":3,"b":4,"c":0}] ≠ [{"a":1,"b":4,"c":0},{"a":3,"b":2,"c":0}]`,
};
/** Series of values. Each `=` is a respelling and each `≠` a change, although every value equals the one before it. */
const SERIES = {
  money: `USD 50,000 = 50000 ≠ EUR 50,000 = 50000 = EUR 50,000 | 50000 = USD 50,000 = 50000.0 ≠ EUR 50,000
    | USD 50 = $50 ≠ CAD 50 | USD 50 = 50 ≠ 60 ≠ 50 = EUR 50 | USD 50 = 50 ≠  ≠ 50 = EUR 50`,
  percent: "2% = 2 ≠ 200% | 80% = 0.8 ≠ $0.80",
  datetime: `2020-03-09T08:15:42 = 2020-03-09T08:15:00 ≠ 2020-03-09T08:15:43
    | 2020-03-09 = 2020-03-09T00:00:00+01:00 ≠ 2020-03-08T23:00:00Z`,
};
const splitCases = (table) =>
  Object.entries(table).flatMap(([type, text]) =>
    text.split(/\s+\| /).map((series) => ({ type, tokens: series.split(/ ([=≠]) /) })),
  );
const cases = [
  ...splitCases(PAIRS).flatMap(({ type, tokens }) => [
    { type, tokens },
    { type, tokens: tokens.toReversed() },
  ]),
  ...splitCases(SERIES),
];
const app = await openTestApp();

test("the model and the import's counts show exactly the changes in each series of values", async () => {
  const columns = Object.keys(PAIRS).map((type) => ({ key: type, name: type, type }));
  const subject = await createTestCollection(app);
  const expected = [];
  const shownValues = [];
  for (let index = 0; index < 5; index++) {
    const at = `2024-0${index + 1}-01`;
    const records = cases.map(({ type, tokens }, id) => ({
      id: `${id}`,
      [type]: tokens[2 * index] ?? tokens.at(-1),
    }));
    const changes = cases.flatMap(({ type, tokens }, id) => {
      if (index > 0 && tokens[2 * index - 1] !== "≠") return [];
      const oldValue = shownValues[id] ?? "";
      shownValues[id] = tokens[2 * index];
      return `${at} ${id} ${type} ${oldValue}→${shownValues[id]}`;
    });
    const { counts } = await subject.ingest(buildSnapshotBatch(at, records, Object.keys(PAIRS), { columns }));
    expect(counts.initial + counts.changed + counts.removed).toBe(changes.length);
    expected.push(...changes);
  }
  expect((await subject.changes()).sort()).toEqual(expected.sort());
  expect(await subject.isModelValid()).toBe(true);
});

test("only equivalent values share a canonical form", () => {
  const pairs = splitCases(PAIRS).filter(
    ({ type, tokens: [a, , b] }) => toCanonicalForm(type, a) === toCanonicalForm(type, b),
  );
  expect(new Set(pairs.map(({ type }) => type))).toEqual(new Set(Object.keys(PAIRS)));
  expect(pairs.filter(({ tokens }) => tokens[1] === "≠")).toEqual([]);
});

test.each([
  ["Pay Grade", "1.10", "code"],
  ["Gehaltsstufe", "3.10", "code"],
  ["Cost Center", "4000", "code"],
  ["CUSTOM01", "0040", "code"],
  ["Step Amount", "12.50", "money"],
  ["Stundenlohn", "21.50", "money"],
  ["CUSTOM02", "USD 50,000", "money"],
  ["Number of Hours", "37.50", "number"],
  ["CUSTOM03", "5.2e4", "number"],
  ["FTE", "0.8", "percent"],
  ["Allocation", "80%", "percent"],
  ["Hire Date", "2020-03-09", "date"],
  ["Seen", "2020-03-09T08:15:00Z", "datetime"],
  ["Shift", "8:30", "time"],
  ["Remote", "Yes", "boolean"],
  ["Skills", "SQL; Go", "list"],
  ["Title", "Analyst", "text"],
])("infers that %s with the value %s is %s", (name, value, type) => {
  expect(inferFieldType(name, [value])).toBe(type);
});

test("only a manager's id is a code that is compared as a number", () => {
  const names = ["Manager ID", "supervisorEId", "Reports To", "Manager Grade", "Supervisor Cost Center"];
  expect(names.map((name) => comparesAsNumber({ name, type: "code" }, {}))).toEqual([
    true,
    true,
    true,
    false,
    false,
  ]);
});

const listChanged = async ({ changes }) => (await changes()).filter((change) => !change.includes(" →"));

test("a move between the managers 007 and 7 is a change while some import lists both", async () => {
  const workspace = createImportWorkspace(app, "managers", {
    "2024-01-01.csv": "id,manager\n1,007\n",
    "2024-02-01.csv": "id,manager\n1,7\n",
    "2024-03-01.csv": "id,manager\n1,7\n007,\n7,\n",
  });
  await workspace.load("2024-01-01.csv 2024-02-01.csv --id id");
  expect(await listChanged(workspace)).toEqual([]);
  await workspace.load("2024-03-01.csv");
  expect(await listChanged(workspace)).toEqual(["02-01 1 manager 007→7"]);
  await workspace.run("undo managers --at 2024-03-01");
  expect(await listChanged(workspace)).toEqual([]);
});

test("a code that loses its zeros is a change, until its type is number", async () => {
  const workspace = createImportWorkspace(app, "codes", {
    "2024-01-01.csv": "id,CostCenter\n1,0040\n2,0050\n",
    "2024-02-01.csv": "id,CostCenter\n1,40\n2,50\n",
  });
  await workspace.load("2024-01-01.csv 2024-02-01.csv --id id");
  expect(await listChanged(workspace)).toEqual(["02-01 1 CostCenter 0040→40", "02-01 2 CostCenter 0050→50"]);
  await workspace.run("field set codes CostCenter --type number");
  expect(await listChanged(workspace)).toEqual([]);
});
