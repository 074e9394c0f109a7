import * as fc from "fast-check";
import { expect, test, vi } from "vitest";
import { FieldtrailError } from "#lib/errors.ts";
import { openTestApp } from "#test/app.ts";
import { listCommandRows, runTestCommand } from "#test/command.ts";
import { clock, connectHubspot, HOUR_MS, isSearch, toIsoString } from "#test/hubspot.ts";
import { createErrorResponse } from "#test/hubspot-simulator/portal.ts";
import { getCurrentValue } from "#test/hubspot-simulator/render.ts";
import { isLive } from "#test/hubspot-simulator/store.ts";

const STATED_FIELDS = ["name", "amount", "tier"];
const FAULTS = [
  createErrorResponse(429, "RATE_LIMITS", { policyName: "SECONDLY" }),
  createErrorResponse(500, "INTERNAL_ERROR"),
  { status: 502, body: "<html>" },
  { status: 423 },
];

const value = fc.constantFrom("", "a", "b", "c");
const edit = fc.oneof(
  {
    weight: 8,
    arbitrary: fc.record({ kind: fc.constant("edit"), field: fc.constantFrom(...STATED_FIELDS), value }),
  },
  { weight: 2, arbitrary: fc.record({ kind: fc.constantFrom("create", "link", "calculate"), value }) },
  { weight: 3, arbitrary: fc.record({ kind: fc.constantFrom("archive", "restore", "merge", "merge anew") }) },
);
const createEditsArbitrary = (maxLength) =>
  fc.array(fc.tuple(edit, fc.nat(9), fc.nat(9)), { maxLength, size: "max" });
const round = fc.record({
  before: createEditsArbitrary(12),
  during: createEditsArbitrary(4),
  waitMs: fc.constantFrom(0, 40_000, 2 * HOUR_MS),
  run: fc.constantFrom("sync", "poll"),
  faultEvery: fc.constantFrom(0, 4, 7),
  disorder: fc.boolean(),
  /** The index of the request that cancels the run, or of the insert that fails. */
  crash: fc.option(fc.tuple(fc.constantFrom("cancel", "insert"), fc.integer({ min: 1, max: 12 })), {
    freq: 2,
  }),
  restart: fc.boolean(),
});
const scenario = fc.record({
  objects: fc.constantFrom("deals", "contacts", "tickets", "line_items", "engagements"),
  legacyFeeds: fc.boolean(),
  indexLagMs: fc.constantFrom(0, 30_000),
  missingStatus: fc.constantFrom(200, 207),
  tied: fc.constantFrom(0, 0, 450),
  rounds: fc.array(round, { minLength: 3, maxLength: 4 }),
});

function applyEdit(store, linkedTo, [{ kind, field, value: text }, i, j]) {
  clock.tick(10);
  const live = [...store.iterateRecords()].filter(isLive);
  const [record, other] = [live.at(-1 - (i % live.length)), live.at(-1 - (j % live.length))];
  const archived = [...store.storedRecords.values()].find(({ archivedAt }) => archivedAt);
  if (kind === "create" || !record) store.createRecord({ name: text ?? "" });
  else if (kind === "edit") store.editRecord(record.id, { [field]: text });
  else if (kind === "link")
    store.getMutableRecord(record.id).associations[linkedTo] = text ? [i + 1, i + j + 2] : [];
  else if (kind === "calculate") store.getMutableRecord(record.id).values.score = text;
  else if (kind === "archive") store.archiveRecord(record.id);
  else if (kind === "restore" && archived) store.restoreRecord(archived.id);
  else if (kind.startsWith("merge") && record.id !== other.id)
    store.mergeRecords(record.id, other.id, { newId: kind === "merge anew" });
}

