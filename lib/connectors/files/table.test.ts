import { expect, test } from "vitest";
import { createTempDirectory } from "#test/app.ts";
import { parseTestFile, writeTestFile } from "#test/files.ts";

const directory = createTempDirectory();
const readCsv = (content, options = {}) =>
  parseTestFile(writeTestFile(directory, "staff.csv", content), options);

const HEADER = "id,Name,Team,Hours\n";
const BODY = "101,Ada,Sales,160\n102,Ben,Total Rewards,80\n103,Cleo,Legal,160\n";
const insertRow = (row) => HEADER + BODY.replace("103,", `${row}\n103,`);
const toPipes = (text) => text.replaceAll(",", "|");

test.each(
  Object.entries({
    "a label row": `${HEADER}User ID,Full Name,Department,Weekly Hours\n${BODY}`,
    "a label row in another language": `${HEADER}Personalnummer,Name,Abteilung,Stunden\n${BODY}`,
    "a row of types": `${HEADER}string,string,string,number\n${BODY}`,
    "a row of units": `${HEADER},,-,(hours)\n${BODY}`,
    "sqlcmd dashes and a row count": `${HEADER}---,----,----,-----\n${BODY}\n(3 rows affected)\n`,
    "a subtotal": insertRow("Dept 100 Total,,,240"),
    "a subtotal without an id": insertRow(",,Sales Total,240"),
    "a subtotal under a department code": insertRow("100,Total,,240"),
    "a German subtotal": insertRow("Zwischensumme Vertrieb,,,240"),
    "a Japanese subtotal": insertRow("小計,,,240"),
    "an unknown label with numbers": insertRow("Samtals,,,240"),
    "report totals and footers": `${HEADER}${BODY}Report Totals:,,,400\nConfidential\nPage 1 of 1,,,\n`,
    "a repeated header in capitals": insertRow(HEADER.toUpperCase().trim()),
    "a concatenated file's byte order mark": insertRow('\ufeff"id","Name","Team","Hours"'),
    "a page footer that starts with a date": `${HEADER}${BODY}2/1/2024 9:15 AM,,Page 1 of 1,\n`,
    "a footer of date, page and time": `${HEADER}${BODY}"Jan 31, 2024",- 1 -,9:15:02 AM`,
    "a line that a spreadsheet quoted as one cell": (HEADER + BODY).replace(
      /102.*/,
      '"102,""Ruiz, Ben"",Sales,80"',
    ),
    "Ctrl-Z after the last cell": `${(HEADER + BODY).trim()}\x1a`,
    "tildes as separators": (HEADER + BODY).replaceAll(",", "~"),
    "lone quotes on two lines": toPipes(HEADER + BODY)
      .replace("Ada", '"Ada')
      .replace("Cleo", 'Cleo"'),
    "lone quotes on one line": toPipes(HEADER + BODY)
      .replace("Ada", '"Ada')
      .replace("Sales", 'Sales"'),
    "a lone quote on the last line": toPipes(HEADER + BODY)
      .replace("Cleo", '"Cleo')
      .trimEnd(),
  }),
)("finds exactly the employees in a file with %s", async (_, content) => {
  const { rows, rejected } = await readCsv(content);
  expect(rows.map(({ id, hours }) => `${id} ${hours}`)).toEqual(["101 160", "102 80", "103 160"]);
  expect(rejected).toEqual([]);
});

test("rejects a comma-separated file in which two lone quotes span whole records", async () => {
  await expect(readCsv((HEADER + BODY).replace("Ada", '"Ada').replace("Cleo", 'Cleo"'))).rejects.toThrow(
    "quote on line 2",
  );
});

test.each([
  ["reordered columns", insertRow("id,Team,Name,Hours"), "second header on line 4"],
  ["an inserted column", insertRow("Site,ID,Name,Team"), "second header on line 4"],
  [
    "a table of leavers",
    `${HEADER}${BODY}Leavers\nid,Name,Reason\n90,Dev,Resigned\n`,
    "second header on line 6",
  ],
  ["semicolons after each line", (HEADER + BODY).replaceAll("\n", ";;\n"), "saved it again with semicolons"],
])("rejects a file with %s", async (_, content, message) => {
  await expect(readCsv(content)).rejects.toThrow(message);
});

test.each(["TRAILER,RECORD COUNT,12", "12", ",,Analyst,Sales,,,"])(
  "neither adds nor changes an employee for the last line %s",
  async (line) => {
    const lines = Array.from({ length: 12 }, (_, index) => `${101 + index},Ada,Lead,Legal,ID,x,y\n`);
    const { rows } = await readCsv(`id,Name,Title,Department,State,A,B\n${lines.join("")}${line}\n`);
    expect(rows.filter(({ id }) => id).map(({ title }) => title)).toEqual(Array(12).fill("Lead"));
  },
);

const FULL_TABLE = `id,Name,Title,Team,A,B\n${Array.from({ length: 12 }, (_, index) => `${101 + index},Ada,Lead,Legal,x,y\n`).join("")}`;

