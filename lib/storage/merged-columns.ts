import { MIN_TIME } from "#lib/clickhouse/query.ts";
import { type ImportTimeline, isFieldReported, materializeCells } from "./import-timeline.ts";
import { applyVersion, type EntityHistory, type EntityState, type Version } from "./version.ts";

/**
 * Returns the versions to store so that merged fields form one timeline. If `Security` is A, then `Company`
 * is B, then `Security` is A again, the last cell is unchanged for its own field but is a change for the
 * merged field. A cell is therefore stored whenever an import switches columns. It was reported, so it stays
 * correct after an unmerge.
 */
export function materializeColumnSwitches(
  history: EntityHistory,
  groups: readonly number[][],
  timeline: ImportTimeline,
): Version[] {
  const written: Version[] = [];
  const state: EntityState = [];
  const lastColumn: (number | undefined)[] = [];
  for (const observation of timeline.iterateObservations(history.versions, MIN_TIME)) {
    applyVersion(state, observation.version);
    const switched = groups.flatMap((group, i) => {
      const columns = group.filter((field) => isFieldReported(observation, field, state));
      const column = columns.find((field) => state[field]) ?? columns[0];
      if (column === undefined || column === lastColumn[i]) return [];
      lastColumn[i] = column;
      return [column];
    });
    const version = materializeCells(observation, switched, state);
    if (version !== observation.version) written.push(version);
  }
  return written;
}
