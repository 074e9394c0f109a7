/** Verifies through real files and commands that undo equals never having imported, and that order does not matter. */
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { openTestApp } from "#test/app.ts";
import { listCommandRows } from "#test/command.ts";
import { createImportWorkspace } from "#test/import-workspace.ts";
import { computeExpectedHistory } from "#test/oracle.ts";
import { getPropertyOptions } from "#test/properties.ts";

const app = await openTestApp();
let sourceCount = 0;

/** In local order. The two times sort on the wrong side of the date between them, west and east of UTC. */
const TIMES = ["2024-03-01", "2024-03-04 18:00", "2024-03-05", "2024-03-05 08:00", "2024-03-07"];
/** By file index. The two times sort on the wrong side of the last date of `TIMES`. */
const SNAPSHOT_TIMES = ["2024-03-05", "2024-03-01", "2024-03-06T19:00", "2024-03-07T07:00", "2024-04-01"];
const PERSON_COUNT = 24;

const timeZones = fc.constantFrom("UTC", "America/Los_Angeles", "Asia/Tokyo");
const value = fc.constantFrom("a", "b", "");
const values = fc.record({ team: value, site: value });
const createTuple = (arbitrary, length) => fc.array(arbitrary, { minLength: length, maxLength: length });
const createChance = (oneIn) => fc.noBias(fc.nat(oneIn - 1)).map((n) => n === 0);

/** The source system's table, which each file exports a part of: up to three rows per person and time. */
const table = createTuple(fc.array(values, { maxLength: 3 }), PERSON_COUNT * TIMES.length).map((slots) =>
  slots.flatMap((rows, slot) =>
    rows.map((row, sequence) => ({
      ...row,
      sequence,
      slot,
      person: slot % PERSON_COUNT,
      at: TIMES[Math.floor(slot / PERSON_COUNT)],
    })),
  ),
);
const file = fc.record({
  kind: fc.constantFrom("window", "window", "cumulative", "cumulative", "correction", "snapshot"),
  names: fc.constantFrom(["team", "site"], ["site", "team"], ["team"], ["site"]),
  hasSequence: createChance(3),
  /** Few files pad their ids, so that others repeat one another exactly. */
  paddedIds: fc.oneof(fc.constant([]), fc.constant([]), fc.subarray([0, 1, 2, 3, 4, 5, 6, 7, 8, 9])),
  slots: createTuple(fc.boolean(), PERSON_COUNT * TIMES.length),
  lastTime: fc.constantFrom(...TIMES),
  omitsLastRows: createChance(4),
  otherValues: createTuple(values, PERSON_COUNT),
  /** The file is undone after this many more imports. */
  undoDelay: fc.option(fc.nat(4), { freq: 2 }),
  order: fc.nat(),
});

function buildFile(rows, { kind, names, hasSequence, paddedIds, slots, ...rest }, index) {
  const formatId = (person) => `${paddedIds.includes(person) ? "00" : ""}${person + 10}`;
  if (kind === "snapshot") {
    const at = SNAPSHOT_TIMES[index];
    const records = rest.otherValues
      .map((row, person) => ({ ...row, id: formatId(person) }))
      .filter((_, person) => slots[person] || person === 3);
    return { ...rest, at, names, records, columns: ["id", ...names], options: `--at ${at} --accept` };
  }
  const records = rows
    .filter(({ slot, at }) => (kind === "cumulative" ? at <= rest.lastTime : slots[slot]))
    .filter(({ sequence }) => !(rest.omitsLastRows && sequence === 2))
    .map((row) => ({
      ...row,
      ...(kind === "correction" && rest.otherValues[row.person]),
      id: formatId(row.person),
      EFFSEQ: row.sequence,
    }));
  const columns = ["id", "at", ...(hasSequence ? ["EFFSEQ"] : []), ...names];
  const replace = kind === "correction";
  return {
    ...rest,
    names,
    records: hasSequence ? records.toReversed() : records,
    columns,
    replace,
    options: "--at-column at",
  };
}

