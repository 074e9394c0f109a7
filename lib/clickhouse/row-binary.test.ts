import * as fc from "fast-check";
import { expect, test } from "vitest";
import { RowBinaryReader, RowBinaryWriter, readBinaryRows } from "./row-binary.ts";

test("encodes integers, strings and arrays as the RowBinary format specifies", () => {
  const writer = new RowBinaryWriter();
  writer.writeInt64(-2);
  writer.writeStringArray(["a", "é"]);
  writer.writeUInt16Array([258]);
  writer.writeString("x".repeat(300));
  expect(writer.takeBytes().toString("hex")).toBe(
    `feffffffffffffff 02 0161 02c3a9 01 0201 ac02${"78".repeat(300)}`.replaceAll(" ", ""),
  );
});

test("round-trips arbitrary rows", () => {
  const text = fc.oneof(
    fc.string({ maxLength: 200, size: "max" }),
    fc.string({ unit: "binary" }),
    fc.constant("é".repeat(20_000)),
  );
  const row = fc.tuple(
    fc.maxSafeInteger(),
    fc.array(text),
    fc.array(fc.nat(65_535), { maxLength: 200, size: "max" }),
  );
  const writer = new RowBinaryWriter();
  fc.assert(
    fc.property(fc.array(row, { maxLength: 3 }), (rows) => {
      for (const [integer, texts, numbers] of rows) {
        writer.writeInt64(integer);
        writer.writeStringArray(texts);
        writer.writeUInt16Array(numbers);
      }
      const reader = new RowBinaryReader(writer.takeBytes());
      const decodedRows = [];
      while (reader.hasMoreRows)
        decodedRows.push([reader.readInt64(), reader.readStringArray(), reader.readUInt16Array()]);
      expect(decodedRows).toEqual(rows);
    }),
    { seed: 1, numRuns: 50 },
  );
});

test("reads rows that are split across chunks, and rejects an incomplete last row", async () => {
  const rows = [
    [-5, "Zoë"],
    [2 ** 40, ""],
    [0, "x".repeat(200)],
  ];
  const writer = new RowBinaryWriter();
  for (const [integer, text] of rows) {
    writer.writeInt64(integer);
    writer.writeString(text);
  }
  const chunks = [...writer.takeBytes()].map((byte) => Uint8Array.of(byte));
  const readRows = (input) =>
    Array.fromAsync(readBinaryRows(input, (reader) => [reader.readInt64(), reader.readString()]));
  expect((await readRows(chunks)).flat()).toEqual(rows);
  await expect(readRows(chunks.slice(0, -1))).rejects.toThrow("incomplete");
});

test("reads strings of any length from a buffer of many text windows", () => {
  const texts = Array.from({ length: 40 }, (_, index) => `${index}`.repeat(index ** 3));
  const writer = new RowBinaryWriter();
  writer.writeStringArray(texts);
  expect(new RowBinaryReader(writer.takeBytes()).readStringArray()).toEqual(texts);
});
