/** The lines of the feed are ordered by day. Within a day, the bulk edits precede the single changes. */

import { formatIsoDate } from "#lib/time.ts";
import { clampPage, findGroupsOnPage, PAGE_SIZE } from "../paging.ts";
import { sumInRange } from "../periods.ts";
import type { QueryContext } from "../query-context.ts";
import { labelManagerChanges } from "../search/label-managers.ts";
import type { ChangeFilter } from "./change-filter.ts";
import {
  type ChangeDay,
  type ChangeGroup,
  countChangesByDay,
  countChangesByDayAndField,
} from "./count-changes.ts";
import { type BulkEdit, getBulkEditKey, listBulkEdits, narrowToGroups } from "./list-bulk-edits.ts";
import { type Change, listChanges } from "./list-changes.ts";

/** Changes to one field on one day are a bulk edit if they would fill a page. Fewer are often unrelated. */
const BULK_EDIT_THRESHOLD = PAGE_SIZE;

export interface FeedOptions {
  page?: number;
  oldestFirst?: boolean;
  /** Lists each change of a bulk edit on its own line. */
  unfold?: boolean;
  bulkThreshold?: number;
  /** The key of the bulk edit to expand. */
  open?: string | null;
}

export interface FeedPage {
  days: ChangeDay[];
  lines: (Change | BulkEdit)[];
  page: number;
  totalLines: number;
}

export async function getFeedPage(
  context: QueryContext,
  filter: ChangeFilter,
  options: FeedOptions = {},
): Promise<FeedPage> {
  const { bulkThreshold = BULK_EDIT_THRESHOLD, oldestFirst } = options;
  const order = oldestFirst ? "oldest" : "newest";
  const lineCount = options.unfold ? "changes" : "lines";
  const days = await countChangesByDay(context, filter, bulkThreshold);
  const totalLines = sumInRange(days, lineCount);
  const { page, offset } = clampPage(options.page ?? 1, totalLines);
  const pageDays = findGroupsOnPage(oldestFirst ? days : days.toReversed(), (day) => day[lineCount], offset);
  if (pageDays.length === 0) return { days, lines: [], page, totalLines };

  const dates = pageDays.map(({ group }) => formatIsoDate(group.day));
  const [from, to] = oldestFirst ? [dates[0], dates.at(-1)] : [dates.at(-1), dates[0]];
  const pageFilter = { ...filter, from, to, inEffectBy: filter.to };
  const hasBulkEdits = pageDays.some(({ group }) => group[lineCount] < group.changes);
  const groups = hasBulkEdits ? await countChangesByDayAndField(context, pageFilter) : [];
  const bulkGroups = groups.filter(({ changes }) => changes >= bulkThreshold);
  const smallGroups = groups.filter(({ changes }) => changes < bulkThreshold);

  const pageGroups: ChangeGroup[] = [];
  const singles = { offset: 0, limit: 0 };
  for (const { group, skip, take } of pageDays) {
    const dayGroups = bulkGroups.filter(({ day }) => day === group.day);
    const taken = dayGroups.slice(skip, skip + take);
    pageGroups.push(...taken);
    singles.offset += Math.max(0, skip - dayGroups.length);
    singles.limit += take - taken.length;
  }
  const singlesFilter = hasBulkEdits ? narrowToGroups(context, pageFilter, smallGroups) : pageFilter;
  const expandedGroup = pageGroups.find((group) => getBulkEditKey(context, group) === options.open);
  const [bulkEdits, changes, expanded] = await Promise.all([
    listBulkEdits(context, pageFilter, pageGroups),
    singles.limit > 0
      ? listChanges(context, { ...singlesFilter, order, excludedGroups: bulkGroups }).fetchPage(singles)
      : undefined,
    expandedGroup &&
      listChanges(context, { ...narrowToGroups(context, pageFilter, [expandedGroup]), order }).fetchPage({
        limit: PAGE_SIZE,
      }),
  ]);
  const expandedChanges = expanded && (await labelManagerChanges(context, expanded.rows));
  const lines = dates.flatMap((date) => [
    ...bulkEdits
      .filter(({ day }) => day === date)
      .map((edit) => (edit.key === options.open ? { ...edit, expandedChanges } : edit)),
    ...(changes?.rows.filter(({ time }) => formatIsoDate(time.at) === date) ?? []),
  ]);
  return { days, lines: await labelManagerChanges(context, lines), page, totalLines };
}