function createSource(timeZone) {
  const name = `source${sourceCount++}`;
  const { load, run } = createImportWorkspace(app, name);
  const importTimes = new Map();
  /** A change ends with the index of the file that recorded it. */
  const listLines = async (command, keys) =>
    (await listCommandRows(app, command, name))
      .map((row) => {
        const [, index = 0] =
          [...importTimes].findLast(([time]) => time <= Date.parse(row.recorded_at)) ?? [];
        return [...keys.map((key) => row[key]), `#${index}`].join(" ");
      })
      .sort();
  return {
    /** Returns the run id, or undefined if the file conflicts with loaded rows. */
    async importFile({ columns, records, options, replace, index }) {
      importTimes.set(app.now(), index);
      const csv = [columns, ...records.map((record) => columns.map((column) => record[column]))].join("\n");
      const { code, stderr } = await load(
        `- --id id --time-zone ${timeZone} ${options}${replace ? " --replace" : ""}`,
        csv,
      );
      if (code === 2 && stderr.includes("Use --replace")) return undefined;
      expect(code, stderr).toBe(0);
      return (await app.runs.list()).find(({ source, kind }) => source === name && kind === "import").id;
    },
    undoRun: (runId) => run(`undo ${name} --run ${runId}`),
    readHistory: async () => ({
      changes: await listLines("history", [
        "changed_at",
        "entity_id",
        "field_name",
        "old_value",
        "new_value",
        "time",
      ]),
      movements: await listLines("movements", ["changed_at", "entity_id", "kind"]),
      roster: (await listCommandRows(app, "roster", name))
        .sort((a, b) => a.entity_id - b.entity_id)
        .map(({ entity_id, fields }) => ({ entity_id, fields })),
    }),
  };
}

test("undoing overlapping dated files and snapshots gives the history of a source that never had them", async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.noBias(fc.tuple(timeZones, table, createTuple(file, 5))),
      async ([timeZone, rows, specs]) => {
        const files = specs.map((spec, index) => ({ ...buildFile(rows, spec, index), index }));
        const actual = createSource(timeZone);
        const loaded = new Map();
        for (let step = 0; step < files.length + 4; step++) {
          const next = files[step];
          // An exact repeat is not recorded, so it has nothing to undo.
          const isRepeat = (other) =>
            other.at === next.at && (next.at || other.records.length === next.records.length);
          const runId = next && !loaded.keys().some(isRepeat) && (await actual.importFile(next));
          if (runId) loaded.set(next, runId);
          else if (runId === undefined && next)
            expect(
              files.some(({ replace }) => replace),
              "a conflict needs a correction",
            ).toBe(true);
          for (const [other, id] of loaded) {
            if (other.undoDelay === null || files.indexOf(other) + other.undoDelay !== step) continue;
            expect(await actual.undoRun(id)).toMatchObject({ code: 0 });
            loaded.delete(other);
          }
        }
        const kept = [...loaded.keys()];
        const hasCorrection = kept.some(({ replace }) => replace);
        const history = await actual.readHistory();
        if (kept.length === 0) {
          expect(history).toEqual({ changes: [], movements: [], roster: [] });
          return;
        }

        const expected = createSource(timeZone);
        const isShuffled = !hasCorrection && specs[0].order % 2 === 0;
        for (const each of isShuffled ? kept.toSorted((a, b) => a.order - b.order) : kept) {
          if (await expected.importFile(each)) continue;
          // Without an undone correction, the file is rejected, so there is no history to compare with.
          expect(files.some(({ replace }) => replace)).toBe(true);
          return;
        }
        const summary = JSON.stringify(
          files.map((each) => [
            each.columns.join(),
            each.options,
            each.replace,
            each.paddedIds,
            each.undoDelay,
            kept.includes(each),
          ]),
        );
        const omitFileIndexes = (value) => JSON.parse(JSON.stringify(value).replace(/ #\d/g, ""));
        const normalize = isShuffled ? omitFileIndexes : (value) => value;
        expect(normalize(history), summary).toEqual(normalize(await expected.readHistory()));
        if (!hasCorrection)
          expect(history.roster.map(({ fields }) => fields)).toEqual(computeExpectedRoster(rows, kept));
      },
    ),
    getPropertyOptions(1),
  );
}, 600_000);

/** The oracle takes each row of the table once per file that has it, in the table's order. */
function computeExpectedRoster(rows, files) {
  const toRecord = ({ id, at, ...record }, names) => ({
    id: String(Number(id)),
    at,
    ...Object.fromEntries(names.map((name) => [name, record[name]])),
  });
  const datedBatches = rows.flatMap((row) =>
    files.flatMap(({ at, names, records }) => {
      const record =
        !at && records.find(({ slot, sequence }) => slot === row.slot && sequence === row.sequence);
      return record ? { names, records: [toRecord(record, names)] } : [];
    }),
  );
  const snapshots = files
    .filter(({ at }) => at)
    .map(({ at, names, records }) => ({
      at,
      names,
      records: records.map((record) => toRecord(record, names)),
    }));
  return computeExpectedHistory([...datedBatches, ...snapshots]).roster.map(({ fields }) => fields);
}
