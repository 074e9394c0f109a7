/**
 * A date is stored as midnight UTC. Outside UTC, a time can lie between that instant and the start of the local day,
 * and would then sort on the wrong side of the date. `dated-rows.ts` and `move-snapshots.ts` store such a date as the
 * start of the local day.
 */
import { FieldtrailError } from "#lib/errors.ts";
import { getGivenTime, type Snapshot } from "#lib/storage/state.ts";
import { DAY_MS, findMisorderedDate, toLocalTime } from "#lib/time.ts";

/** Every UTC offset in use is a multiple of 15 minutes. */
const OFFSET_STEP_MS = 900_000;

/** Returns the date that a row at `at` may have been moved from, or else `at`. */
export function getUnmovedTime(at: number, timeZone: string): number {
  const localTime = at % OFFSET_STEP_MS === 0 ? toLocalTime(at, timeZone) : at;
  return localTime % DAY_MS === 0 ? localTime : at;
}

/** Throws if one of two snapshots has only a date, and the other's time would sort on the wrong side of it. */
export function assertSnapshotOrder(
  { at, label }: Pick<Snapshot, "at" | "label">,
  snapshots: readonly Snapshot[],
  timeZone: string,
): void {
  const times = snapshots.map(getGivenTime);
  const date = findMisorderedDate(at, timeZone);
  const other =
    snapshots[times.findIndex((time) => time === date || findMisorderedDate(time, timeZone) === at)];
  if (!other || times.includes(at)) return;
  const remedy =
    date === undefined
      ? `Import ${label} with a time in --at`
      : `Undo ${other.label}, and import it again with a time in --at`;
  throw new FieldtrailError(
    "input",
    `${label} and ${other.label} are less than a day apart in ${timeZone}, and only one has a time, so their order is unclear. ${remedy}, such as 2024-03-09T12:00.`,
  );
}
