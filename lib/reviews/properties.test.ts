import * as fc from "fast-check";
import { expect, test } from "vitest";
import { commandLine } from "#lib/auth/viewer.ts";
import { undoSnapshot } from "#lib/ingest/undo.ts";
import { rebuildModel, updateModel } from "#lib/model/model.ts";
import { listChanges } from "#lib/queries/changes/list-changes.ts";
import { listMovements } from "#lib/queries/movements/list-movements.ts";
import { openQueryContext } from "#lib/queries/query-context.ts";
import { DAY_MS, formatIsoDate } from "#lib/time.ts";
import { openTestApp } from "#test/app.ts";
import {
  buildFeedBatch,
  buildSnapshotBatch,
  buildStatedValues,
  createTestCollection,
  job,
} from "#test/collection.ts";
import { getPropertyOptions } from "#test/properties.ts";
import { listRows, signOffOpenReview, startNextReview } from "#test/reviews.ts";

const START = Date.parse("2024-01-01");
const FIRST_PERIOD_DAY = 10;
const IDS = ["a", "b", "c", "d"];
const COLUMNS = ["Department", "Location"];
let now = 0;
const app = await openTestApp({ now: () => now });
const getTime = (day) => START + day * DAY_MS;

// Few distinct days and values, so that imports often correct, repeat or precede one another.
const day = fc.constantFrom(5, 12, 20, 28, 36, 60);
const value = fc.constantFrom("x", "y", "z", "");
const snapshot = fc.record({
  day,
  records: fc.array(fc.option(fc.tuple(value, value), { freq: 5 }), { minLength: 4, maxLength: 4 }),
});
const statement = fc.record({
  id: fc.constantFrom(...IDS),
  values: fc.uniqueArray(fc.tuple(day, value), { selector: ([at]) => at, maxLength: 3 }),
});
const edit = fc.oneof(
  { weight: 3, arbitrary: fc.record({ snapshot }) },
  { weight: 3, arbitrary: fc.record({ statement }) },
  { weight: 1, arbitrary: fc.record({ undo: fc.nat() }) },
  { weight: 1, arbitrary: fc.record({ rebuild: fc.constant(true) }) },
);
const period = fc.record({
  dayCount: fc.integer({ min: 1, max: 15 }),
  editsBefore: fc.array(edit, { minLength: 1, maxLength: 2 }),
  editsWhileOpen: fc.array(edit, { maxLength: 1 }),
});

async function applyEdit(subject, { snapshot, statement, undo, rebuild }) {
  const { collection } = subject;
  if (rebuild) await rebuildModel(collection, job);
  if (snapshot) {
    const records = snapshot.records.flatMap((values, index) =>
      values ? { id: IDS[index], Department: values[0], Location: values[1] } : [],
    );
    await subject.ingest(
      buildSnapshotBatch(getTime(snapshot.day), records, COLUMNS, { accept: true, replace: true }),
    );
  }
  if (statement) {
    // The list is complete, so it retracts the values that it omits.
    const values = statement.values.map(([at, text]) => ["Location", getTime(at), text]);
    await subject.ingest(
      buildFeedBatch([], { statedValues: [[buildStatedValues(statement.id, values, ["Location"])]] }),
    );
  }
  const undoable = (await collection.getState()).snapshots.slice(1);
  if (undo !== undefined && undoable.length > 0) {
    await undoSnapshot(collection, job, undoable[undo % undoable.length].at);
    await updateModel(collection, job);
  }
}

/** Returns every change and movement, except the joins of the first snapshot. */
async function listHistory(name) {
  const context = await openQueryContext(app, commandLine, name);
  const [changes, movements] = await Promise.all([
    listChanges(context, { to: "2100-01-01" }).fetchPage({ limit: 1000 }),
    listMovements(context, { to: "2100-01-01", population: "employed" }).fetchPage({ limit: 1000 }),
  ]);
  const laterMovements = movements.rows.filter(({ cause }) => cause !== "first_snapshot");
  return [...changes.rows, ...laterMovements.map((row) => ({ ...row, oldValue: "", newValue: row.kind }))];
}

function formatRow({ entity, field, time }, oldValue, newValue) {
  return `${entity.id} ${field?.name ?? "movement"} ${formatIsoDate(time.at)} ${oldValue}→${newValue}`;
}

test("over any sequence of reviews, each change is shown once, and each correction or retraction once", async () => {
  const statuses = new Set();
  const property = fc.asyncProperty(
    snapshot,
    fc.array(period, { minLength: 4, maxLength: 4 }),
    async (preloaded, periods) => {
      now = getTime(1);
      const subject = await createTestCollection(app);
      const { name } = subject;
      await applyEdit(subject, { snapshot: { day: 0, records: IDS.map(() => ["x", "x"]) } });
      await applyEdit(subject, { snapshot: preloaded });
      // The outcome of replaying all signed rows.
      const signed = [];
      let lastDay = FIRST_PERIOD_DAY - 1;
      for (const { dayCount, editsBefore, editsWhileOpen } of periods) {
        lastDay += dayCount;
        now = getTime(lastDay + 1);
        for (const step of editsBefore) await applyEdit(subject, step);
        const dates = { from: formatIsoDate(getTime(FIRST_PERIOD_DAY)), to: formatIsoDate(getTime(lastDay)) };
        await startNextReview(app, name, dates);
        for (const step of editsWhileOpen) await applyEdit(subject, step);
        await signOffOpenReview(app, name);

        for (const row of await listRows(app, name)) {
          const line = formatRow(row, row.oldValue, row.newValue);
          const replaced = {
            retracted: line,
            corrected: formatRow(row, row.signedOldValue, row.signedNewValue),
          }[row.status];
          if (replaced) expect(signed.splice(signed.indexOf(replaced), 1)).toEqual([replaced]);
          if (row.status === "corrected") expect(line).not.toBe(replaced);
          if (row.status !== "retracted") signed.push(line);
          statuses.add(`${row.status} ${row.timing}`);
        }
        const history = await listHistory(name);
        const isDue = ({ time, recordedAt }) =>
          recordedAt >= getTime(2) || (time.at >= getTime(FIRST_PERIOD_DAY) && time.at <= getTime(lastDay));
        const toLines = (rows) => rows.map((row) => formatRow(row, row.oldValue, row.newValue));
        // A change that became an opening value is unchanged, so it stays signed.
        const { rows: allChanges } = await listChanges(await openQueryContext(app, commandLine, name), {
          to: "2100-01-01",
          openings: true,
        }).fetchPage({ limit: 1000 });
        const unsignedLines = toLines([...allChanges, ...history.filter(({ field }) => !field)]);
        for (const line of signed)
          expect(unsignedLines.splice(unsignedLines.indexOf(line), 1), "stale or repeated").toEqual([line]);
        const dueLines = toLines(history.filter(isDue));
        expect(
          dueLines.filter((line) => !signed.includes(line)),
          "missed",
        ).toEqual([]);
      }
    },
  );
  await fc.assert(property, getPropertyOptions(2, 18));
  expect([...statuses].join()).toMatch(/(?=.*corrected)(?=.*retracted)(?=.*new backdated)(?=.*new ahead)/);
}, 600_000);
