import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { rebuildModel } from "#lib/model/model.ts";
import { listCollections } from "#lib/sources/registry.ts";
import { createTempDirectory, openTestApp } from "#test/app.ts";
import { runTestCommand } from "#test/command.ts";
import { getVersionTime, job, SOURCE, seedFieldtrail, seedReference, writeExport } from "../company.ts";
import { computeChecksum, openEngine, readBenchSql } from "../engine.ts";
import { buildHistoryQuery } from "../history-query.ts";
import { openReference } from "./model.ts";

async function openModels(ignored) {
  const app = await openTestApp();
  const engine = await openEngine(app.settings.database);
  const reference = await openReference(engine, ignored);
  return {
    app,
    engine,
    reference,
    async load(path, at, ...options) {
      const args = [
        "import",
        path,
        "--source",
        SOURCE,
        "--id",
        "id",
        "--at",
        new Date(at).toISOString(),
        ...options,
      ];
      expect(await runTestCommand(app, args)).toMatchObject({ code: 0 });
      await reference.load(path, at);
    },
    /** Asserts that both histories have the same checksum, and returns their rows. */
    async compare() {
      await reference.recompute();
      const [actualQuery, params] = await buildHistoryQuery(app.getCollection(listCollections(app)[0].id));
      const expectedQuery = readBenchSql("reference/rows");
      const sum = await computeChecksum(engine, actualQuery, params);
      expect(sum).toBe(await computeChecksum(engine, expectedQuery));
      const withOrder = (sql) => `SELECT * FROM (${sql}) ORDER BY id, key, at LIMIT 1000`;
      const rows = await engine.selectRows(withOrder(actualQuery), params);
      expect(rows).toEqual(await engine.selectRows(withOrder(expectedQuery)));
      await engine.close();
      return { rows, count: Number.parseInt(sum, 10) };
    },
  };
}

const _ = undefined;
const UNLISTED = Symbol("not in the export");

/** The value of field `f` in each of five exports, and the expected changes as `export:old>new`. */
const CASES = {
  "removed mid-history": [["a", "a", _, _, _], "0:>a 2:a>"],
  "removed at the last version": [["a", "a", "a", "a", _], "0:>a 4:a>"],
  "a gap, then back": [["a", _, "a", "a", "a"], "0:>a 1:a> 2:>a"],
  "a gap of several versions": [["a", _, _, _, "b"], "0:>a 1:a> 4:>b"],
  "first appearance after version 1": [[_, _, "a", "a", "a"], "2:>a"],
  "empty string": [["", "", _, "", ""], ""],
  "value to empty": [["a", "", "", "", ""], "0:>a 1:a>"],
  "single version": [[UNLISTED, UNLISTED, UNLISTED, UNLISTED, "a"], "4:>a"],
  "two versions within one second": [["a", "b", "c", "c", "c"], "0:>a 1:a>b 2:b>c"],
  "leaves and returns unchanged": [["a", UNLISTED, UNLISTED, "a", "a"], "0:>a"],
};
const TIMES = [0, 60_000, 60_400, 120_000, 180_000].map((ms) => Date.parse("2024-03-01") + ms);

test("history equals the reference model's on the edge cases", async () => {
  const models = await openModels(["seen"]);
  const path = join(createTempDirectory(), "export.jsonl");
  for (const [n, at] of TIMES.entries()) {
    const records = [
      // `tick` creates a version in every export, so that a gap spans several versions.
      ...Object.entries(CASES).flatMap(([id, [values]]) =>
        values[n] === UNLISTED ? [] : { id, f: values[n], tick: id.includes("gap") ? `t${n}` : _ },
      ),
      { id: "churn only in ignored keys", f: "a", seen: `s${n}` },
      n % 2 ? { id: "reordered keys", f: "a", g: "b" } : { g: "b", f: "a", id: "reordered keys" },
    ];
    writeFileSync(path, records.map((record) => `${JSON.stringify(record)}\n`).join(""));
    await models.load(path, at, "--ignore", "seen");
  }
  const listVersions = (id) =>
    models.engine.selectRows(
      "SELECT at FROM versions WHERE entity IN (SELECT entity FROM entities WHERE entity_id = {id:String})",
      { id },
    );
  expect(await listVersions("churn only in ignored keys")).toHaveLength(1);
  expect(await listVersions("reordered keys")).toHaveLength(1);

  const { rows } = await models.compare();
  const formatChanges = (id) =>
    rows
      .filter((row) => row.id === id && row.key === "f")
      .map((row) => `${TIMES.indexOf(row.at)}:${row.old_value}>${row.new_value}`);
  for (const [id, [, expected]] of Object.entries(CASES))
    expect(`${id}: ${formatChanges(id).join(" ")}`).toBe(`${id}: ${expected}`);
});

test.each([
  [300, { entities: 12, fields: 20, versions: 1, changing: 3, filledPercent: 90 }],
  [200_000, { entities: 1500, fields: 100, versions: 1, changing: 25, filledPercent: 90 }],
])("history equals the reference model's on about %i generated changes", async (about, shape) => {
  const models = await openModels();
  const path = join(createTempDirectory(), "export.jsonl");
  for (let version = 0; version < 4; version++) {
    await writeExport(models.engine, { shape, path, ahead: version, aheadPercent: 100 });
    await models.load(path, getVersionTime(shape, version));
  }
  const { count } = await models.compare();
  expect(count / about).toBeCloseTo(1, 0);
});

test("the benchmark seeds both sides with the same history", async () => {
  const models = await openModels();
  const shape = { entities: 50, fields: 40, versions: 12, changing: 4, filledPercent: 80 };
  await seedReference(models.engine, shape);
  await rebuildModel(await seedFieldtrail(models.app, models.engine, shape), job);
  expect((await models.compare()).count).toBeGreaterThan(2000);
});
