import { buffer } from "node:stream/consumers";
import { strFromU8, unzipSync } from "fflate";
import { expect, test } from "vitest";
import { createRowStream } from "./row-stream.ts";
import { MAX_WORKBOOK_ROWS, streamWorkbook } from "./workbook.ts";

const createStream = (type, readBatches) =>
  createRowStream([{ header: "value", type, getValue: (value) => value }], readBatches);

/** Returns the XML of the one data cell, and its number format. */
async function writeCell(type, value) {
  const files = unzipSync(await buffer(await streamWorkbook(createStream(type, () => [[value]]))));
  const [, xml] = /<c r="A2"(.*?)<\/c>/s.exec(strFromU8(files["xl/worksheets/sheet1.xml"]));
  return { xml, format: /formatCode="(.*?)"/.exec(strFromU8(files["xl/styles.xml"]))?.[1] };
}

test.each([
  ["text", "=1+1", "=1+1"],
  ["text", "007", "007"],
  ["text", "constructor", "constructor"],
  ["text", "__proto__", "__proto__"],
  ["text", "_x0041_", "_x005F_x0041_"],
  ["text", "a\u0001\r\n<&😀", "a_x0001__x000D_\n&lt;&amp;😀"],
  ["number", "007", "007"],
  ["number", "12345678901234567890", "12345678901234567890"],
  ["number", "n/a", "n/a"],
  ["datetime", "1850-01-01", "1850-01-01"],
])("writes the %s value %j as text", async (type, value, expected) => {
  expect((await writeCell(type, value)).xml).toBe(
    ` t="inlineStr"><is><t xml:space="preserve">${expected}</t></is>`,
  );
});

test.each([
  ["number", "-1.10", "-1.10", "0.00"],
  ["number", "85000.00 USD", "85000.00", "#,##0.00 &quot;USD&quot;"],
  ["number", "12.5%", "12.5E-2", "0.0%"],
  ["datetime", "2024-03-01", "45352", "yyyy-mm-dd"],
  ["datetime", "2024-03-01T18:00:00.000Z", "45352.75", "yyyy-mm-dd hh:mm:ss"],
])("writes the %s value %j as a formatted number", async (type, value, number, format) => {
  expect(await writeCell(type, value)).toEqual({ xml: ` s="2"><v>${number}</v>`, format });
});

test("marks a value that exceeds the cell limit as truncated", async () => {
  const [, text] = /preserve">(.*)<\/t>/.exec((await writeCell("text", "x".repeat(40_000))).xml);
  expect(text).toHaveLength(32_767);
  expect(text).toMatch(/truncated; the CSV export has the whole value\)$/);
});

test("rejects more rows than a sheet holds, by the count or else while streaming", async () => {
  const rows = createStream("text", () => [Array(MAX_WORKBOOK_ROWS + 1).fill("")]);
  const message = "at most 1,048,575 rows";
  await expect(streamWorkbook({ ...rows, count: async () => MAX_WORKBOOK_ROWS + 1 })).rejects.toThrow(
    message,
  );
  await expect(streamWorkbook(rows).then(buffer)).rejects.toThrow(message);
});