test.each(["jsmith,Acme,,,,", "jsmith,John Smith", "2/1/2024 9:15,jsmith,,,,"])(
  "keeps the ambiguous last line %s, and names it in a notice",
  async (line) => {
    const { rows, notices } = await readCsv(`${FULL_TABLE}${line}\n`);
    expect(rows).toHaveLength(13);
    expect(notices.join()).toContain("line 14 has an unusual id");
  },
);

test.each([
  ["only an id", `${FULL_TABLE}113\n`, "113"],
  ["a name that also means a total", `${FULL_TABLE}113,Wing Sum,,,,\n`, "113"],
  ["the name Total and no amount", `${FULL_TABLE}113,Total,,,,\n`, "113"],
  ["the name Total and a date", `${FULL_TABLE}113,Total,,,2024-01-02,\n`, "113"],
  ["a semicolon after the last column name", "id,Notes;\n1,a\n", "1"],
  ["a word as its id", `${FULL_TABLE}jsmith,Jo,Lead,Legal,x,y\n`, "jsmith"],
  ["an id that looks like a date", `${FULL_TABLE}2019-03-12,Jo,,,,\n`, "2019-03-12"],
  ["values that are column names", "id,Name,State,Role,Manager\njdoe,Jo,ID,Manager,Bo\n", "jdoe"],
  ["the only column's name in capitals", "id\nMT\nID\n", "ID"],
  ["a quoted sentence below it", 'id;Name\n1;Jo\n"Excludes interns; includes temps"\n', "1"],
])("reads the last record of a file if it has %s", async (_, content, id) => {
  const { rows, notices } = await readCsv(content);
  expect(rows.at(-1).id).toBe(id);
  expect(notices.join()).not.toContain("unusual id");
});

test("does not take a character of the values as the separator when it lists the columns", async () => {
  await expect(readCsv("User,Name\njdoe,Doe^Jane^A\n")).rejects.toThrow('"User", "Name"');
});

test("names a row of labels in a notice", async () => {
  expect((await readCsv(`${HEADER}User ID,Name,Department,Hours\n${BODY}`)).notices.join()).toContain(
    "line 2 was read as labels",
  );
});

test.each([
  "admin,Sam,Sales,",
  "sam,Sam Lee,Compensation,Manager",
  "manager,Manager,Team Lead,",
  "charlie,Charlie,Sales,",
  "CEO,Manager,Employee,",
  "id-sam,Sam Lee,Sales,",
  "no.one,Noel One,Sales,",
])("keeps the first employee %s, whose id is a word", async (line) => {
  expect((await readCsv(`${HEADER}${line}\n${BODY}`)).rows).toHaveLength(4);
});

test("names columns from two header rows", async () => {
  expect((await readCsv("id,Name,Salary,\n,,Amount,Currency\n1,Ada,5,USD\n")).rows).toEqual([
    { id: "1", name: "Ada", salaryamount: "5", salarycurrency: "USD" },
  ]);
});

test("restricts a column by the group above it or the label below it", async () => {
  const listPolicies = async (content) =>
    (await readCsv(content)).columns.map(({ name, policy }) => `${name} ${policy}`);
  expect(await listPolicies("Employee,,Spouse,\nid,Name,Name,Title\n1,Ada,Ben,Dr\n")).toEqual([
    "Name tracked",
    "Spouse Name restricted",
    "Title restricted",
  ]);
  expect(await listPolicies("id,CUSTOM01,CUSTOM02\nUser ID,Department,SSN\n1,Sales,1\n")).toEqual([
    "CUSTOM01 tracked",
    "CUSTOM02 blocked",
  ]);
});

test.each([0, 12_000])("joins continuation rows after %i other rows", async (rowCount) => {
  const otherRows = Array.from({ length: rowCount }, (_, index) => `${index + 3},Cy,None\n`).join("");
  const { rows, notices } = await readCsv(
    `id,Name,Permit\n${otherRows}1,Ada,Forklift\n,,Crane\n2,Ben,None\n,Dev,Crane\n`,
  );
  expect(rows.slice(-3).map(({ id, permit }) => [id, permit])).toEqual([
    ["1", "Crane; Forklift"],
    ["2", "None"],
    ["", "Crane"],
  ]);
  expect(notices.join()).toContain(`line ${rowCount + 3} continues`);
});

test.each([
  ["an extra cell", "Lee, Bo,444556666,100000003,x"],
  ["a missing cell", "Lee,100000003,111-24"],
])("stores no id for a row with %s if another column's values look like ids", async (_, row) => {
  const header = "Name,Ref,id,Other\nAnn,111223333,100000001,111-22\nCy,111223334,100000002,111-23\n";
  const { rejected } = await readCsv(`${header}${row}\n`);
  expect(rejected).toMatchObject([{ id: "", otherIds: expect.arrayContaining(["100000003"]) }]);
});
