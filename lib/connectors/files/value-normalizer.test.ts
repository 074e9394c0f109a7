import { expect, test } from "vitest";
import { createTempDirectory } from "#test/app.ts";
import { parseTestFile, writeTestFile } from "#test/files.ts";
import { parseFileNameDate } from "./file-date.ts";

const directory = createTempDirectory();

function readColumn(
  values,
  { name = "Value", separator = ";", other = "", storedOptions = {}, ...given } = {},
) {
  const lines = [["id", name, "other"], ...values.map((value, i) => [i, `"${value}"`, `"${other}"`])];
  const path = writeTestFile(directory, "a.csv", lines.map((cells) => cells.join(separator)).join("\n"));
  return parseTestFile(path, given, { id: ["id"], ...storedOptions });
}
const normalizeColumn = async (values, options = {}) =>
  (await readColumn(values, options)).rows.map((row) => Object.values(row)[1]);

test.each([
  ["3/9/2024", "12/25/2023"],
  ["09/03/2024", "25/12/2023"],
  ["9.3.2024", "25.12.2023"],
  ["09-03-2024", "25-12-2023"],
  ["3/9/24", "12/25/23"],
  ["2024/3/9", "2023/12/25"],
  ["9. März 2024", "25 déc. 2023"],
  ["9 de marzo de 2024", "25 grudnia 2023"],
  ["9 марта 2024 г.", "25-Dez-2023"],
  ["2024年3月9日", "2023. 12. 25."],
  ["令和6年3月9日", "2023/12/25(月)"],
  ["09.03.2024 r.", "25.12.2023 г."],
  ["2024-03-09-08:00", "/Date(1703462400000)/"],
  ["9 Mar 2024", "25-DEC-23"],
  ["Saturday, March 9, 2024", "25DEC2023"],
  ["March 9, 2024", "Dec. 25th, 2023"],
  ["Mar  9 2024 12:00AM", "25-DEC-23 12.00.00.000000000 AM"],
  ["09MAR2024:00:00:00", "25/12/2023 12:00:00 a. m."],
  ["Sat Mar 09 2024 00:00:00 GMT+0100 (Central European Standard Time)", "Mon, 25 Dec 2023 00:00:00 GMT"],
  ["9th of March 2024", "25.12.2023."],
  ["2024-03-09 00:00:00", "12/25/2023 12:00 AM"],
])("normalizes %s and %s to ISO dates", async (...dates) => {
  expect(await normalizeColumn([...dates, "n/a", "TBD", "-"])).toEqual([
    "2024-03-09",
    "2023-12-25",
    "n/a",
    "TBD",
    "-",
  ]);
});

test.each([
  [
    ["3/19/2024 2:05 PM", "2024-03-09 14:05:06.120+01:00"],
    ["2024-03-19T14:05:00", "2024-03-09T14:05:06.120+01:00"],
  ],
  [["9.3.2024"], ["2024-03-09"]],
  [
    ["$ 1.250.000", "$ 950.000", "50.000 EUR"],
    ["$ 1.250.000", "$ 950000", "50000 EUR"],
  ],
  [
    ["$25.125", "$1,250.50", " $-   "],
    ["$25.125", "$1,250.50", "$0"],
  ],
  [["50.000 EUR"], ["50000 EUR"]],
  [
    ["NaT", "<NA>", "1/0/1900"],
    ["", "", ""],
  ],
  [["1/1/2024"], ["2024-01-01"]],
  [
    ["1.234,50", "1.234", "-0,5", "98 000"],
    ["1234.50", "1234", "-0.5", "98000"],
  ],
  [
    ["1,234.50", "1,234", "12,34,567"],
    ["1234.50", "1234", "1234567"],
  ],
  [
    ["1\u00a0234,5", "1'234,5"],
    ["1234.5", "1234.5"],
  ],
  [
    ["1.2345E+03", "5E-07"],
    ["1234.5", "0.0000005"],
  ],
  [
    ["TRUE", "False"],
    ["true", "false"],
  ],
])("normalizes %j to %j", async (values, expected) => {
  expect(await normalizeColumn(values)).toEqual(expected);
});

