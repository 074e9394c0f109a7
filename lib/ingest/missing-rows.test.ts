/** Syncs a report of dated rows whose source moves, deletes or omits rows. */
import { once } from "node:events";
import { createServer } from "node:http";
import { afterAll, expect, test } from "vitest";
import { listCommandRows } from "#test/command.ts";
import { createSourceFixture } from "#test/source-fixture.ts";

let report = "";
const server = createServer((_, response) => response.end(report));
await once(server.listen(0, "127.0.0.1"), "listening");
afterAll(() => server.close().closeAllConnections());

/**
 * By id: the rows of the first report and of the later ones, then the history after a sync and after one with
 * `--accept`. The row `3b` is the team b from March, and `3b4` ends on 1 April.
 */
const CASES = {
  movedLater: ["1a 3b", "1a 4b", "1a 3b", "1a 4b"],
  movedFirst: ["1a 3b", "2a 3b", "1a 3b", "2a 3b"],
  scheduled: ["1a", "2a", "1a", "2a"],
  onlyCurrentRow: ["1a", "3a", "1a"],
  rollingWindow: ["1a 3b", "3b 5a", "1a 3b 5a"],
  correctedInWindow: ["1a 3b 5c", "3a 5c", "1a 5c", "3a 5c"],
  repeatedInWindow: ["1a 3a 5c", "3a 5c", "1a 5c"],
  deletedLast: ["1a 3b", "1a", "1a 3b", "1a"],
  deletedBetween: ["1a 3b 5c", "1a 5c", "1a 3b 5c", "1a 5c"],
  deletedSecondOfDay: ["1a 3b 3c", "1a 3b", "1a 3b 3c", "1a 3b"],
};
const MOVE_CASES = {
  movedLater: ["1a 3b", "1a 4b", "1a 4b"],
  movedPastAnother: ["1a 3b 5c", "1a 5c 6b", "1a 5c 6b"],
  movedBeforeFirst: ["2a 3b", "1b 2a", "1b 2a"],
  movedWithEnd: ["1a3 3b8", "1a5 5b8", "1a 5b"],
};
const mapCases = (getValue, cases = CASES) =>
  Object.fromEntries(Object.entries(cases).map(([id, columns]) => [id, getValue(columns)]));

function buildReport(rowsById) {
  const lines = Object.entries(rowsById).flatMap(([id, rows]) => {
    const formatDate = (month) => (month ? `${id === "scheduled" ? 2090 : 2024}-0${month}-01` : "");
    return rows.split(" ").map(([start, team, end]) => [id, formatDate(start), formatDate(end), team]);
  });
  return `id,valid_from,valid_to,team\n${lines.join("\n")}\n`;
}

async function createSource(rowsById) {
  report = buildReport(rowsById);
  const url = `http://127.0.0.1:${server.address().port}`;
  const source = await createSourceFixture("url", ["--url", url, "--id", "id", "--at-column", "valid_from"]);
  await source.connect();
  await source.sync();
  const { app, name } = source;
  return {
    ...source,
    getRunId: async () => String((await app.runs.list())[0].id),
    async getHistories() {
      const changes = await listCommandRows(app, "history", name, "--until", "2099-12-31");
      const formatChange = ({ changed_at, new_value }) => changed_at[6] + new_value;
      return Object.fromEntries(
        Map.groupBy(changes, ({ entity_id }) => entity_id)
          .entries()
          .map(([id, rows]) => [id, rows.map(formatChange).sort().join(" ")]),
      );
    },
  };
}

test("moves rows at once if the export lacks nothing else, and restores them on undo", async () => {
  const getColumn = (index) => mapCases((columns) => columns[index], MOVE_CASES);
  const { app, name, sync, runCommand, getRunId, getHistories } = await createSource(getColumn(0));
  const firstHistories = await getHistories();
  report = buildReport(getColumn(1));
  expect(await sync()).toContain("moved or deleted rows of 4 of");
  const runId = await getRunId();
  expect(await getHistories()).toEqual(getColumn(2));
  expect(
    (await listCommandRows(app, "movements", name)).filter(({ kind }) => kind !== "joined"),
  ).toMatchObject([{ entity_id: "movedWithEnd", changed_at: "2024-08-01T00:00:00.000Z" }]);
  await runCommand(["undo", name, "--run", runId]);
  expect(await getHistories()).toEqual(firstHistories);
});

test.each([
  ["changed rows", { p: "1a 3b", q: "1a" }, { p: "1x 7b" }, "1x 3b"],
  ["a rolling window", { p: "1a 5c" }, { p: "3a 5c" }, "1a 5c"],
])("moves no row if the export has only %s", async (_, firstRows, laterRows, expected) => {
  const { sync, getHistories } = await createSource(firstRows);
  report = buildReport(laterRows);
  expect(await sync()).not.toContain("withdrawn");
  expect((await getHistories()).p).toBe(expected);
});

test("needs --accept to replace several rows of one day with fewer", async () => {
  const { sync, getHistories } = await createSource({ p: "1a 3b 3c" });
  report = buildReport({ p: "3d" });
  expect(await sync(1)).toContain("fewer rows for an id on 2024-03-01");
  expect(await getHistories()).toEqual({ p: "1a 3b 3c" });
  await sync(0, "--accept");
  expect(await getHistories()).toEqual({ p: "1a 3d" });
});

test("withdraws the rows that a partial export lacks only with --accept, and restores them on undo", async () => {
  const { name, sync, runCommand, getRunId, getHistories } = await createSource(mapCases(([first]) => first));
  const firstHistories = await getHistories();
  const laterReport = buildReport(mapCases(([, later]) => later));
  report = laterReport;
  expect(await sync()).toMatch(/lacks loaded rows of 7 of.*sync --accept/s);
  const laterRunId = await getRunId();
  expect(await getHistories()).toEqual(mapCases(([, , synced]) => synced));

  report = `${laterReport}deletedLast,never,,b\n`;
  expect(await sync(0, "--accept")).toContain("correct the rows that were set aside");
  report = laterReport;
  await sync(0, "--accept");
  const acceptingRunId = await getRunId();
  const expected = mapCases(([, , synced, accepted = synced]) => accepted);
  expect(await getHistories()).toEqual(expected);
  // The accepting sync has the moved rows too.
  await runCommand(["undo", name, "--run", laterRunId]);
  expect(await getHistories()).toEqual(expected);
  await runCommand(["undo", name, "--run", acceptingRunId]);
  expect(await getHistories()).toEqual(firstHistories);
});

test("fails a sync that moves the rows of over a third of the records", async () => {
  const repeatRows = (rows) => ({ ...Array(10).fill(rows) });
  const { sync } = await createSource(repeatRows("1a 3b"));
  report = buildReport(repeatRows("1a 4b"));
  expect(await sync(1)).toContain("over a third");
});
