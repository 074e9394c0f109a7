import * as fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { readSettings } from "#lib/settings.ts";
import { createTempDirectory } from "#test/app.ts";
import { startEmbedded } from "./embedded.ts";
import { inlineParameters } from "./literals.ts";

let engine;
let connections;
beforeAll(async () => {
  engine = await startEmbedded(readSettings({ FIELDTRAIL_DATA: createTempDirectory() }).database);
  connections = [await engine.connect(), await engine.connect()];
});
afterAll(async () => {
  for (const connection of connections) await connection.close();
  await engine.stop();
});

const runQuery = async (connection, query, query_params) =>
  JSON.parse(await connection.query({ query: `${query} FORMAT JSONCompactEachRow`, query_params }));

test("round-trips arbitrary parameter values on two concurrent connections", async () => {
  const unit = fc.constantFrom(..."a'\"\\`\0\n\t\r$&;é😀[],", "\\N", "--", "{text:String}");
  const text = fc.string({ unit, maxLength: 8 });
  const values = fc.record({ text, texts: fc.array(text), n: fc.maxSafeInteger(), yes: fc.boolean() });
  const query = "SELECT {text:String}, {texts:Array(String)}, {n:Int64}, {yes:Bool}";
  await fc.assert(
    fc.asyncProperty(fc.tuple(values, values), async (pair) => {
      const results = await Promise.all(pair.map((params, i) => runQuery(connections[i], query, params)));
      expect(results).toEqual(pair.map(({ text, texts, n, yes }) => [text, texts, n, yes]));
    }),
    { seed: 3, numRuns: 150 },
  );
});

test("binds an array of 100,000 elements", async () => {
  const list = Array.from({ length: 100_000 }, (_, i) => i);
  expect(await runQuery(connections[0], "SELECT length({list:Array(UInt32)})", { list })).toEqual([100_000]);
});

test("runs a statement while another connection is busy", async () => {
  const slow = runQuery(connections[0], "SELECT sleep({seconds:UInt8})", { seconds: 2 });
  const quick = runQuery(connections[1], "SELECT {n:UInt8}", { n: 7 });
  expect(await Promise.race([slow, quick])).toEqual([7]);
  await slow;
});

test("rejects an invalid identifier and a missing parameter", () => {
  const query = "SELECT * FROM {table:Identifier}";
  expect(() => inlineParameters({ query, query_params: { table: "a` b" } })).toThrow(
    /not a valid identifier/,
  );
  expect(() => inlineParameters({ query, query_params: {} })).toThrow(/has no value/);
});
