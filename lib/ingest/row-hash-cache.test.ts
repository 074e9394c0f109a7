import { join } from "node:path";
import { expect, test } from "vitest";
import { createTempDirectory } from "#test/app.ts";
import { hashRow, RowHashCache } from "./row-hash-cache.ts";

test("a cache that was read from a file keeps its entities when it is written again, until it is disposed", async () => {
  const file = join(createTempDirectory(), "cache");
  const cacheKey = { commit: 1, at: 2, salt: 3n };
  const rows = ["a", "b", "c"];
  const cache = new RowHashCache();
  for (const [index, row] of rows.entries()) cache.add(hashRow(row), index + 1);
  await cache.writeFile(file, cacheKey);
  await (await RowHashCache.readFile(file)).rowHashes.writeFile(file, cacheKey);
  const { rowHashes } = await RowHashCache.readFile(file);
  expect(rows.map((row) => rowHashes.findEntity(hashRow(row)))).toEqual([1, 2, 3]);
  const { buffer } = rowHashes.entities;
  rowHashes[Symbol.dispose]();
  expect(buffer.detached).toBe(true);
});

test("finds each hash that is added between lookups, while the cache grows", () => {
  const cache = new RowHashCache();
  const entities = Array.from({ length: 3000 }, (_, index) => index + 1);
  for (const entity of entities) {
    expect(cache.findEntity(hashRow(`${entity}`))).toBeUndefined();
    cache.add(hashRow(`${entity}`), entity);
  }
  expect(entities.map((entity) => cache.findEntity(hashRow(`${entity}`)))).toEqual(entities);
});
