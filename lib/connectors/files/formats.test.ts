import { gzipSync } from "node:zlib";
import { utils, write } from "@e965/xlsx";
import { strToU8, unzipSync, zipSync } from "fflate";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { createTempDirectory } from "#test/app.ts";
import { parseTestFile, writeTestFile } from "#test/files.ts";

const directory = createTempDirectory();
const readFile = (content, options = {}) =>
  parseTestFile(writeTestFile(directory, "staff.dat", content), options);

const CSV = "id,Name,Hired,Team\n007,Zoë,2024-03-09,Sales\n008,Bo,2023-12-25,Sales\n";
const EXPECTED_ROWS = [
  { id: "007", name: "Zoë", hired: "2024-03-09", team: "Sales" },
  { id: "008", name: "Bo", hired: "2023-12-25", team: "Sales" },
];
const HTML = `<html><head><style>td{}</style></head><body><h1>Staff</h1><table><tr><th>id<th>Name<th>Hired<th>Team</tr>
  <tr><td>007</td><td><b>Zo&#235;</b></td><td>09/03/2024</td><td rowspan="2">Sales</td></tr>
  <tr><td>008</td><td>Bo&nbsp;</td><td>25/12/2023</td></tr></table></body></html>`;

function buildWorkbook(bookType) {
  const buildDate = (serial) => ({ t: "n", v: serial, z: "yyyy-mm-dd" });
  const sheet = utils.aoa_to_sheet([
    ["id", "Name", "Hired", "Team"],
    ["007", "Zoë", buildDate(45360), "Sales"],
    ["008", "Bo", buildDate(45285)],
  ]);
  sheet["!merges"] = [utils.decode_range("D2:D3")];
  return write(utils.book_new(sheet), { type: "buffer", bookType });
}

test.each(
  Object.entries({
    ...Object.fromEntries(
      ["xlsx", "xls", "xlsb", "ods", "xlml"].map((type) => [`.${type}`, buildWorkbook(type)]),
    ),
    HTML,
    MHTML: `MIME-Version: 1.0\r\nContent-Type: multipart/related; boundary="b"\r\n\r\n--b\r\nContent-Transfer-Encoding: quoted-printable\r\nContent-Type: text/html\r\n\r\n${HTML.replaceAll("=", "=3D").replace("&#235;", "=C3=\r\n=AB")}\r\n--b--`,
    gzip: gzipSync(CSV),
    zip: zipSync({
      "out/staff.csv": strToU8(CSV),
      "__MACOSX/out/._staff.csv": strToU8("x"),
      "readme.txt": strToU8("x"),
    }),
    "a zipped workbook": zipSync({ "staff.xlsx": buildWorkbook("xlsx") }),
    "Workday JSON": JSON.stringify({ Report_Entry: EXPECTED_ROWS }, null, 2),
    "OData 2 JSON": JSON.stringify({
      d: { results: EXPECTED_ROWS.map((row) => ({ __metadata: { uri: "u" }, ...row })) },
    }),
    "JSON with an id of its own": JSON.stringify({
      id: "report",
      fields: [{ id: "name" }],
      employees: EXPECTED_ROWS,
    }),
    "pages of JSON": EXPECTED_ROWS.map((row) => JSON.stringify({ value: [row], next: "[{" })).join("\n"),
  }),
)("reads the same rows from %s", async (_, content) => {
  expect((await readFile(content)).rows).toEqual(EXPECTED_ROWS);
});

test.each([
  ["windows-1250", "Jiří Dvořák,Małgorzata Wiśniewska"],
  ["windows-1251", "Иван Петров,Ольга Соколова"],
  ["macintosh", "Jürgen Müller,Hélène Lefèvre"],
  ["shift_jis", "山田 さくら,経理部"],
  ["gb18030", "王小明,财务部"],
  ["windows-1252", "Iñaki Muñoz,Niccolò Cantù"],
])("decodes %s and names it in a notice", async (encoding, values) => {
  const { rows, notices } = await readFile(iconv.encode(`id,a,b\n1,${values}\n`, encoding));
  expect(`${rows[0].a},${rows[0].b}`).toBe(values);
  expect(notices.join()).toContain(`read as ${encoding}`);
});

test("applies --encoding to a legacy file but not to UTF-8, and rejects an unknown name", async () => {
  const options = { encoding: "windows-1254" };
  for (const encoding of ["windows-1254", "utf8"])
    expect((await readFile(iconv.encode("id,a\n1,Işık\n", encoding), options)).rows[0].a).toBe("Işık");
  await expect(readFile(CSV, { encoding: "klingon" })).rejects.toThrow('--encoding "klingon"');
});

test.each([
  ["cp850", "Jürgen Müller"],
  ["windows-1252", "Acme® Sales…East"],
  ["macintosh", "Sören Schäfer"],
])("detects %s in %s", async (encoding, name) => {
  expect((await readFile(iconv.encode(`id,a\n1,${name}\n`, encoding))).rows[0].a).toBe(name);
});

test.each(["cp850", "IBM437"])("decodes the DOS code page %s", async (encoding) => {
  expect((await readFile(iconv.encode("id,a\n1,Jürgen Muñoz\n", encoding), { encoding })).rows[0].a).toBe(
    "Jürgen Muñoz",
  );
});

function editPart(bookType, part, edit) {
  const parts = unzipSync(
    write(utils.book_new(utils.aoa_to_sheet([["id"], ...Array(200).fill(["x"])])), {
      type: "buffer",
      bookType,
      bookSST: true,
    }),
  );
  return zipSync({ ...parts, [part]: strToU8(edit(Buffer.from(parts[part]).toString())) });
}

test.each([
  [
    /is not a table/,
    () => Buffer.concat([Buffer.from("89504e470d0a1a0a0000000d49484452", "hex"), gzipSync(HTML)]),
  ],
  [
    /Workday XML.*format=csv/,
    () => '<?xml version="1.0"?>\n<wd:Report_Data xmlns:wd="urn:com.workday.report/A"/>',
  ],
  [/damaged archive/, () => gzipSync(CSV).subarray(0, 30)],
  [/several exports: "a.csv", "b.csv"/, () => zipSync({ "a.csv": strToU8(CSV), "b.csv": strToU8(CSV) })],
  [/more than 10,000 columns/, () => `id,a\n1,${",".repeat(30_000_000)}\n`],
  [
    /more than 10,000 columns/,
    () => Array.from({ length: 30_000 }, (_, i) => `{"id":${i},"key${i}":1}`).join("\n"),
  ],
  [
    /over 50 times its unpacked size/,
    () => editPart("xlsx", "xl/sharedStrings.xml", (xml) => xml.replace(">x<", `>${"x".repeat(900_000)}<`)),
  ],
  [/larger than 64 MB/, () => gzipSync(`<table>${" ".repeat(2 ** 26)}`, { level: 1 })],
])("rejects a file with the message %s", async (message, buildContent) => {
  await expect(readFile(buildContent())).rejects.toThrow(message);
});
