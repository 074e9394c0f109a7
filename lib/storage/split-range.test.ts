import { expect, test } from "vitest";
import { executeDirectly, openTestApp } from "#test/app.ts";
import { ALL_ENTITIES } from "./scope.ts";
import { KEYS_PER_STATEMENT, splitRange } from "./split-range.ts";

test("returns each entity once when the keys span several statements", async () => {
  const app = await openTestApp();
  const keys = [1, KEYS_PER_STATEMENT - 1, KEYS_PER_STATEMENT, 3 * KEYS_PER_STATEMENT];
  for (const table of ["entities", "versions"])
    await executeDirectly(app, `INSERT INTO ${table} (collection, entity) SELECT 7, arrayJoin([${keys}])`);
  const listRanges = async (range) =>
    (await splitRange(app.db.background, 7, range, 1)).map(({ first, last }) => [first, last]);
  expect(await listRanges(ALL_ENTITIES)).toEqual(keys.map((key) => [key, key]));
  expect(await listRanges({ first: 2, last: keys[3] - 1, entities: [] })).toEqual(
    keys.slice(1, 3).map((key) => [key, key]),
  );
});