test.each([
  [["00184", "007,5", "12345678901234567890123", "1.10", "12.0"]],
  [["192.168.100.200", "10.0.0.1"]],
  [["1,2", "1,2,3"]],
  [["RM 1.101", "ENG 2.001"]],
  [["1.2.10", "10-11-12", "31/02/2024", "12E4"]],
  [["10-GEN-01", "10.11.12.", "4010.1.1", "10-SET-1001"]],
  [["10.11.12", "01/02/03", "1/2/03", "10-MAR-01", "2010.01.02"], "Project"],
  [["612 345 678"]],
  [["Moved", "3/9/2024", "On leave", "1,5", "TRUE"]],
  [["$1,234.50", "12,5 %"]],
  [["12.345.678", "1,5"], "Badge number"],
])("leaves %j unchanged", async (values, name = "Value") => {
  expect(await normalizeColumn(values, { name })).toEqual(values);
});

test.each([
  ["Segment", "10.11.12", "code"],
  ["Allocation", "10-GEN-01", "text"],
  ["Allocation", "4010-10-01", "text"],
  ["Grade since", "13.11.12", "date"],
  ["Last Day Worked", "45360", "date"],
])("gives the column %s with the value %s the type %s", async (name, value, type) => {
  expect((await readColumn([value], { name })).columns[0].inferredType).toBe(type);
});

test.each([2, 11_000])("converts a termination date below %i cells with a word", async (count) => {
  const values = [...Array(count).fill("Still employed"), "12/25/2023"];
  expect((await normalizeColumn(values, { name: "Termination Date" })).at(-1)).toBe("2023-12-25");
});

test("keeps trailing zeros unless the column is listed in --amounts", async () => {
  const kept = ["100", "007.50", "12345678901234567.50", "$1.50"];
  const values = ["12.50", "100.00", "0.00", "-1,200.10", ...kept];
  const [name, amounts] = ["Salary", ["salary"]];
  expect(await normalizeColumn(values, { name })).toEqual(["12.50", "100.00", "0.00", "-1200.10", ...kept]);
  expect(await normalizeColumn(values, { name, amounts })).toEqual(["12.5", "100", "0", "-1200.1", ...kept]);
  expect((await normalizeColumn([...Array(11_000).fill(""), "1.50"], { name, amounts })).at(-1)).toBe("1.5");
  const json = writeTestFile(directory, "a.jsonl", '{"id":1,"salary":1.10,"bonus":"1.10"}');
  expect((await parseTestFile(json)).rows).toEqual([{ id: "1", salary: "1.10", bonus: "1.10" }]);
  expect((await parseTestFile(json, { amounts })).rows).toEqual([{ id: "1", salary: "1.1", bonus: "1.10" }]);
});

test("reads space-separated digit groups as one number in a money column", async () => {
  expect(await normalizeColumn(["52 000", "61 500"], { name: "Salaire brut" })).toEqual(["52000", "61500"]);
});

test("rejects an ambiguous date unless an option or other dates determine the order", async () => {
  const ambiguous = ["1/1/2020", "3/9/2024"];
  const message = /column "Value" are day or month first \(line 3\).*--date-order/;
  await expect(readColumn(ambiguous)).rejects.toThrow(message);
  expect((await normalizeColumn(ambiguous, { dateOrder: "dmy" }))[1]).toBe("2024-09-03");
  expect((await normalizeColumn(ambiguous, { storedOptions: { dateOrder: "mdy" } }))[1]).toBe("2024-03-09");
  expect((await normalizeColumn(ambiguous, { other: "12/25/2020" }))[1]).toBe("2024-03-09");
  await expect(
    readColumn(ambiguous, { other: "12/25/2020", storedOptions: { dateOrder: "dmy" } }),
  ).rejects.toThrow(message);
  await expect(readColumn([...ambiguous, "25/12/2020", "12/25/2020"])).rejects.toThrow(message);
  expect((await readColumn(ambiguous, { ignore: ["value"] })).rows).toHaveLength(2);
});

