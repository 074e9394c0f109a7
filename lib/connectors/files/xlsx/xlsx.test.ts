import { readFileSync } from "node:fs";
import { join } from "node:path";
import { strToU8, unzipSync, zipSync } from "fflate";
import { expect, test } from "vitest";
import writeXlsx from "write-excel-file/node";
import { createTempDirectory } from "#test/app.ts";
import { parseTestFile, writeTestFile } from "#test/files.ts";

const directory = createTempDirectory();
const path = join(directory, "staff.xlsx");
const buildTable = (name) => [
  ["id", "name"],
  ["1", name],
];

async function readWorkbook(sheets, given = {}, storedOptions = {}) {
  await writeXlsx(Object.entries(sheets).map(([sheet, data]) => ({ sheet, data }))).toFile(path);
  return parseTestFile(path, given, { id: ["id"], ...storedOptions });
}

/** Returns the last written workbook, with `edits` applied to the text of its parts. */
function editWorkbook(edits) {
  const parts = unzipSync(readFileSync(path));
  for (const [name, edit] of Object.entries(edits))
    parts[name] = strToU8(edit(Buffer.from(parts[name]).toString()));
  return Buffer.from(zipSync(parts));
}

test("reads typed cells as the values of the equivalent CSV file", async () => {
  const cells = {
    id: [{ value: 184, format: "00000" }, "00184"],
    date: [{ value: new Date("1965-03-09"), format: "dd/mm/yyyy" }, "1965-03-09"],
    moment: [{ value: new Date("2024-03-09T14:05:06Z"), format: "m/d/yy h:mm" }, "2024-03-09T14:05:06"],
    time: [{ value: 0.375, format: "h:mm" }, "09:00:00"],
    typed: ["25/12/2023", "2023-12-25"],
    padded: [{ value: 1234.5, format: '#,##0.00 "days"' }, "1234.50"],
    precise: [{ value: 1.234, format: "0.0" }, "1.234"],
    german: ["1.234,5", "1234.5"],
    sum: [0.1 + 0.2, "0.3"],
    tiny: [1e-7, "0.0000001"],
    long: ["12345678901234567890", "12345678901234567890"],
    flag: [true, "true"],
    text: ["Zoë & <己> 😀", "Zoë & <己> 😀"],
  };
  const rows = [Object.keys(cells), Object.values(cells).map(([cell]) => cell)].map((row) => [null, ...row]);
  const { rows: found } = await readWorkbook({
    Staff: [["Staff list"], [], ...rows, [], [null, "Total", 1]],
  });
  expect(found).toEqual([
    Object.fromEntries(Object.entries(cells).map(([name, [, expected]]) => [name, expected])),
  ]);
});

test("reads inline strings, namespace prefixes and 1904 dates, and treats errors and uncached formulas as not reported", async () => {
  await readWorkbook({
    Staff: [
      [..."abcde", "id"],
      [{ value: new Date(0), format: "yyyy-mm-dd" }, 1, 1, 1, 1, 1],
    ],
  });
  const row = (
    style,
  ) => `<x:row><x:c s="${style}"><x:v>1</x:v></x:c><c t="e"><v>#REF!</v></c><c><f>A1</f><v/></c>
    <c t="inlineStr"><is><r><t>a_x000D_</t></r><r><t xml:space="preserve"> </t></r><r><t>&#128512;</t></r><rPh><t>hint</t></rPh></is></c>
    <c r="F2"><v>12345678901234567890</v></c></x:row>`;
  const content = editWorkbook({
    "xl/workbook.xml": (xml) => xml.replace("<sheets>", '<workbookPr date1904="1"/><sheets>'),
    "xl/worksheets/sheet1.xml": (xml) =>
      xml.replace(/<row r="2".*<\/row>/s, (old) => row(/ s="(\d+)"/.exec(old)[1])),
  });
  expect((await parseTestFile(writeTestFile(directory, "edited.xlsx", content))).rows).toEqual([
    { id: "12345678901234567890", a: "1904-01-02", b: null, c: null, d: "a\n 😀", e: "" },
  ]);
});

test("selects the sheet with the id column and requires --sheet if several have it", async () => {
  expect(
    (
      await readWorkbook({
        Notes: [
          ["Read me", "first"],
          ["a", "b"],
        ],
        Staff: buildTable("Ann"),
      })
    ).rows[0].name,
  ).toBe("Ann");
  const two = { Now: buildTable("Ann"), Before: buildTable("Bo") };
  await expect(readWorkbook(two)).rejects.toThrow(/"Now", "Before". Name one with --sheet/);
  expect((await readWorkbook(two, { sheet: "before" })).rows[0].name).toBe("Bo");
  await expect(readWorkbook(two, { sheet: "Then" })).rejects.toThrow('no sheet "Then"');
  expect((await readWorkbook({ April: buildTable("Cy") }, {}, { sheet: "March" })).rows[0].name).toBe("Cy");
});

test("rejects a workbook that is truncated, exceeds the size limit or declares a wrong size", async () => {
  await readWorkbook({ Staff: buildTable("Ann") });
  const expectRejection = (content) =>
    expect(parseTestFile(writeTestFile(directory, "bad.xlsx", content))).rejects;
  const declarePartSize = (size) => {
    const content = editWorkbook({});
    // A central directory entry has the uncompressed size at offset 24 and the file name at offset 46.
    content.writeUInt32LE(size, content.lastIndexOf("xl/worksheets/sheet1.xml") - 46 + 24);
    return content;
  };
  await expectRejection(editWorkbook({}).subarray(0, 1000)).toThrow("damaged");
  await expectRejection(
    editWorkbook({ "xl/worksheets/sheet1.xml": (xml) => xml.slice(0, xml.lastIndexOf("</row>")) }),
  ).toThrow("damaged");
  await expectRejection(declarePartSize(2 ** 31 + 1)).toThrow("unpacks to more than 2 GB");
  await expectRejection(declarePartSize(10)).toThrow("damaged");
  await expectRejection(zipSync({ "_rels/.rels": strToU8("<a/>") })).toThrow("not a workbook");
});

const STAFF = [
  ["id", "Name", "Team"],
  [101, "Ada Okafor", "Sales"],
];

test("rejects rows that continue on a sheet without a header, unless --sheet skips them", async () => {
  const sheets = { Staff: STAFF, More: [["Page 2"], [102, "Ben O'Neil", "Legal"]] };
  await expect(readWorkbook(sheets)).rejects.toThrow('sheet "More" without a header');
  const { rows, notices } = await readWorkbook(sheets, { sheet: "Staff" });
  expect(rows).toHaveLength(1);
  expect(notices.join()).toContain('sheet "More" without a header');
});

test.each([
  ["a list of codes", [[10, "Sales"]]],
  ["yearly totals", [[2023, 410, 395]]],
  [
    "another table",
    [
      ["Code", "Team", "Site"],
      [10, "Sales", "Leeds"],
    ],
  ],
])("ignores a second sheet with %s", async (_, data) => {
  expect((await readWorkbook({ Staff: STAFF, Other: data })).rows).toHaveLength(1);
});
