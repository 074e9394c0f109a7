import { findSourceIdField, type Layout, LISTED, PRESENCE } from "#lib/catalog/catalog.ts";
import { listMisorderedDates } from "#lib/time.ts";
import { type CollectionState, type DatedFile, listInheritedImports } from "./state.ts";
import {
  comparePositions,
  createBlankVersion,
  type EntityState,
  SNAPSHOT_SEQ,
  type Version,
} from "./version.ts";

/** The commit id of a snapshot or a file of dated rows, and the fields that it reported. */
export interface ImportCoverage
  extends Partial<Pick<DatedFile, "label" | "hasOnlyOffsets" | "isSequenced" | "replace" | "withdraws">> {
  origin: number;
  open: boolean;
  fields: readonly number[];
  /** For the remaining rows of an undone import: the commit id of the earliest import that repeats them. */
  recordedAt?: number;
  hasField(field: number): boolean;
}

export function buildCoverage(origin: number, { open, fields, excluded }: Layout): ImportCoverage {
  const named = new Set(open ? excluded : fields);
  return { origin, open, fields, hasField: (field) => named.has(field) !== open };
}

/** A time at which a source reported an entity. If nothing changed, `version` has no cells. */
export interface Observation {
  version: Version;
  coverage?: ImportCoverage;
  /** Every row reports its id, though no layout lists this field. */
  sourceIdField?: number;
}

/**
 * True if the observation reported `field`, whether or not a cell was stored. `state` is the entity state
 * after the observation.
 */
export function isFieldReported(
  { version, coverage, sourceIdField }: Observation,
  field: number,
  state: EntityState,
): boolean {
  if (!coverage) return version.fields.includes(field);
  if (version.skipped.includes(PRESENCE)) return false;
  if (field === PRESENCE) return true;
  return (
    state[PRESENCE] === LISTED &&
    (coverage.hasField(field) || field === sourceIdField) &&
    !version.skipped.includes(field)
  );
}

/** Returns the observation's version with a cell for each of `fields` that it reported. */
export function toReportedVersion(
  observation: Observation,
  fields: ReadonlySet<number>,
  state: EntityState,
): Version {
  const reportedFields = isFieldReported(observation, PRESENCE, state) ? [PRESENCE] : [];
  for (const field of fields)
    if (field !== PRESENCE && isFieldReported(observation, field, state)) reportedFields.push(field);
  return {
    ...observation.version,
    fields: reportedFields,
    cells: reportedFields.map((field) => state[field] ?? ""),
  };
}

/**
 * The time and reported fields of each import. It distinguishes an unchanged cell from one that was not
 * reported.
 */
export class ImportTimeline {
  private readonly snapshots = new Map<number, ImportCoverage>();
  private readonly datedFiles = new Map<number, ImportCoverage>();
  private times: number[] = [];
  private misorderedDates?: Set<number>;
  sourceIdField?: number;
  /** The time zone that the dated rows were read in. */
  timeZone: string;

  constructor(state: CollectionState) {
    const { catalog, snapshots, datedFiles, undoneDatedFiles } = state;
    const recordedTimes = new Map(listInheritedImports(state));
    this.timeZone = datedFiles[0]?.timeZone ?? "UTC";
    this.sourceIdField = findSourceIdField(catalog);
    const coverages = catalog.layouts.map((layout) => buildCoverage(0, layout));
    const getCoverage = (commit: number, layout: number): ImportCoverage => ({
      ...(coverages[layout] as ImportCoverage),
      origin: commit,
    });
    for (const { at, commit, layout } of snapshots) this.snapshots.set(at, getCoverage(commit, layout));
    for (const file of [...datedFiles, ...undoneDatedFiles]) {
      const { commit, layout, label, hasOnlyOffsets, isSequenced, withdraws } = file;
      const replace = file.replace && !undoneDatedFiles.includes(file);
      this.addDatedFile({
        ...getCoverage(commit, layout),
        label,
        withdraws,
        hasOnlyOffsets,
        isSequenced,
        replace,
        recordedAt: recordedTimes.get(commit),
      });
    }
    this.times = [...this.snapshots.keys()];
  }

  /** Adds or replaces the snapshot at `at`. Removes it if `coverage` is undefined. */
  setSnapshot(at: number, coverage?: ImportCoverage): void {
    if (coverage) this.snapshots.set(at, coverage);
    else this.snapshots.delete(at);
    this.times = [...this.snapshots.keys()].sort((a, b) => a - b);
    this.misorderedDates = undefined;
  }

  moveSnapshot(from: number, to: number): void {
    this.setSnapshot(to, this.snapshots.get(from));
    this.setSnapshot(from);
  }

  /** True if the time of a snapshot would sort on the wrong side of `date`. */
  isMisorderedDate(date: number): boolean {
    this.misorderedDates ??= listMisorderedDates(this.times, this.timeZone);
    return this.misorderedDates.has(date);
  }

  findSnapshotBefore(at: number): number | undefined {
    return this.times.findLast((time) => time < at);
  }

  get hasDatedFiles(): boolean {
    return this.datedFiles.size > 0;
  }

  addDatedFile(coverage: ImportCoverage): void {
    this.datedFiles.set(coverage.origin, coverage);
  }

  toObservation(version: Version): Observation {
    const { sourceIdField } = this;
    if (version.seq !== SNAPSHOT_SEQ)
      return { version, coverage: this.datedFiles.get(version.origin), sourceIdField };
    const coverage = this.snapshots.get(version.at);
    return {
      version: version.origin || !coverage ? version : { ...version, origin: coverage.origin },
      coverage,
      sourceIdField,
    };
  }

  /** Yields `versions` and every snapshot at or after `from`, in position order. */
  *iterateObservations(versions: readonly Version[], from: number): Generator<Observation> {
    let next = this.times.findLastIndex((at) => at < from) + 1;
    for (let i = 0; i < versions.length || next < this.times.length;) {
      const version = versions[i];
      const snapshot = { at: this.times[next] ?? Infinity, seq: SNAPSHOT_SEQ };
      const order = version ? comparePositions(version, snapshot) : 1;
      yield this.toObservation(version && order <= 0 ? version : createBlankVersion(snapshot));
      if (order <= 0) i++;
      if (order >= 0) next++;
    }
  }
}

/**
 * Returns the observation's version, plus explicit cells for those `fields` that it reported but did not
 * store.
 */
export function materializeCells(
  observation: Observation,
  fields: Iterable<number>,
  state: EntityState,
): Version {
  const { version } = observation;
  const missing = [...fields].filter((field) => isFieldReported(observation, field, state));
  if (missing.length === 0) return version;
  const stored = new Set(version.fields);
  const added = missing.filter((field) => !stored.has(field));
  if (added.length === 0) return version;
  return {
    ...version,
    fields: [...version.fields, ...added],
    cells: [...version.cells, ...added.map((field) => state[field] ?? "")],
  };
}
