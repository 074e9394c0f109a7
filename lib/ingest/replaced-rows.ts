/** Decides which dated rows a later import replaces at the times for which it has rows. */
import type { ImportTimeline } from "#lib/storage/import-timeline.ts";
import { compareNumbers } from "#lib/storage/scope.ts";
import { alignRows, type DatedRow } from "./align-rows.ts";
import { isPeriodEnd } from "./period-ends.ts";

type Rows = readonly DatedRow[];

/**
 * Returns one import's `rows` without the fields that `successors` report, or no rows if no other field remains.
 * Returns `rows` itself if they share no field.
 */
export function omitReportedFields(rows: Rows, successors: Rows, timeline: ImportTimeline): Rows {
  if (successors.length === 0) return rows;
  const getCoverage = ({ version }: DatedRow) => timeline.toObservation(version).coverage;
  const isReported = (list: Rows, field: number): boolean =>
    list.some(
      (row) =>
        getCoverage(row)?.hasField(field) &&
        !row.version.skipped.includes(field) &&
        !isPeriodEnd(row.version),
    );
  const fields = new Set([rows, successors].flatMap(([row]) => (row && getCoverage(row)?.fields) ?? []));
  const reportedFields = [...fields].filter((field) => isReported(rows, field));
  const omitted = reportedFields.filter((field) => isReported(successors, field));
  if (omitted.length === reportedFields.length) return [];
  if (omitted.length === 0) return rows;
  return rows.map((row) => {
    const { version } = row;
    if (isPeriodEnd(version)) return row;
    const isKept = (_: unknown, index: number): boolean => !omitted.includes(version.fields[index] as number);
    const skipped = [...new Set([...version.skipped, ...omitted])].sort(compareNumbers);
    const [fields, cells] = [version.fields.filter(isKept), version.cells.filter(isKept)];
    return { ...row, version: { ...version, fields, cells, skipped } };
  });
}

/**
 * Applies each import with `--replace` to the earlier rows of its times that match `isCandidate`. Any other import
 * replaces only the restored rows that it disagrees with, because it was accepted while they were absent.
 */
export function dropReplacedRows(
  rows: Rows,
  timeline: ImportTimeline,
  isCandidate: (row: DatedRow) => boolean | undefined = () => true,
): Rows {
  const isReplacing = ({ version }: DatedRow) => timeline.toObservation(version).coverage?.replace;
  if (!rows.some((row) => row.isRestored || isReplacing(row))) return rows;
  return [...Map.groupBy(rows, ({ time }) => time).values()].flatMap((slotRows: Rows) => {
    const [, ...laterImports] = Map.groupBy(slotRows.toSorted(compareOrigins), getOrigin).values();
    for (const ownRows of laterImports) {
      const own = ownRows[0] as DatedRow;
      const replaces = isReplacing(own);
      if (!replaces && alignRows(slotRows, timeline.sourceIdField)) continue;
      // An end date replaces no row, because that row continues it.
      const isEnd = ownRows.every(({ version }) => isPeriodEnd(version));
      const { targets = [], others = [] } = Object.groupBy(slotRows, (row) =>
        compareOrigins(row, own) < 0 &&
        (replaces ? isCandidate(row) : row.isRestored) &&
        (!isEnd || isPeriodEnd(row.version))
          ? "targets"
          : "others",
      );
      const fixedRows = replaces || isEnd ? [] : others.filter((row) => compareOrigins(row, own) < 0);
      slotRows = [...others, ...reviseEarlierRows(targets, ownRows, fixedRows, timeline)];
    }
    return slotRows;
  });
}

/**
 * Returns what remains of `rows` beside the later `ownRows` of the same time. Rows that agree stay whole, because
 * they decide when a change was recorded. The others keep the fields that `ownRows` do not report.
 */
function reviseEarlierRows(rows: Rows, ownRows: Rows, fixedRows: Rows, timeline: ImportTimeline): Rows {
  const getCoverage = ({ version }: DatedRow) => timeline.toObservation(version).coverage;
  const isAligned = (...lists: Rows[]) =>
    alignRows([ownRows, fixedRows, ...lists].flat(), timeline.sourceIdField);
  const own = ownRows[0] as DatedRow;
  const { replace, withdraws } = getCoverage(own) ?? {};
  const lists = Map.groupBy(
    rows.toSorted(compareOrigins),
    (row) => `${getOrigin(row)} ${own.sequence === undefined || row.sequence}`,
  );
  const kept: Rows[] = [];
  // Two lists may agree only as parts of a longer one, so that one is kept first.
  for (const list of [...lists.values()].sort((a, b) => b.length - a.length)) {
    const first = list[0] as DatedRow;
    const hasSameSequence = ({ sequence }: DatedRow) =>
      (sequence ?? first.sequence) === (first.sequence ?? sequence);
    const successors = ownRows.filter(hasSameSequence);
    const isCoveredBy = (other: Rows): boolean =>
      other.length >= list.length && omitReportedFields(list, other, timeline).length === 0;
    const isCopyOf = (other: Rows): boolean =>
      isCoveredBy(other.filter((row) => compareOrigins(row, first) < 0 && hasSameSequence(row)));
    // The copies of earlier replacements do not accumulate.
    if (replace && getCoverage(first)?.replace && kept.some(isCopyOf) && isCoveredBy(successors)) continue;
    const fits = (candidate: Rows) =>
      isAligned(candidate) && (kept.length === 0 || isAligned(...kept, candidate));
    // A source's latest export may be partial, so `missing-rows.ts` decides about the rows that it lacks.
    const isShortened = replace && !withdraws && list.length > successors.length;
    if (!isShortened && fits(list)) {
      kept.push(list);
      continue;
    }
    const remainder = omitReportedFields(list, successors, timeline);
    if (remainder.length > 0 && fits(remainder)) kept.push(remainder);
  }
  return kept.flat();
}

function getOrigin({ version }: DatedRow): number {
  return version.origin;
}

function compareOrigins(a: DatedRow, b: DatedRow): number {
  return getOrigin(a) - getOrigin(b);
}
