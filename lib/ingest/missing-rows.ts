/**
 * Decides which loaded rows and end dates a later import withdraws by lacking them. The import may be partial, so
 * that needs evidence: the same row at another time in an export that lacks nothing else, a period that lasts longer,
 * or an admin's `--accept`.
 */
import type { ImportTimeline } from "#lib/storage/import-timeline.ts";
import type { DatedFile } from "#lib/storage/state.ts";
import { alignRows, type DatedRow } from "./align-rows.ts";
import { isPeriodEnd, listContradictedEnds, listPeriods } from "./period-ends.ts";
import { omitReportedFields } from "./replaced-rows.ts";

type Rows = readonly DatedRow[];

export interface WithdrawalRules
  extends Pick<DatedFile, "commit" | "label" | "repeatedImports" | "replacesEnds" | "withdraws"> {
  /** The times of the entity's rows before the file replaced any, if they are known. */
  previousTimes?: readonly number[];
}

/** The rows that one earlier export has for a time at which a later one has fewer. */
export interface MissingRows {
  rows: Rows;
  /** `rows` without the fields that the later export reports. */
  remainder: Rows;
  /** The lowest `withdraws` level of the later export that withdraws `rows`. Undefined if none does. */
  level?: "moved" | "missing";
}

function splitByImport(rows: Rows, { commit, repeatedImports }: WithdrawalRules) {
  const { own = [], earlier = [] } = Object.groupBy(rows, ({ version: { origin } }) =>
    origin === commit || repeatedImports?.includes(origin) ? "own" : origin < commit ? "earlier" : "later",
  );
  return { own, earlier };
}

/**
 * Returns the rows of one entity that an earlier export with the same label had, and `file` lacks. Rows before the
 * entity's first row in `file` never move by themselves, because an export may have only recent or current rows.
 */
export function listMissingRows(rows: Rows, file: WithdrawalRules, timeline: ImportTimeline): MissingRows[] {
  const { own, earlier } = splitByImport(
    rows.filter(({ version }) => !isPeriodEnd(version)).sort((a, b) => a.time - b.time),
    file,
  );
  const ownByTime = Map.groupBy(own, ({ time }) => time);
  const firstTime = own[0]?.time ?? Infinity;
  const loadedTimes = new Set(earlier.map(({ time }) => time));
  const isNew = ({ time, recordedAt }: DatedRow): boolean =>
    recordedAt === file.commit && !loadedTimes.has(time);
  // A repeated row shows that the export has the entity's history, and not only its new rows.
  const hasRepeat = !own.every(isNew);
  const newLists = [...ownByTime.values()].filter((list) =>
    list.every((row) => isNew(row) && !file.previousTimes?.includes(row.time)),
  );
  const timesByImport = [...Map.groupBy(earlier, ({ version }) => version.origin).values()].map(
    (list) => new Set(list.map(({ time }) => time)),
  );
  const lists = Map.groupBy(
    earlier.filter(({ version }) => timeline.toObservation(version).coverage?.label === file.label),
    ({ time, version }) => `${time} ${version.origin}`,
  );
  return [...lists.values()].flatMap((list): MissingRows | [] => {
    const { time } = list[0] as DatedRow;
    if (list.length <= (ownByTime.get(time)?.length ?? 0)) return [];
    const remainder = omitReportedFields(list, own, timeline);
    if (remainder === list) return [];
    // A commit id is its time. No export omits a scheduled row for being too old.
    const isScheduled = time > file.commit;
    const isInRange = time >= firstTime;
    const hasSameValues = (other: Rows): boolean =>
      other.length === list.length &&
      alignRows(
        [...list, ...other].map((row) => ({ ...row, sequence: undefined })),
        timeline.sourceIdField,
      ) !== undefined;
    if (isInRange && !ownByTime.has(time) && hasRepeat && newLists.some(hasSameValues))
      return { rows: list, remainder, level: "moved" };
    // The first row may have moved later, if an export that had it lacked that time and had another row of `file`.
    const isMovedFirst = (): boolean =>
      hasSameValues(ownByTime.get(firstTime) ?? []) &&
      timesByImport.some(
        (times) => times.has(time) && !times.has(firstTime) && !times.isDisjointFrom(ownByTime),
      );
    return {
      rows: list,
      remainder,
      level: isInRange || isScheduled || isMovedFirst() ? "missing" : undefined,
    };
  });
}

export function isWithdrawn(level: MissingRows["level"], withdraws: DatedFile["withdraws"]): boolean {
  return level !== undefined && (withdraws === level || withdraws === "missing");
}

/** Applies `file` to those of one entity's `rows` that match `isCandidate`. `rows` must have all rows of `file`. */
export function dropMissingRows(
  rows: Rows,
  file: WithdrawalRules,
  timeline: ImportTimeline,
  isCandidate: (row: DatedRow) => boolean | undefined = () => true,
): Rows {
  const withdrawn = (file.withdraws ? listMissingRows(rows, file, timeline) : []).filter(
    (missing) => isWithdrawn(missing.level, file.withdraws) && missing.rows.every(isCandidate),
  );
  const dropped = new Set(withdrawn.flatMap((missing) => missing.rows));
  const kept = [
    ...rows.filter((row) => !dropped.has(row)),
    ...withdrawn.flatMap(({ remainder }) => remainder),
  ];
  if (!file.replacesEnds) return kept;
  const { own, earlier } = splitByImport(kept, file);
  const ends = listContradictedEnds(earlier, listPeriods(own)).filter(isCandidate);
  return kept.filter((row) => !ends.includes(row));
}
