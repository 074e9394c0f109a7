/**
 * Detects renamed columns: between two snapshots, one column disappears and another appears with the same
 * values.
 */

import { type Field, getTimelineId, isStored, LISTED, PRESENCE } from "#lib/catalog/catalog.ts";
import { getCurrentFields } from "#lib/catalog/fields.ts";
import type { SqlClient } from "#lib/clickhouse/database.ts";
import { quoteShellArgument } from "#lib/errors.ts";
import { ALL_ENTITIES, type CommitScope } from "#lib/storage/scope.ts";
import { splitRange } from "#lib/storage/split-range.ts";
import { type CollectionState, getSnapshotTime } from "#lib/storage/state.ts";
import { type EntityHistory, getStateAt } from "#lib/storage/version.ts";
import { loadHistories } from "#lib/storage/version-store.ts";
import type { Notice } from "./result.ts";

export interface Rename {
  from: Field;
  into: Field;
  /** The time of the first snapshot with the new name. */
  at: number;
  /** The fraction of compared records that have the same value in both columns. */
  agreement: number;
}

/** Values also change between two snapshots, so the columns need not match completely. */
const MIN_AGREEMENT = 0.7;
const SAMPLE_RECORD_COUNT = 200;
const MAX_RANGES = 5;
/** More candidate pairs than this indicates an unrelated export. */
const MAX_PAIRS = 40_000;

interface LayoutTransition {
  before: number;
  at: number;
  pairs: { from: Field; into: Field; same: number; compared: number }[];
  records: number;
}

/** `snapshotTimes` limits the search to those snapshots and their neighbors. */
export async function findRenames(
  db: SqlClient,
  scope: CommitScope,
  state: CollectionState,
  snapshotTimes?: readonly number[],
): Promise<Rename[]> {
  if (snapshotTimes?.length === 0) return [];
  const times = snapshotTimes?.map((time) => getSnapshotTime(state, time));
  const transitions = findLayoutTransitions(state).filter(
    ({ before, at }) => times?.some((time) => time === before || time === at) ?? true,
  );
  const [first] = transitions;
  if (!first) return [];
  for (const range of (await splitRange(db, scope.collection, ALL_ENTITIES, 50_000)).slice(0, MAX_RANGES)) {
    for (const history of (await loadHistories(db, scope, range, first.before)).values()) {
      for (const transition of transitions)
        if (transition.records < SAMPLE_RECORD_COUNT) compareColumnValues(transition, history);
    }
    if (transitions.every(({ records }) => records >= SAMPLE_RECORD_COUNT)) break;
  }
  const found = transitions.flatMap(selectBestRenames);
  // A column that was renamed and then renamed back is suggested once, with its latest name as the target.
  return found.filter(
    ({ from, into }, i) =>
      i ===
      found.findLastIndex((other) => [from, into].includes(other.from) && [from, into].includes(other.into)),
  );
}

export function buildRenameNotice(collection: string, { from, into, agreement }: Rename): Notice {
  const args = [collection, from.name, into.name].map(quoteShellArgument);
  return {
    code: "renamed-column",
    message: `"${from.name}" seems to have been renamed "${into.name}": ${Math.floor(agreement * 100)}% of their values agree. Join their timelines on the Fields page, or with: field merge ${args.join(" ")}`,
  };
}

function findLayoutTransitions(state: CollectionState): LayoutTransition[] {
  const { snapshots, datedFiles, catalog } = state;
  const fields = getCurrentFields(state).filter(isStored);
  const timelineIds = new Map(fields.map((field) => [field.id, getTimelineId(field)]));
  const timelines = catalog.layouts.map((layout) => new Set(layout.fields.map((id) => timelineIds.get(id))));
  const live = [...new Set([...snapshots, ...datedFiles].map(({ layout }) => timelines[layout]))];
  const getExclusiveFields = (layoutIndex: number, otherLayoutIndex: number): Field[] => {
    const ids = new Set(catalog.layouts[layoutIndex]?.fields);
    return fields.filter(({ id }) => ids.has(id) && !timelines[otherLayoutIndex]?.has(timelineIds.get(id)));
  };
  const haveSharedLayout = (a: Field, b: Field): boolean =>
    live.some((layout) => layout?.has(timelineIds.get(a.id)) && layout.has(timelineIds.get(b.id)));

  return snapshots.flatMap(({ at, layout }, i) => {
    const previous = snapshots[i - 1];
    if (!previous || previous.layout === layout) return [];
    const [removedFields, addedFields] = [
      getExclusiveFields(previous.layout, layout),
      getExclusiveFields(layout, previous.layout),
    ];
    if (removedFields.length * addedFields.length > MAX_PAIRS) return [];
    const pairs = removedFields.flatMap((from) =>
      addedFields
        .filter((into) => !haveSharedLayout(from, into))
        .map((into) => ({ from, into, same: 0, compared: 0 })),
    );
    return pairs.length > 0 ? { before: previous.at, at, pairs, records: 0 } : [];
  });
}

function compareColumnValues(transition: LayoutTransition, history: EntityHistory): void {
  const [earlier, later] = [getStateAt(history, transition.before), getStateAt(history, transition.at)];
  if (earlier[PRESENCE] !== LISTED || later[PRESENCE] !== LISTED) return;
  transition.records++;
  for (const pair of transition.pairs) {
    const [oldValue, newValue] = [earlier[pair.from.id], later[pair.into.id]];
    if (!oldValue && !newValue) continue;
    pair.compared++;
    if (oldValue === newValue) pair.same++;
  }
}

/** Returns the best matches, using each column at most once. */
function selectBestRenames({ at, pairs }: LayoutTransition): Rename[] {
  const renames = pairs
    .map(({ from, into, same, compared }) => ({ from, into, at, agreement: same / (compared || 1) }))
    .filter(({ agreement }) => agreement >= MIN_AGREEMENT)
    .sort((a, b) => b.agreement - a.agreement);
  const usedFields = new Set<Field>();
  return renames.filter(
    ({ from, into }) => !usedFields.has(from) && !usedFields.has(into) && usedFields.add(from).add(into),
  );
}
