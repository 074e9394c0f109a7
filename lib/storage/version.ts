import { PRESENCE } from "#lib/catalog/catalog.ts";

/** Values indexed by field id. A missing element is an empty value. */
export type EntityState = (string | undefined)[];

/** Orders a snapshot after the dated rows and statements with the same time. */
export const SNAPSHOT_SEQ = 2 ** 32 - 1;

export interface Position {
  at: number;
  seq: number;
}

/** A row of the `versions` table. Its migration describes the columns. */
export interface Version extends Position {
  origin: number;
  stated: boolean;
  by: string;
  fields: readonly number[];
  cells: readonly string[];
  skipped: readonly number[];
}

/** An entity's state immediately before a time, and its versions from that time on. */
export interface EntityHistory {
  before: EntityState;
  /** The versions that `before` results from. */
  earlierVersions?: readonly Version[];
  versions: readonly Version[];
}

export const EMPTY_HISTORY: EntityHistory = { before: [], versions: [] };

/** Returns a version without cells. Stored at the position of another version, it withdraws that version. */
export function createBlankVersion({ at, seq }: Position): Version {
  return { at, seq, origin: 0, stated: false, by: "", fields: [], cells: [], skipped: [] };
}

export function comparePositions(a: Position, b: Position): number {
  return a.at - b.at || a.seq - b.seq;
}

/** Returns undefined if `version` has no cell for `field`. */
export function getCell(
  { fields, cells }: Pick<Version, "fields" | "cells">,
  field: number,
): string | undefined {
  return cells[fields.indexOf(field)];
}

export function applyVersion(state: EntityState, { fields, cells }: Version): void {
  for (let i = 0; i < fields.length; i++) state[fields[i] as number] = cells[i];
}

/** False for a snapshot's version and for a withdrawn one. */
export function isDatedRow({ seq, origin }: Version): boolean {
  return seq !== SNAPSHOT_SEQ && origin !== 0;
}

/** Returns the entity's state after every version up to and including the time `at`. */
export function getStateAt({ before, versions }: EntityHistory, at: number): EntityState {
  const state = before.slice();
  for (const version of versions) if (version.at <= at) applyVersion(state, version);
  return state;
}

export function isRejected(version: Version | undefined): boolean {
  return version?.skipped.includes(PRESENCE) ?? false;
}

/** Returns `history` as it is after `written` is stored. */
export function mergeVersions(history: EntityHistory, written: readonly Version[]): EntityHistory {
  const sorted = [...written, ...history.versions].sort(comparePositions);
  const versions = sorted.filter(
    (version, i) => i === 0 || comparePositions(sorted[i - 1] as Version, version) !== 0,
  );
  return { ...history, versions };
}