test("rejects an ambiguous number unless an option, the separator or other numbers determine the decimal mark", async () => {
  await expect(readColumn(["1.234"])).rejects.toThrow(
    /column "Value" have a decimal point or a decimal comma.*--decimal/,
  );
  expect(await normalizeColumn(["1.234"], { decimal: "comma" })).toEqual(["1234"]);
  expect(await normalizeColumn(["1.234"], { other: "0,5" })).toEqual(["1234"]);
  expect(await normalizeColumn(["1.234", "1,234"], { separator: "," })).toEqual(["1.234", "1234"]);
  expect(await normalizeColumn(["1.234"], { separator: "\t" })).toEqual(["1.234"]);
  await expect(readColumn(["1.234"], { separator: ",", other: "1,2" })).rejects.toThrow("--decimal");
});

test("profiles the whole file when later rows contradict the sample", async () => {
  const repeatValue = (value) => Array(11_000).fill(value);
  const late = await readColumn([...repeatValue(""), "25/12/2023"]);
  expect([late.attempts, late.rows.at(-1).value]).toEqual([2, "2023-12-25"]);
  expect((await readColumn([...repeatValue("25/12/2023"), "9/3/2024"])).attempts).toBe(1);
  expect((await normalizeColumn([...repeatValue("9/3/2024"), "25/12/2023"]))[0]).toBe("2024-03-09");
  await expect(readColumn(["9/3/2024", ...repeatValue("25/12/2023"), "12/25/2023"])).rejects.toThrow(
    "--date-order",
  );
});

test("treats a spreadsheet-rounded number as not reported, with a notice", async () => {
  expect(await readColumn(["1.23457E+11"])).toMatchObject({
    rows: [{ value: null }],
    notices: [expect.stringMatching(/rounded/)],
  });
});

test.each([
  ["2024-Mar-09", "2024-03-09"],
  ["MAR-09-24", "2024-03-09"],
  ["10-GEN-01", "2001-01-10"],
  ["1709942400000", "2024-03-09"],
  ["1709994600000", "2024-03-09T14:30:00Z"],
  ["-86400000", "1969-12-31"],
  ["1709942400", "1709942400"],
  ["253402214400", "253402214400"],
  ["202403091430", "202403091430"],
])("reads %s as %s only in a column with a date name", async (value, expected) => {
  expect(await normalizeColumn([value], { name: "Hire Date" })).toEqual([expected]);
  expect(await normalizeColumn([value], { name: "Cost Center" })).toEqual([value]);
});

test.each([
  ["As Of", "45360"],
  ["As Of", "2024-Mar-09"],
  ["Effective Date", "1709942400000"],
])("reads the --at-column %s with the value %s", async (name, value) => {
  expect(await readColumn([value], { name, atColumn: name })).toMatchObject({
    rows: [{ id: "0" }],
    rejected: [],
  });
});

test("keeps the offset of a JavaScript date with a time", async () => {
  expect(await normalizeColumn(["Sat Mar 09 2024 14:30:00 GMT-0800"])).toEqual(["2024-03-09T14:30:00-08:00"]);
});

test("reads a date without separators, with its year last, in a column with a date name", async () => {
  const values = ["3092024", "12252023"];
  expect(await normalizeColumn(values, { name: "Hire Date" })).toEqual(["2024-03-09", "2023-12-25"]);
  expect(await normalizeColumn(values)).toEqual(values);
  expect(["EE_03312024.csv", "EE_03092024.csv"].map((name) => parseFileNameDate(name))).toEqual([
    Date.UTC(2024, 2, 31),
    undefined,
  ]);
});

test("reads a number as a date only in a column with a date name", async () => {
  expect(
    await normalizeColumn(["45360", "45360,58333", "20240309", "9.3.2024", "0"], { name: "HireDate" }),
  ).toEqual(["2024-03-09", "2024-03-09T14:00:00", "2024-03-09", "2024-03-09", "0"]);
  for (const name of ["Salary", "Paid to date", "Salary at hire date", "Mandate", "Updated by"])
    expect(await normalizeColumn(["45360", "20240309"], { name })).toEqual(["45360", "20240309"]);
  const late = await normalizeColumn([...Array(11_000).fill(""), "45360"], { name: "Date of birth" });
  expect(late.at(-1)).toBe("2024-03-09");
});

