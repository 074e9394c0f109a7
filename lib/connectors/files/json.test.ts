import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createTempDirectory } from "#test/app.ts";
import { parseTestFile, writeTestFile } from "#test/files.ts";

const directory = createTempDirectory();
const readJson = (content, options = {}) =>
  parseTestFile(writeTestFile(directory, "staff.json", content), options);

const RECORDS = [
  { id: 1, name: 'Zoë "}] \\', tags: { b: [1, null], a: true } },
  { name: null, id: "02" },
];
const lines = RECORDS.map((record) => JSON.stringify(record));

test.each(
  Object.entries({
    lines: lines.join("\n"),
    "lines with CR endings and blank lines": `\r${lines.join("\r \r")}\r`,
    "an array": JSON.stringify(RECORDS),
    "an indented array": JSON.stringify(RECORDS, null, "\t"),
    "an array with a trailing comma": `[\n${lines.join(",\n")},\n]`,
    "indented objects": RECORDS.map((record) => JSON.stringify(record, null, 2)).join("\r\n"),
    "UTF-16": Buffer.from(`\ufeff${JSON.stringify(RECORDS)}`, "utf16le"),
    "escaped combining accents": lines.join("\n").replace("ë", "e\\u0308"),
  }),
)("reads the same rows from %s", async (_, content) => {
  expect(await readJson(content)).toMatchObject({
    rejected: [],
    rows: [
      { id: "1", name: 'Zoë "}] \\', tags: '{"a":true,"b":[1,null]}' },
      { id: "02", name: "" },
    ],
  });
});

test("preserves the source text of top-level and nested numbers", async () => {
  const numbers = fc.stringMatching(/^-?(0|[1-9]\d{0,22})(\.0{0,8}\d{1,20})?([eE][+-]?\d{1,3})?$/);
  const examples = ["1.10", "-0", "99999999999999999999", "9007199254740993", "0.0000001", "1.234"].map(
    (n) => [n],
  );
  await fc.assert(
    fc.asyncProperty(numbers, async (n) => {
      const { rows } = await readJson(
        `{"id":${n},"n": ${n},"s":"a:1.50"}\n{"id":"x","deep":{"__proto__":[0,${n}]}}`,
      );
      expect(rows).toEqual([
        { id: n, n, s: "a:1.50", deep: "" },
        { id: "x", n: "", s: "", deep: `{"__proto__":[0,${n}]}` },
      ]);
    }),
    { seed: 6, numRuns: 300, examples },
  );
});

test("splits an array that spans several chunks", async () => {
  const records = Array.from({ length: 2500 }, (_, i) => ({
    id: `${i}`,
    note: `${'\\"}é'.repeat(150)}${i}`,
  }));
  expect((await readJson(JSON.stringify(records))).rows).toEqual(records);
});

test("rejects an invalid line and recovers its id when possible", async () => {
  const { rows, rejected } = await readJson('{"id":"1"}\n{"ID": "2", "pay": undefined}\n[3]\n{"id":4');
  expect(rows).toEqual([{ id: "1" }]);
  expect(rejected.map(({ id, line }) => [id, line])).toEqual([
    ["2", 2],
    ["", 3],
    ["", 4],
  ]);
});

test.each([
  [/is truncated/, '[{"id":1},\n{"id":2}'],
  [/other than a JSON object on line 2/, '[{"id":1},\n2]'],
  [/other than a JSON object on line 1/, '// staff\n[{"id":1}]'],
  [/more than one array of records: "now", "past"/, '{"now":[{"id":1}],"past":[{"id":2}]}'],
  [/no valid JSON object/, "{'id': 1}"],
  [/more than 64 deep/, `{"id":1,"a":${"[".repeat(100_000)}${"]".repeat(100_000)}}`],
])("rejects an invalid file with %s", async (message, content) => {
  await expect(readJson(content)).rejects.toThrow(message);
});

test("maps key variants to one column and rejects two variants in one record", async () => {
  const { rows } = await readJson('{"id":1,"Job Title":"a"}\n{"x":"y","job_title":"b","id":2}');
  expect(rows).toEqual([
    { id: "1", jobtitle: "a", x: "" },
    { id: "2", jobtitle: "b", x: "y" },
  ]);
  await expect(readJson('{"id":1,"Job Title":"a","job_title":"b"}')).rejects.toThrow(/more than one column/);
});

test("treats a current row without an end key as the successor of the previous row", async () => {
  const rows = [
    { id: 1, team: "b", dbt_valid_from: "2024-02-01" },
    { id: 1, team: "a", dbt_valid_from: "2024-01-01", dbt_valid_to: "2024-02-01" },
  ];
  const delivered = await readJson(JSON.stringify(rows), { atColumn: "dbt_valid_from" });
  expect(delivered.rows.map(({ team }) => team)).toEqual(["b", "a"]);
});

test("reads NaN as empty and preserves it inside strings", async () => {
  expect((await readJson('{"id":1,"n":NaN,"s":"a \\" NaN"}')).rows).toEqual([
    { id: "1", n: "", s: 'a " NaN' },
  ]);
});

test("removes NUL padding from the text of flat and nested records", async () => {
  const { rows } = await readJson('{"id":1,"s":"a\\u0000"}\n{"id":2,"s":"b\\u0000","list":[1]}');
  expect(rows).toMatchObject([{ s: "a" }, { s: "b" }]);
});

test("reads Infinity as text, and ignores a comma after the last member but not inside a string", async () => {
  expect((await readJson('{"id":1,"n":-Infinity,"s":"a,}","list":[1, ],}')).rows).toEqual([
    { id: "1", n: "-Infinity", s: "a,}", list: "[1]" },
  ]);
});

test.each([
  ["__next", '{"d":{"results":[{"id":1}],"__next":"https://example.com/2"}}'],
  ["@odata.nextLink", '{"@odata.nextLink":"https://example.com/2","value":[{"id":1}]}'],
  ["hasMore", '{"items":[{"id":1}],"hasMore":true}'],
  ["total", '{"total":2,"data":[{"id":1}]}'],
])("rejects one page of a listing that has %s", async (key, content) => {
  await expect(readJson(content)).rejects.toThrow(`one page of a longer listing, as its "${key}" shows`);
});

test.each([
  '{"total":2,"hasMore":false,"next":null,"data":[{"id":1,"next":"x"},{"id":2}]}',
  '{"total":1250.5,"next":"2024-04-01","next_cursor":0,"data":[{"id":1},{"id":2}]}',
  '{"value":[{"id":1}],"@odata.nextLink":"https://example.com/2"}\n{"value":[{"id":2}]}',
])("reads the complete listing %s", async (content) => {
  expect((await readJson(content)).rows.map(({ id }) => id)).toEqual(["1", "2"]);
});

test("reads a JSON number in a column with a date name as epoch milliseconds", async () => {
  expect((await readJson('{"id":1,"hireDate":1709942400000,"phone":1709942400000}')).rows).toEqual([
    { id: "1", hiredate: "2024-03-09", phone: "1709942400000" },
  ]);
});
