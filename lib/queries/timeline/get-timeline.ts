import { type Field, getFieldLabel } from "#lib/catalog/catalog.ts";
import { MAX_TIME, MIN_TIME } from "#lib/clickhouse/query.ts";
import { normalizeSearchText } from "#lib/search-text.ts";
import { clampPage } from "../paging.ts";
import { formatValueLabel } from "../value-labels.ts";
import type { EntityHistory, TimelineChange } from "./get-entity-history.ts";

export const TIMELINE_PAGE_SIZE = 100;
export const TIMELINE_KINDS = ["initial", "changed", "removed", "movement"] as const;

export interface TimelineFilter {
  fields?: readonly Field[];
  kinds?: readonly (typeof TIMELINE_KINDS)[number][];
  /** Local times. */
  since?: number;
  until?: number;
  /** Part of a field's label, or of an old or new value. */
  text?: string;
}

export interface TimelineQuery extends TimelineFilter {
  byField?: boolean;
  /** Lists the opening values instead of collapsing them. */
  expandOpenings?: boolean;
  page?: number;
}

export interface Timeline {
  /** One page of the matching changes. A collapsed change takes no space on it, and follows the change before it. */
  list: (TimelineChange & { isCollapsed: boolean })[];
  page: number;
  /** The number of matching changes that are not collapsed. */
  total: number;
}

/** Returns whether the label of `field`, or one of `values` or their labels, contains `text`. */
export function matchesText(text: string, field: Field | undefined, values: readonly string[]): boolean {
  const searchText = normalizeSearchText(text.trim()) || text.trim();
  if (!searchText || !field) return !searchText;
  const candidates = [
    getFieldLabel(field),
    ...values,
    ...values.map((value) => formatValueLabel(value, field)),
  ];
  return candidates.some((candidate) => normalizeSearchText(candidate).includes(searchText));
}

/** Returns the matching changes and movements: newest first, or with `byField`, by field and then newest first. */
export function filterTimeline(
  { presence, fields }: EntityHistory,
  filter: TimelineFilter,
  byField = false,
): TimelineChange[] {
  const { fields: selectedFields = [], kinds = [], since = MIN_TIME, until = MAX_TIME, text = "" } = filter;
  const changes = [presence, ...fields.values()]
    .flatMap((fieldChanges) => fieldChanges.toReversed())
    .filter(
      ({ field, kind, time, oldValue, newValue }) =>
        time.at >= since &&
        time.at <= until &&
        (selectedFields.length === 0 || selectedFields.some((selected) => selected === field)) &&
        (kinds.length === 0 || kinds.some((selected) => selected === (field ? kind : "movement"))) &&
        matchesText(text, field, [oldValue, newValue]),
    );
  return byField ? changes : changes.sort((a, b) => b.time.utcAt - a.time.utcAt);
}

export function getTimeline(history: EntityHistory, query: TimelineQuery = {}): Timeline {
  const { byField, expandOpenings } = query;
  const changes = filterTimeline(history, query, byField).map((change) => ({
    ...change,
    // By field, only the fields that never changed are collapsed.
    isCollapsed:
      !expandOpenings &&
      change.isOpening &&
      Boolean(change.field) &&
      !change.isScheduled &&
      !(byField && (change.next || change.ordinal > 1)),
  }));
  if (byField) changes.sort((a, b) => Number(a.isCollapsed) - Number(b.isCollapsed));
  const total = changes.filter(({ isCollapsed }) => !isCollapsed).length;
  const { page, offset } = clampPage(query.page ?? 1, total, TIMELINE_PAGE_SIZE);
  let position = 0;
  const list = changes.filter(({ isCollapsed }) => {
    if (!isCollapsed) position++;
    return Math.max(position, 1) > offset && position <= offset + TIMELINE_PAGE_SIZE;
  });
  return { list, page, total };
}