test.each([
  ["staff_2024-03-09 (2).csv", "2024-03-09"],
  ["v2-20240309_1530.xlsx", "2024-03-09T15:30:00Z"],
  ["staff-2024-06-06-09-15.csv", "2024-06-06T09:15:00Z"],
  ["staff_20240606091530.csv", "2024-06-06T09:15:30Z"],
  ["Roster 2024-06-06 at 2.05.00 PM.xlsx", "2024-06-06T14:05:00Z"],
  ["staff-2024-06-06-01.csv", "2024-06-06"],
  ["Personal März 2024.csv", "2024-03-01"],
  ["名簿2024年3月9日.csv", "2024-03-09"],
  ["staff list 2024.csv", undefined],
  ["2024-03-09T15-30-00.csv", "2024-03-09T15:30:00Z"],
  ["09.03.2024.csv", "2024-03-09"],
  ["12-25-2023.csv", "2023-12-25"],
  ["Roster 9 March 2024.csv", "2024-03-09"],
  ["Roster Mar 9, 2024.csv", "2024-03-09"],
  ["Market report March 2024.csv", "2024-03-01"],
  ["Roster 9th March 2024.csv", "2024-03-09"],
  ["March 9th, 2024.csv", "2024-03-09"],
  ["2024-Mar-09.csv", "2024-03-09"],
  ["staff09Mar2024.csv", "2024-03-09"],
  ["Roster v2 March 2024.csv", "2024-03-01"],
  ["FY24 March 2024.csv", "2024-03-01"],
  ["2024-03.csv", "2024-03-01"],
  ["03-09-2024.csv", undefined],
  ["2024-02-31.csv", undefined],
  ["2024-01-01 to 2024-03-31.csv", undefined],
  ["2024-01-01_2024-01-31.csv", undefined],
  ["marketing 2024.csv", undefined],
  ["export-120240309.csv", undefined],
])("parses the file name %s as %s", (name, date) => {
  expect(parseFileNameDate(name)).toBe(date && Date.parse(date));
});

test.each(["staff-2024-03-09T14-30-00Z.csv", "2024-03-09T14:30:00.000Z.json", "20240309_1430_UTC.csv"])(
  "reads the time in the file name %s as UTC in any time zone",
  (name) => {
    expect(parseFileNameDate(name, { timeZone: "Asia/Tokyo" })).toBe(Date.parse("2024-03-09T14:30Z"));
  },
);

test.each([
  ["Manager", ["NULL", "\\N", "Null", "'t Hooft"], ["", "", "Null", "'t Hooft"]],
  ["Location", ["NULL".padEnd(30), "  (null)  ", "Nuremberg"], ["", "", "Nuremberg"]],
  ["Last Name", ["NULL"], ["NULL"]],
  ["Phone", ["'+1 555 0100", "'0040"], ["+1 555 0100", "0040"]],
  ["Austrittsdatum", ["00000000", "00.00.0000", "20230630"], ["", "", "2023-06-30"]],
  // The test file is dated 1970.
  ["Birth Date", ["7/16/38", "11/23/68"], ["1938-07-16", "1968-11-23"]],
  ["Permit Expiry Date", ["7/16/45"], ["2045-07-16"]],
])("normalizes the column %s from %j to %j", async (name, values, expected) => {
  expect(await normalizeColumn(values, { name })).toEqual(expected);
});

test.each([
  ["Last Login", "2024-03-09T14:00:00"],
  ["updated_at", "2024-03-09T14:00:00"],
  ["Valid From", "2024-03-09T14:00:00"],
  ["Login", "45360.58333"],
])("reads a serial number in the column %s as %s", async (name, expected) => {
  expect(await normalizeColumn(["45360.58333"], { name })).toEqual([expected]);
});
