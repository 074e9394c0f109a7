import { truncateSync } from "node:fs";
import * as fc from "fast-check";
import iconv from "iconv-lite";
import { describe, expect, test } from "vitest";
import { createTempDirectory } from "#test/app.ts";
import { parseTestFile, writeTestFile } from "#test/files.ts";

const directory = createTempDirectory();
const readCsv = (content, options = {}) =>
  parseTestFile(writeTestFile(directory, "staff.csv", content), options);

const CANONICAL_CSV = 'id,Name,Job Title\n007,"Núñez, José",Chef\n8,Zoë,"Says ""hi""\ntwice"\n9,Bo,\n';
const EXPECTED_ROWS = [
  { id: "007", name: "Núñez, José", jobtitle: "Chef" },
  { id: "8", name: "Zoë", jobtitle: 'Says "hi"\ntwice' },
  { id: "9", name: "Bo", jobtitle: "" },
];
const replaceSeparator = (separator) => CANONICAL_CSV.replace(/,(?! )/g, separator);
const utf16 = Buffer.from(`\ufeff${replaceSeparator("\t")}`, "utf16le");

test.each(
  Object.entries({
    "a clean file": CANONICAL_CSV,
    semicolons: replaceSeparator(";"),
    pipes: replaceSeparator("|"),
    "a space after each separator": replaceSeparator(", "),
    "a sep= line": `sep=^\n${replaceSeparator("^")}`,
    "a byte-order mark": `\ufeff${CANONICAL_CSV}`,
    "UTF-16": utf16,
    "big-endian UTF-16": Buffer.from(utf16).swap16(),
    "accents kept apart": CANONICAL_CSV.normalize("NFD"),
    CRLF: CANONICAL_CSV.replaceAll("\n", "\r\n"),
    CR: CANONICAL_CSV.replaceAll("\n", "\r"),
    "mixed line endings and no final newline": CANONICAL_CSV.replace("\n", "\r\n").trimEnd(),
    "a title and details": `Staff, all sites\nSorted by,id\n\n${CANONICAL_CSV}`,
    "group names above the header": `Person,,Work\n${CANONICAL_CSV}`,
    "empty rows": `\n,,\n${CANONICAL_CSV.replace("9,", "  \n,,\n9,")},,,,,\n\n`,
    "a trailing separator on each row": CANONICAL_CSV.replace(/(Chef|twice"|Bo,)\n/g, "$1,\n"),
    "an empty first column": CANONICAL_CSV.replace(/^(id|\d)/gm, ",$1"),
    "another header spelling": CANONICAL_CSV.replace("id,Name,Job Title", " ID ,NAME,job_title"),
    "a missing last cell": CANONICAL_CSV.replace("Bo,", "Bo"),
    "ids and values written as text formulas": CANONICAL_CSV.replace("007", '="007"').replace(
      "Bo",
      '"=""Bo"""',
    ),
    "NUL padding": CANONICAL_CSV.replace("Chef", "Chef\0\0"),
    "zero-width characters around an id": CANONICAL_CSV.replace("007", "\u200e007\u200b"),
    "group headings": CANONICAL_CSV.replace("007", "Kitchen,,\n007").replace("9,", "Bar\n9,"),
    "the header again": CANONICAL_CSV.replace("9,", "id,Name,Job Title\n9,"),
    footers: `${CANONICAL_CSV}Total,3,\n3 rows\nGenerated on Mar 9, 2024, by HR, in Leeds\nAcme Ltd\n2024-03-09\n`,
  }),
)("reads the same rows from a file with %s", async (_, content) => {
  expect(await readCsv(content)).toMatchObject({ rows: EXPECTED_ROWS, rejected: [] });
});

test("reads numbers and dates in full-width digits, and keeps other full-width text", async () => {
  const { rows } = await readCsv("id,pay,hired,team\n1,５２，０００．５０,２０２４年３月９日,１課\n");
  expect(rows).toEqual([{ id: "1", pay: "52000.50", hired: "2024-03-09", team: "１課" }]);
});

test("round-trips tables with arbitrary cell contents", async () => {
  const cell = fc.string({ unit: fc.constantFrom(...'ab é"",;\t\n|'), maxLength: 6 });
  const tables = fc.array(fc.tuple(cell, cell), { minLength: 1, maxLength: 6 });
  await fc.assert(
    fc.asyncProperty(
      tables,
      fc.constantFrom(",", ";", "\t"),
      fc.constantFrom("\n", "\r\n", "\r"),
      async (table, separator, end) => {
        const quoteCell = (text) =>
          text.includes(separator) || /["\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
        const lines = [["a", "id", "b"], ...table.map(([a, b], i) => [a, `e${i}`, b])].map((row) =>
          row.map(quoteCell).join(separator),
        );
        expect((await readCsv(lines.join(end))).rows).toEqual(
          table.map(([a, b], i) => ({ id: `e${i}`, a: a.trim(), b: b.trim() })),
        );
      },
    ),
    { seed: 6, numRuns: 300 },
  );
});

test.each([
  ["utf8", "\r\n"],
  ["utf8", "\r"],
  ["utf16le", "\r\n"],
])("reads records and characters that span chunk boundaries in a %s file", async (encoding, end) => {
  const buildNote = (i) => `${"己😀é".repeat(100 + (i % 7))}\n"${i}"`;
  const lines = Array.from({ length: 3000 }, (_, i) => `${i},"${buildNote(i).replaceAll('"', '""')}"`);
  const { rows, rejected } = await readCsv(
    Buffer.from(["\ufeffid,note", ...lines, "x,a,b"].join(end), encoding),
  );
  expect(rows.filter((row, i) => row.id !== `${i}` || row.note !== buildNote(i))).toEqual([]);
  expect([rows.length, rejected[0].line]).toEqual([3000, 6002]);
});

test("decodes Windows-1252 characters that are not in Latin-1", async () => {
  const { rows } = await readCsv(Buffer.from("id,name\n1,Renée O\x92Brien\n2,François\n", "latin1"));
  expect(rows.map(({ name }) => name)).toEqual(["Renée O’Brien", "François"]);
});

test.each(["José Núñez Peña", "João Conceição", "Zoë", "Nicolò", "Eugène", "Þórður", "Jürgen Weiß"])(
  "decodes %j from every supported encoding",
  async (name) => {
    for (const encoding of ["windows-1252", "utf8", "utf-16le", "utf-16be"]) {
      for (const addBOM of [false, true]) {
        const { rows } = await readCsv(iconv.encode(`id,name\n1,${name}\n2,Bo\n`, encoding, { addBOM }));
        expect(rows[0], `${encoding} ${addBOM}`).toEqual({ id: "1", name });
      }
    }
  },
);

test("decodes UTF-8 that contains an ISO-2022 escape sequence", async () => {
  expect((await readCsv("id,name\n1,\u001b$Bé\n")).rows).toEqual([{ id: "1", name: "\u001b$Bé" }]);
});

const ASCII_CSV = ["id,name", ...Array.from({ length: 1500 }, (_, i) => `${i},${"plain ".repeat(240)}`)].join(
  "\n",
);

test.each(["windows-1252", "utf8"])(
  "decodes %s when the first non-ASCII byte is at any offset",
  async (encoding) => {
    // Offsets at the end of a chunk, at the start of a chunk, and in the middle of one.
    for (const offset of [2 ** 20 - 1, 2 ** 20, 2 ** 21 - 1, 1_500_000]) {
      const { rows } = await readCsv(
        iconv.encode(`${ASCII_CSV.slice(0, offset - 7)}\nz1,Renée\nz2,Bo`, encoding),
      );
      expect(rows.slice(-2).map(({ name }) => name)).toEqual(["Renée", "Bo"]);
      expect(rows[0]).toEqual({ id: "0", name: "plain ".repeat(240).trim() });
    }
  },
);

test("rejects a file that switches from UTF-8 to another encoding", async () => {
  const joined = Buffer.concat([
    Buffer.from(`${ASCII_CSV.replace("plain", "Zoë")}\n`),
    Buffer.from("z,Renée", "latin1"),
  ]);
  await expect(readCsv(joined)).rejects.toThrow(/line 1502 is in another encoding/);
});

test("keeps records that resemble a footer or the header", async () => {
  const byName = await readCsv(",name,id,state\n0,Ann,1,ID\n1,Bo,2,\n");
  expect(byName.rows.map(({ id }) => id)).toEqual(["1", "2"]);
  const withFooterWords = await readCsv(
    "name,id,a,b\nAnn,1,x,y\nBo,2,x,y\nConfidential,3,,\nCount Basie,4,,\nTotal,10,,\n",
  );
  expect(withFooterWords.rows.map(({ id }) => id)).toEqual(["1", "2", "3", "4"]);
  expect(withFooterWords.notices).toEqual(["staff.csv: a total, heading or footer was skipped on line 6."]);
  expect((await readCsv("id,price\nABC,1\nSUM,2\nXYZ\n")).rows).toHaveLength(3);
});

test("rejects a shifted row under its real id, not the value in the id column", async () => {
  const { rejected } = await readCsv(
    "name,ssn,id,note\nAnn,123-45-6789,E1,x\nBo,123-45-6780,E2,x\nLee, Cy,123-45-6781,E3,\n",
  );
  expect(rejected).toEqual([
    { id: "E3", otherIds: ["123-45-6781"], line: 4, reason: "it has 5 cells, and the header has 4" },
  ]);
});

test("treats spreadsheet error cells as not reported", async () => {
  expect((await readCsv("id,a,b,c,d\n1,#N/A, #DIV/0!,#1 fan,########\n")).rows).toEqual([
    { id: "1", a: null, b: null, c: "#1 fan", d: null },
  ]);
});

test("rejects duplicate column names unless --repeated or --ignore is given", async () => {
  const content = "id,Phone,phone\n1,a,b\n";
  await expect(readCsv(content)).rejects.toThrow(/more than one column "phone".*--repeated/);
  expect((await readCsv(content, { repeated: "first" })).rows).toEqual([{ id: "1", phone: "a" }]);
  expect((await readCsv(content, { repeated: "last" })).rows).toEqual([{ id: "1", phone: "b" }]);
  expect((await readCsv(content, { repeated: "number" })).rows).toEqual([
    { id: "1", phone: "a", "phone(2)": "b" },
  ]);
  expect((await readCsv(content, { ignore: ["phone"] })).rows).toHaveLength(1);
});

describe("rejects an invalid file with its name and the cause", () => {
  const buildHeader = (count) => Array.from({ length: count }, (_, i) => `c${i}`).join();
  test.each([
    [/is empty/, ""],
    [/no column "id". --id takes one of "key", "name"/, "key,name\n1,Ann\n"],
    [/quote on line 3 that is never closed/, 'id,name\n1,Ann\n2,"Bo\n3,Cy\n'],
    [/quote on line 2 that is never closed/, 'id,name\n1,"Ann\n2,Bo\n3,"Cy"\n'],
    [/more than 10,000 columns/, `id,${buildHeader(10_000)}\n`],
    [/value of over 1 MB, the limit, on line 2/, `id,a\n1,${"x".repeat(2 ** 20 + 1)}\n`],
    [/record of over 32 MB, the limit, on line 2/, `id,a\n1,${"x".repeat(2 ** 25 + 2 ** 20)}`],
    [/is damaged/, Buffer.from("d0cf11e0a1b11ae1", "hex")],
    [/id on line 3 that a spreadsheet has rounded/, "id,a\n12,x\n1.23457E+15,y\n"],
    [/web page or XML without a table/, "<html><p>"],
    [/is not a table/, Buffer.from([1, 0, 0, 0, 7, 0, 0, 2, 0, 0, 0, 0, 9])],
  ])("%s", async (message, content) => {
    await expect(readCsv(content)).rejects.toThrow(new RegExp(`^staff.csv .*${message.source}`));
  });

  test("rejects a file larger than 2 GB", async () => {
    const path = writeTestFile(directory, "huge.csv", "id\n");
    truncateSync(path, 2 ** 31 + 1);
    await expect(parseTestFile(path)).rejects.toThrow("huge.csv is larger than 2 GB");
  });
});

test("joins continuation rows and keeps every record in a file of several chunks", async () => {
  const ids = Array.from({ length: 3000 }, (_, index) => `${index + 1}`);
  const getName = (id) => `Person ${id}`.padEnd(1000, "x");
  const lines = ids.map((id) => `${id},${getName(id)},Chess${id === "1" ? "\n,,Go" : ""}`);
  const { rows } = await readCsv(["id,Name,Skill", ...lines].join("\n"));
  expect(rows).toEqual(
    ids.map((id) => ({ id, name: getName(id), skill: id === "1" ? "Chess; Go" : "Chess" })),
  );
});
