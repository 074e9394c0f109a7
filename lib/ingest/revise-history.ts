/**
 * Inserts reported versions into an entity's history at any time.
 *
 * A version stores only the cells that differ from the previous state. If January is A, March is A (no cell
 * stored), and February then arrives with B, March must store A again. Undoing a snapshot is the same
 * operation with an empty reported version.
 */

import { type ImportTimeline, materializeCells } from "#lib/storage/import-timeline.ts";
import {
  applyVersion,
  comparePositions,
  createBlankVersion,
  type EntityHistory,
  type EntityState,
  mergeVersions,
  type Version,
} from "#lib/storage/version.ts";

/** A version before deduplication, with every cell that the source reported. */
export interface ReportedVersion extends Version {
  /** Store every cell, because no layout records which fields were reported. */
  storesAllCells?: boolean;
}

export interface Revision {
  /** The versions to store. */
  written: Version[];
  /** True if any reported version differs from the data stored for its time. */
  differs: boolean;
}

/** Called with each new version, the version that it replaces, and the state and the versions before both. */
export type VersionObserver = (
  created: Version,
  replaced: Version,
  before: EntityState,
  earlierVersions: readonly Version[],
) => void;

export function reviseHistory(
  history: EntityHistory,
  reports: readonly ReportedVersion[],
  timeline: ImportTimeline,
  observe?: VersionObserver,
): Revision {
  const revision: Revision = { written: [], differs: false };
  const [first] = reports;
  if (!first) return revision;
  // `storedState` follows the stored versions and `revisedState` the revised ones. `diverged` holds the
  // fields on which they differ.
  const storedState = history.before.slice();
  const revisedState = history.before.slice();
  const revisedVersions = history.earlierVersions?.slice() ?? [];
  const diverged = new Set<number>();
  const stored = mergeVersions(
    { before: [], versions: reports.map(createBlankVersion) },
    history.versions,
  ).versions;
  let next = 0;

  const observations = timeline.iterateObservations(stored, first.at);
  for (let current = observations.next(); !current.done;) {
    const observation = current.value;
    current = observations.next();
    const report = reports[next];
    applyVersion(storedState, observation.version);
    let version: Version;
    if (report && comparePositions(report, observation.version) === 0) {
      next++;
      version = removeUnchangedCells(report, revisedState);
      revision.differs ||= contradictsStored(report, observation.version, storedState);
      observe?.(version, observation.version, revisedState, revisedVersions);
    } else {
      version = materializeCells(observation, diverged, storedState);
    }
    if (!isSameVersion(version, observation.version)) revision.written.push(version);
    if (current.done) break;
    applyVersion(revisedState, version);
    if (version.fields.length > 0) revisedVersions.push(version);
    for (const field of [...version.fields, ...observation.version.fields]) {
      if ((storedState[field] ?? "") === (revisedState[field] ?? "")) diverged.delete(field);
      else diverged.add(field);
    }
    if (next === reports.length && diverged.size === 0) break;
  }
  return revision;
}

function removeUnchangedCells(report: ReportedVersion, state: EntityState): Version {
  if (report.storesAllCells) return report;
  const fields = new Array<number>(report.fields.length);
  const cells = new Array<string>(report.fields.length);
  let cellCount = 0;
  for (let i = 0; i < report.fields.length; i++) {
    const field = report.fields[i] as number;
    const cell = report.cells[i] as string;
    if (cell === (state[field] ?? "")) continue;
    fields[cellCount] = field;
    cells[cellCount++] = cell;
  }
  fields.length = cellCount;
  cells.length = cellCount;
  return { ...report, fields, cells };
}

function contradictsStored(report: ReportedVersion, stored: Version, state: EntityState): boolean {
  return (
    !hasSameItems(report.skipped, stored.skipped) ||
    report.fields.some((field, i) => report.cells[i] !== (state[field] ?? ""))
  );
}

function isSameVersion(a: Version, b: Version): boolean {
  if (a === b) return true;
  // A dated row is stored even without cells, because it records that its file reported the entity at that
  // time.
  if ((a.stated || b.stated) && a.origin !== b.origin) return false;
  return (
    hasSameItems(a.fields, b.fields) && hasSameItems(a.cells, b.cells) && hasSameItems(a.skipped, b.skipped)
  );
}

export function hasSameItems<T>(a: readonly T[], b: readonly T[]): boolean {
  return a.length === b.length && a.every((item, i) => item === b[i]);
}
