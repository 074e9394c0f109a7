/**
 * Keeps a snapshot that has only a date at the start of its local day, for as long as any dated row has a time that
 * would sort on the wrong side of that date. See `date-order.ts`.
 */
import { z } from "zod";
import { defineQuery, MIN_TIME } from "#lib/clickhouse/query.ts";
import type { Write } from "#lib/storage/collection.ts";
import { ImportTimeline, toReportedVersion } from "#lib/storage/import-timeline.ts";
import { ALL_ENTITIES, rangeScope } from "#lib/storage/scope.ts";
import { getGivenTime, getSnapshotTime } from "#lib/storage/state.ts";
import { comparePositions, createBlankVersion, getStateAt, SNAPSHOT_SEQ } from "#lib/storage/version.ts";
import type { VersionStore } from "#lib/storage/version-store.ts";
import { DAY_MS, listMisorderedDates, toUtcTime } from "#lib/time.ts";
import { realignMisorderedDate, toDatedRow } from "./dated-rows.ts";
import { reviseHistory } from "./revise-history.ts";
import { listEntitiesBetween } from "./snapshot-entities.ts";

type Move = [from: number, to: number];

const selectRowTimes = defineQuery("ingest/dated-row-times", {
  params: rangeScope.extend({ from: z.int(), until: z.int() }),
  row: z.object({ origin: z.int(), latest_at: z.int() }),
});

/** Returns the moves that the stored rows require of `snapshots`, which are sorted by time. */
async function listMoves(
  { db, scope, state }: Write,
  timeline: ImportTimeline,
  snapshots: readonly { at: number; date?: number }[],
): Promise<Move[]> {
  const { timeZone } = timeline;
  const dated = snapshots.filter((snapshot) => getGivenTime(snapshot) % DAY_MS === 0);
  const [first, last] = [dated[0], dated.at(-1)];
  if (!first || !last) return [];
  const params = { ...scope, ...ALL_ENTITIES, from: first.at - DAY_MS, until: last.at + DAY_MS };
  const times = (timeZone === "UTC" ? [] : await db.select(selectRowTimes, params)).map(
    ({ origin, latest_at: at }) =>
      toDatedRow({ ...createBlankVersion({ at, seq: 0 }), origin }, timeline).time,
  );
  const misorderedDates = listMisorderedDates(times, timeZone);
  return dated.flatMap((snapshot): Move[] => {
    const date = getGivenTime(snapshot);
    const to = misorderedDates.has(date) ? toUtcTime(date, timeZone) : date;
    return to === snapshot.at || state.snapshots.some(({ at }) => at === to) ? [] : [[snapshot.at, to]];
  });
}

/** Returns the time at which to store a snapshot that is imported with `givenTime`. */
export async function resolveSnapshotTime(write: Write, givenTime: number): Promise<number> {
  const { state } = write;
  const at = getSnapshotTime(state, givenTime);
  if (state.datedFiles.length === 0 || state.snapshots.some((snapshot) => snapshot.at === at)) return at;
  return (await listMoves(write, new ImportTimeline(state), [{ at }]))[0]?.[1] ?? at;
}

/** Call it after adding or removing dated rows. Returns the moves for the commit's event, if there are any. */
export async function moveSnapshots(write: Write, versions: VersionStore): Promise<Move[] | undefined> {
  const { timeline } = versions;
  const moves = await listMoves(write, timeline, write.state.snapshots);
  for (const [from, to] of moves) {
    const blankVersion = createBlankVersion({ at: from, seq: SNAPSHOT_SEQ });
    const { coverage, sourceIdField } = timeline.toObservation(blankVersion);
    timeline.moveSnapshot(from, to);
    const entities = await listEntitiesBetween(write, from, to);
    await versions.update(entities, MIN_TIME, (_, history) => {
      const stored = history.versions.find((version) => comparePositions(version, blankVersion) === 0);
      const version = {
        ...(stored ?? blankVersion),
        at: to,
        origin: stored?.origin || (coverage?.origin ?? 0),
      };
      const fields = new Set(history.versions.flatMap((other) => other.fields));
      const report = toReportedVersion(
        { version, coverage, sourceIdField },
        fields,
        getStateAt(history, from),
      );
      return reviseHistory(history, [blankVersion, report].sort(comparePositions), timeline).written;
    });
    await realignMisorderedDate(write, versions, Math.min(from, to));
  }
  return moves.length > 0 ? moves : undefined;
}