async function playRound(
  crm,
  linkedTo,
  { before, during, waitMs, run, faultEvery, disorder, crash, restart },
) {
  const { simulator, store, app } = crm;
  for (const step of before) applyEdit(store, linkedTo, step);
  clock.tick(waitMs);
  const pending = [...during];
  let [requests, inserts, disordered] = [0, 0, !disorder];
  simulator.onRequest = () => {
    requests++;
    if (requests % 3 === 0 && pending.length > 0) applyEdit(store, linkedTo, pending.pop());
    if (crash?.[0] === "cancel" && requests === crash[1])
      for (const { id } of app.runs.listActive()) app.runs.cancel(id);
    return requests % faultEvery === 0 ? FAULTS[requests % FAULTS.length] : undefined;
  };
  simulator.behavior.modifyResponse = (request, { body }) => {
    if (disordered || !isSearch(request) || body.results.length < 2) return;
    body.results.reverse();
    disordered = true;
  };
  const { insert } = app.db.background;
  const spy = vi.spyOn(app.db.background, "insert").mockImplementation(async (table, rows) => {
    await insert(table, rows);
    if (crash?.[0] === "insert" && ++inserts === crash[1])
      throw new FieldtrailError("database", "The insert's response was lost.");
  });
  await (run === "poll" ? crm.poll() : crm.trySync());
  spy.mockRestore();
  simulator.onRequest = simulator.behavior.modifyResponse = undefined;
  if (restart) {
    await app.close();
    crm.app = await openTestApp({ settings: app.settings, now: clock.now });
  }
}

function getExpectedRoster(store, linkedTo) {
  const listFields = (record) => [
    ...[...STATED_FIELDS, "score", "hs_merged_object_ids"].map((name) => [
      name,
      getCurrentValue(record, name),
    ]),
    [`associations.${linkedTo}`, record.associations[linkedTo]?.join(";")],
  ];
  return Object.fromEntries(
    [...store.iterateRecords()]
      .filter(isLive)
      .map((record) => [record.id, Object.fromEntries(listFields(record).filter(([, text]) => text))]),
  );
}

/** A record first listed at its merge starts with the values that it had at that time. */
function getRevisions(history, field, joinedAt) {
  const revisions = history[field] ?? [];
  const merge = history.hs_merged_object_ids?.find(({ at }) => toIsoString(at) === joinedAt);
  const last = merge ? revisions.findLastIndex(({ at }) => at <= merge.at) : -1;
  return last < 0 ? revisions : [{ ...revisions[last], at: merge.at }, ...revisions.slice(last + 1)];
}

/** A merged record can no longer be read, so its changes are optional. */
function getExpectedChanges(store, movements) {
  const joins = movements.filter(({ kind }) => kind === "joined");
  const joined = new Map(joins.map((row) => [Number(row.entity_id), row.changed_at]));
  return [...store.iterateRecords()].flatMap(({ id, history, mergedInto }) =>
    STATED_FIELDS.flatMap((field) =>
      getRevisions(history, field, joined.get(id))
        .map(({ value: text, at }, i, all) => ({ old: all[i - 1]?.value ?? "", text, at }))
        .filter(({ old, text }) => old !== text)
        .map(({ old, text, at }) => ({
          change: `${id} ${field} ${old}→${text} ${toIsoString(at)}`,
          optional: mergedInto,
        })),
    ),
  );
}

test("after any edits, faults and restarts, the roster equals HubSpot's and each change appears once", async () => {
  let app = await openTestApp({ now: clock.now });
  await fc.assert(
    fc.asyncProperty(scenario, async ({ rounds, tied, ...options }) => {
      const crm = await connectHubspot(app, options);
      const linkedTo = { contacts: "companies", line_items: "deals" }[options.objects] ?? "contacts";
      crm.store.generateRecords(tied, { perMs: 220, from: clock.now() - 10 });
      for (const step of rounds) await playRound(crm, linkedTo, step);
      app = crm.app;
      const expectChanges = async () => {
        const expected = getExpectedChanges(
          crm.store,
          await listCommandRows(app, "movements", crm.collection),
        );
        const actual = (await crm.listHistory())
          .filter((row) => STATED_FIELDS.includes(row.field_name))
          .map(
            (row) => `${row.entity_id} ${row.field_name} ${row.old_value}→${row.new_value} ${row.changed_at}`,
          );
        const required = expected.filter(({ change, optional }) => !optional || actual.includes(change));
        expect(actual.sort()).toEqual(required.map(({ change }) => change).sort());
      };

      clock.tick(2 * HOUR_MS);
      await crm.sync();
      await expectChanges();
      // Associations and calculated values do not update the modification time.
      await crm.sync("--full");
      await expectChanges();
      expect(await crm.getRoster()).toEqual(getExpectedRoster(crm.store, linkedTo));
      expect((await runTestCommand(app, ["verify", crm.name])).code).toBe(0);
    }),
    {
      seed: Number(process.env.PROPERTY_SEED ?? 11),
      numRuns: Number(process.env.PROPERTY_RUNS ?? 2),
      endOnFailure: true,
    },
  );
});
