/**
 * An import that repeats every row that an earlier one stored, as a cumulative export does, records only that fact.
 * Those rows remain until both are undone. Any other repeated row is stored again, as a version without cells.
 */
import { MIN_TIME } from "#lib/clickhouse/query.ts";
import type { DatedFile } from "#lib/storage/state.ts";
import type { Version } from "#lib/storage/version.ts";
import type { VersionStore } from "#lib/storage/version-store.ts";
import type { DatedRow } from "./align-rows.ts";
import { listDatedRows, reviseDatedRows } from "./dated-rows.ts";
import { isPeriodEnd } from "./period-ends.ts";
import { hasSameItems } from "./revise-history.ts";

/** The first `rowCount` rows that the import `origin` stored for one key. */
type Match = [origin: number, rowCount: number];

/** Identifies an entity's rows of one time and sequence. */
export function getRowKey({ time, sequence }: Pick<DatedRow, "time" | "sequence">): number | string {
  return sequence === undefined ? time : `${time} ${sequence}`;
}

function isSameRow(a: Version, b?: Version): boolean {
  if (b && isPeriodEnd(a) && isPeriodEnd(b)) return true;
  if (!b || !hasSameItems(a.skipped, b.skipped)) return false;
  return a.fields.every(
    (field, i) => a.cells[i] === (b.cells[b.fields[i] === field ? i : b.fields.indexOf(field)] ?? ""),
  );
}

export class RepeatedRows {
  /** The rows that this import has stored itself. */
  storedRowCount = 0;
  private readonly origin: number;
  /** By commit id: the earlier imports that have the same columns. */
  private readonly candidates: ReadonlyMap<number, DatedFile>;
  /** By entity: a row key and a `Match` for each repeat, in one flat array to save memory. */
  private readonly matchesByEntity = new Map<number, (number | string)[]>();

  constructor(origin: number, candidates: readonly DatedFile[]) {
    this.origin = origin;
    this.candidates = new Map(candidates.map((file) => [file.commit, file]));
  }

  /** Records the repeats among an entity's new `rows`, and returns the rows to store. */
  removeRepeats(entity: number, stored: readonly DatedRow[], rows: readonly DatedRow[]): readonly DatedRow[] {
    const newRows =
      stored.length === 0 || this.candidates.size === 0 ? rows : this.matchRows(entity, stored, rows);
    this.storedRowCount += newRows.length;
    return newRows;
  }

  /** Returns the commit ids of the imports whose stored rows were all repeated. */
  listRepeatedImports(): number[] {
    const rowCounts = new Map<number, number>();
    for (const matches of this.matchesByEntity.values() as Iterable<number[]>) {
      for (let i = 1; i < matches.length; i += 3)
        rowCounts.set(
          matches[i] as number,
          (rowCounts.get(matches[i] as number) ?? 0) + (matches[i + 1] as number),
        );
    }
    return [...this.candidates.values()].flatMap(({ commit, records, storedRowCount = records }) =>
      rowCounts.get(commit) === storedRowCount ? commit : [],
    );
  }

  /** Returns this import's copies of the `stored` rows of `entity` that it repeats and has not stored. */
  listRepeats(
    entity: number,
    stored: readonly DatedRow[],
    matches = [...this.getMatches(entity)],
  ): DatedRow[] {
    const storedByKey = Map.groupBy(stored, getRowKey);
    return matches.flatMap(([key, [match]]) => this.copyRows(storedByKey.get(key), match));
  }

  /** Stores the repeated rows that none of `repeatedImports` has, and all those of the entities that `needsOwnRows`. */
  async storeCopies(
    versions: VersionStore,
    repeatedImports: ReadonlySet<number>,
    needsOwnRows: (entity: number) => boolean,
  ): Promise<void> {
    const listUncovered = (entity: number) =>
      [...this.getMatches(entity)].filter(
        ([, matches]) => needsOwnRows(entity) || !matches.some(([origin]) => repeatedImports.has(origin)),
      );
    const hasOtherOrigin = (item: number | string, index: number): boolean =>
      index % 3 === 1 && !repeatedImports.has(item as number);
    const entities = this.matchesByEntity
      .entries()
      .flatMap(([entity, matches]) =>
        (needsOwnRows(entity) || matches.some(hasOtherOrigin)) && listUncovered(entity).length > 0
          ? [entity]
          : [],
      );
    await versions.update(entities, MIN_TIME, (entity, history) => {
      const stored = listDatedRows(history, versions.timeline);
      const copies = this.listRepeats(entity, stored, listUncovered(entity));
      this.storedRowCount += copies.length;
      return reviseDatedRows(history, stored, [...stored, ...copies], versions.timeline);
    });
  }

  private matchRows(entity: number, stored: readonly DatedRow[], rows: readonly DatedRow[]): DatedRow[] {
    const storedByKey = Map.groupBy(stored, getRowKey);
    const matchesByKey = this.getMatches(entity);
    const newRows: DatedRow[] = [];
    for (const [key, chunkRows] of Map.groupBy(rows, getRowKey)) {
      const storedRows = storedByKey.get(key) ?? [];
      // An earlier chunk may have had the first rows of this key.
      const earlierMatch = matchesByKey.get(key)?.[0];
      const keyRows = earlierMatch ? [...this.copyRows(storedRows, earlierMatch), ...chunkRows] : chunkRows;
      const matches: Match[] = [];
      const isStored = storedRows.some(({ version }) => version.origin === this.origin);
      for (const origin of isStored ? [] : new Set(storedRows.map(({ version }) => version.origin))) {
        if (!this.candidates.has(origin)) continue;
        const others = storedRows.filter(({ version }) => version.origin === origin);
        if (keyRows.every((row, i) => isSameRow(row.version, others[i]?.version)))
          matches.push([origin, keyRows.length]);
      }
      matchesByKey.set(key, matches);
      if (matches.length === 0) for (const row of keyRows) newRows.push(row);
    }
    const flatMatches: (number | string)[] = [];
    for (const [key, matches] of matchesByKey) for (const match of matches) flatMatches.push(key, ...match);
    this.matchesByEntity.set(entity, flatMatches);
    return newRows;
  }

  private getMatches(entity: number): Map<number | string, Match[]> {
    const flatMatches = this.matchesByEntity.get(entity) ?? [];
    const matches = new Map<number | string, Match[]>();
    for (let i = 0; i < flatMatches.length; i += 3)
      matches
        .getOrInsert(flatMatches[i] as number | string, [])
        .push(flatMatches.slice(i + 1, i + 3) as Match);
    return matches;
  }

  private copyRows(stored: readonly DatedRow[] = [], match?: Match): DatedRow[] {
    if (!match) return [];
    return stored
      .filter(({ version }) => version.origin === match[0])
      .slice(0, match[1])
      .map((row) => ({ ...row, recordedAt: this.origin, version: { ...row.version, origin: this.origin } }));
  }
}
