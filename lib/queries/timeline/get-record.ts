import type { Field } from "#lib/catalog/catalog.ts";
import { areEquivalentValues } from "#lib/catalog/equivalence.ts";
import { getFirstObservedTime } from "../change-time-range.ts";
import type { ChangeKind } from "../changes/change-filter.ts";
import type { QueryContext } from "../query-context.ts";
import { type EntityHistory, findChangeAt, type TimelineChange } from "./get-entity-history.ts";
import { matchesText, type TimelineFilter } from "./get-timeline.ts";

export interface RecordQuery extends Pick<TimelineFilter, "fields" | "text"> {
  /** One local time, or two to compare. `undefined` is now, and excludes scheduled values. */
  times: readonly (number | undefined)[];
  differencesOnly?: boolean;
}

/** The arrays are parallel to the query's `times`. */
export interface RecordRow {
  field: Field;
  values: string[];
  /** Whether the entity had joined by that time, but the field had not been observed yet. */
  isUnknown: boolean[];
  /** How the last value differs from the first. */
  difference?: ChangeKind;
}

/** Returns an entity's values at one or two times, for the fields that have a value at either. */
export function getRecord(
  context: QueryContext,
  { presence, fields }: EntityHistory,
  query: RecordQuery,
): RecordRow[] {
  const { times, fields: selectedFields = [], text = "", differencesOnly } = query;
  const isUnknownAt = (field: Field, changes: TimelineChange[], at?: number): boolean => {
    if (findChangeAt(changes, at) || !findChangeAt(presence, at) || changes[0]?.time.stated) return false;
    const observedAt = getFirstObservedTime(context, field.id) ?? Infinity;
    return changes.some(({ isOpening }) => isOpening) || (at ?? context.effectiveUntil) < observedAt;
  };
  return [...fields]
    .filter(([field]) => selectedFields.length === 0 || selectedFields.includes(field))
    .map(([field, changes]): RecordRow => {
      const applicable = times.map((at) => findChangeAt(changes, at));
      const isUnknown = times.map((at) => isUnknownAt(field, changes, at));
      const values = applicable.map((change) => change?.newValue ?? "");
      return {
        field,
        values,
        isUnknown,
        difference: isUnknown.includes(true)
          ? undefined
          : getDifference(field, applicable[0], applicable.at(-1)),
      };
    })
    .filter(({ field, values }) => values.some(Boolean) && matchesText(text, field, values))
    .filter(({ difference }) => difference || !differencesOnly || times.length === 1);
}

function getDifference(
  { type }: Field,
  first?: TimelineChange,
  last?: TimelineChange,
): ChangeKind | undefined {
  if (!first?.newValue) return last?.newValue ? "initial" : undefined;
  if (!last?.newValue) return "removed";
  // Truncated values can be equal although the values differ.
  const isSame =
    first.newValue === last.newValue
      ? first.valueHash === last.valueHash
      : areEquivalentValues(type, first.newValue, last.newValue);
  return isSame ? undefined : "changed";
}
