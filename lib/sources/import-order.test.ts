/** Verifies through real files and commands that the import order does not affect history. */
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import Papa from "papaparse";
import { beforeAll, expect, test } from "vitest";
import { createTempDirectory, openTestApp } from "#test/app.ts";
import { listCommandRows, runTestCommand } from "#test/command.ts";
import { writeTestFile } from "#test/files.ts";
import { computeExpectedHistory } from "#test/oracle.ts";
import { getPropertyOptions } from "#test/properties.ts";

let app;
beforeAll(async () => {
  app = await openTestApp();
});

async function runSuccessfully(...args) {
  const { code, stderr } = await runTestCommand(app, args);
  expect(code, stderr).toBe(0);
  return stderr;
}

async function expectHistory(source, snapshots) {
  const { changes, movements } = computeExpectedHistory(snapshots);
  const formatPosition = (row) => `${row.changed_at.slice(0, 10)} ${row.entity_id}`;
  const found = (await listCommandRows(app, "history", source)).map(
    (row) => `${formatPosition(row)} ${row.field_name} ${row.old_value}→${row.new_value}`,
  );
  expect(found.sort()).toEqual(changes.sort());
  expect(
    (await listCommandRows(app, "movements", source))
      .map((row) => `${formatPosition(row)} ${row.kind}`)
      .sort(),
  ).toEqual(movements.sort());
}

const GERMAN = { "2024-03-09": "9.3.2024", "2023-12-25": "25.12.2023", "1234.50": "1.234,50", 0.5: "0,5" };
const record = fc.record({
  id: fc.constantFrom("01", "02", "03", "04"),
  team: fc.constantFrom("", "a", 'b, "c"'),
  start: fc.constantFrom("", "2024-03-09", "2023-12-25"),
  rate: fc.constantFrom("", "1234.50", "0.5"),
});
const snapshot = fc.record({
  format: fc.constantFrom("csv", "german", "jsonl"),
  names: fc.shuffledSubarray(["team", "start", "rate"], { minLength: 1 }),
  records: fc.array(record, { minLength: 1, maxLength: 5 }),
  undone: fc.nat(3).map((n) => n === 0),
  turn: fc.nat(),
});

test("matches the oracle for files imported in any format and order, with some undone", async () => {
  let count = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(snapshot, { minLength: 4, maxLength: 5 }), async (series) => {
      const [source, directory] = [`shuffled${count++}`, createTempDirectory()];
      const files = series.map(({ format, names, records: whole, ...rest }, i) => {
        const at = `2024-0${i + 1}-01`;
        const columns = [...names, "id"];
        const records = whole.map((record) =>
          Object.fromEntries(columns.map((name) => [name, record[name]])),
        );
        const table = [
          columns,
          ...records.map((record) =>
            Object.values(record).map((v) => (format === "german" && GERMAN[v]) || v),
          ),
        ];
        const content =
          format === "jsonl"
            ? records.map((record) => JSON.stringify(record)).join("\n")
            : Papa.unparse(table, { delimiter: format === "csv" ? "," : ";" });
        return {
          ...rest,
          at,
          records,
          names: format === "jsonl" ? undefined : names,
          path: writeTestFile(directory, `${at}.txt`, content),
        };
      });
      const inImportOrder = files.toSorted((a, b) => a.turn - b.turn);
      for (const [i, { path }] of inImportOrder.entries()) {
        await runSuccessfully("import", path, "--source", source, "--id", "id", "--accept");
        if (inImportOrder[i - 1]?.undone)
          await runSuccessfully("undo", source, "--at", inImportOrder[i - 1].at);
      }
      await expectHistory(
        source,
        files.filter((file) => !file.undone || file === inImportOrder.at(-1)),
      );
    }),
    getPropertyOptions(3, 6),
  );
});

/** A directory with the public series `us-congress` and `sp500`, as dated CSV files. */
const SERIES = process.env.SERIES_DIRECTORY ?? "";

test.skipIf(!existsSync(SERIES)).each([
  ["us-congress", "bioguide_id"],
  ["sp500", "Symbol"],
])(
  "matches the oracle for the public series %s, shuffled and with one snapshot undone",
  async (source, idColumn) => {
    const names = readdirSync(join(SERIES, source)).filter((name) => name.endsWith(".csv"));
    const snapshots = names.map((name) => {
      const [header, ...rows] = Papa.parse(readFileSync(join(SERIES, source, name), "utf8"), {
        skipEmptyLines: true,
      }).data;
      const records = rows.map((cells) => {
        const { [idColumn]: id, ...values } = Object.fromEntries(
          header.map((column, i) => [column, cells[i]?.trim() ?? ""]),
        );
        return { id, ...values, isRejected: cells.length > header.length };
      });
      return {
        at: name.slice(0, 10),
        names: header.filter((column) => column !== idColumn),
        records: records.filter(({ id }) => id),
      };
    });
    // Each of three imports spans all years, so that most files are inserted between existing snapshots.
    const [shuffled] = await fc.sample(fc.shuffledSubarray(names, { minLength: names.length }), {
      seed: 6,
      numRuns: 1,
    });
    for (const batch of [0, 1, 2]) {
      const paths = shuffled.filter((_, i) => i % 3 === batch).map((name) => join(SERIES, source, name));
      await runSuccessfully("import", ...paths, "--source", source, "--id", idColumn, "--accept");
    }
    await runSuccessfully("undo", source, "--at", snapshots[13].at);
    await expectHistory(source, snapshots.toSpliced(13, 1));
  },
);

test.skipIf(!existsSync(SERIES))("does not hold the turnover of a new Congress", async () => {
  const names = readdirSync(join(SERIES, "us-congress")).sort();
  const last = names.indexOf("2019-01-03.csv");
  const paths = names.slice(last - 1, last + 1).map((name) => join(SERIES, "us-congress", name));
  await runSuccessfully("import", ...paths, "--source", "turnover", "--id", "bioguide_id");
  expect(
    (await listCommandRows(app, "movements", "turnover")).filter(({ kind }) => kind === "left"),
  ).toHaveLength(92);
});

test.skipIf(!existsSync(SERIES))(
  "suggests merging Company into Security, and the merge adds no change",
  async () => {
    const paths = ["2024-12-08.csv", "2024-12-10.csv"].map((name) => join(SERIES, "sp500", name));
    expect(await runSuccessfully("import", ...paths, "--source", "index", "--id", "Symbol")).toContain(
      "field merge index Company Security",
    );
    const listLaterChanges = () =>
      listCommandRows(app, "history", "index", "--field", "Security", "--since", "2024-12-09");
    expect(await listLaterChanges()).toHaveLength(503);
    await runSuccessfully("field", "merge", "index", "Company", "Security");
    expect(await listLaterChanges()).toEqual([]);
  },
);
