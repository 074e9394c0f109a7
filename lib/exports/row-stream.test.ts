import * as fc from "fast-check";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { readJsonLines } from "#lib/json-lines.ts";
import { createRecordStream, formatCsvLine } from "./row-stream.ts";

test("parses rows that are split across chunks", async () => {
  const rows = [["Zoë", "a\nb"], ["😀\u2028"], []];
  const bytes = Buffer.from(rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
  const found = [];
  for await (const batch of readJsonLines([...bytes].map((byte) => Uint8Array.of(byte))))
    found.push(...batch);
  expect(found).toEqual(rows);
});

test("a cell stays text", () => {
  expect(formatCsvLine(["a", "", '=b"c', "\td", "e=f"])).toBe(`"a","","'=b""c","'\td","e=f"\n`);
});

test("a negative number in CSV has no apostrophe, unless its cell is text", async () => {
  const lines = await Array.fromAsync(createRecordStream(["a", "b"], [{ a: -2.5, b: "-2.5" }]).csv());
  expect(lines[1]).toBe(`"-2.5","'-2.5"\n`);
  expect(formatCsvLine(["-1+A1", "+1"], () => true)).toBe(`"'-1+A1","'+1"\n`);
});

test("a CSV parser reads back any cells, with an apostrophe before each formula", () => {
  const unit = fc.constantFrom(...'a=-,"\n\ré€😀');
  const cells = fc.array(fc.string({ unit }), { minLength: 1 });
  const property = fc.property(fc.array(cells, { minLength: 1 }), (lines) => {
    const { data } = Papa.parse(lines.map((line) => formatCsvLine(line)).join(""), {
      delimiter: ",",
      newline: "\n",
    });
    expect(data.slice(0, -1)).toEqual(
      lines.map((line) => line.map((cell) => cell.replace(/^[=\r-]/, "'$&"))),
    );
  });
  fc.assert(property, { seed: 1 });
});
