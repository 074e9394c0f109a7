/**
 * Keyset-paginated searches. Offsets are not used, because a record that leaves the result set would shift
 * another onto an earlier page.
 */
import type { HubspotApi } from "./api.ts";
import { getModifiedAtProperty } from "./objects.ts";
import {
  compareIds,
  type HubspotRecord,
  type RecordPage,
  recordPageSchema,
  requireTimestamp,
} from "./records.ts";

const PAGE_SIZE = 200;

export interface Filter {
  propertyName: string;
  operator: string;
  value?: string;
  highValue?: string;
}

/** The time interval (`since`, `until`]. */
export interface TimeWindow {
  since: number;
  until: number;
}

export interface Hit {
  id: string;
  modifiedAt: number;
}

export interface HitPage {
  items: Hit[];
  /** Every record modified up to and including this time has been yielded. */
  through?: number;
}

export interface SearchOptions {
  api: HubspotApi;
  type: string;
  /** Called for each out-of-order result. If it does not throw, that result is skipped. */
  onOutOfOrder(): void;
}

/** The records have only the property of the first filter. */
function requestSearchPage(
  api: HubspotApi,
  type: string,
  filters: [Filter, ...Filter[]],
  sortBy: string,
): Promise<RecordPage> {
  const sorts = [{ propertyName: sortBy, direction: "ASCENDING" }];
  const json = {
    filterGroups: [{ filters }],
    sorts,
    properties: [filters[0].propertyName],
    limit: PAGE_SIZE,
  };
  return api.requestCrm("objects", `${type}/search`, recordPageSchema, { json });
}

export async function countRecords(api: HubspotApi, type: string): Promise<number | undefined> {
  const filters = [{ propertyName: getModifiedAtProperty(type), operator: "GTE", value: "0" }];
  const json = { filterGroups: [{ filters }], properties: ["hs_object_id"], limit: 1 };
  return (await api.requestCrm("objects", `${type}/search`, recordPageSchema, { json })).total;
}

/** Yields the records that match `filter`, by ascending id. */
export async function* searchById(
  { api, type, onOutOfOrder }: SearchOptions,
  filter: Filter,
  after = "0",
): AsyncGenerator<HubspotRecord[]> {
  for (let last = after, hasMore = true; hasMore;) {
    const start = last;
    const idFilter = { propertyName: "hs_object_id", operator: "GT", value: start };
    const page = await requestSearchPage(api, type, [filter, idFilter], "hs_object_id");
    const records: HubspotRecord[] = [];
    for (const record of page.results) {
      if (compareIds(record.id, last) > 0) {
        records.push(record);
        last = record.id;
      } else {
        onOutOfOrder();
      }
    }
    hasMore = Boolean(page.paging?.next) && last !== start;
    yield records;
  }
}

/** Yields the records modified in the window, oldest first, one page at a time. */
export async function* searchWindow(
  options: SearchOptions,
  { since, until }: TimeWindow,
): AsyncGenerator<HitPage> {
  const { api, type, onOutOfOrder } = options;
  const propertyName = getModifiedAtProperty(type);
  const buildTimeFilter = (from: number, to: number): Filter =>
    from === to
      ? { propertyName, operator: "EQ", value: String(from) }
      : { propertyName, operator: "BETWEEN", value: String(from), highValue: String(to) };
  const filterHitsInRange = (records: readonly HubspotRecord[], from: number, to: number): Hit[] =>
    records.flatMap(({ id, properties, updatedAt }) => {
      const modifiedAt = requireTimestamp(properties[propertyName] ?? updatedAt);
      return modifiedAt >= from && modifiedAt <= to ? { id, modifiedAt } : [];
    });
  // A stale index can match a record to the window while the result shows a later time. No later window is
  // guaranteed to contain it, so it is read now, with the earliest time that it can have.
  let previousStaleIds = new Set<string>();
  const takeStaleHits = (records: readonly HubspotRecord[], from: number): Hit[] => {
    const ids = filterHitsInRange(records, until + 1, Infinity).map(({ id }) => id);
    const newIds = ids.filter((id) => !previousStaleIds.has(id));
    previousStaleIds = new Set(ids);
    return newIds.map((id) => ({ id, modifiedAt: from }));
  };
  const fetchPage = (from: number, to: number): Promise<RecordPage> =>
    requestSearchPage(api, type, [buildTimeFilter(from, to)], propertyName);

  /** Each page starts at the newest time of the previous page. */
  let anchor = since + 1;
  /** The ids at time `anchor` that were already yielded. */
  let idsAtAnchor = new Set<string>();
  let previous: { from: number; hits: Hit[]; remaining: number } | undefined;

  const isNew = ({ id, modifiedAt }: Hit): boolean => modifiedAt > anchor || !idsAtAnchor.has(id);

  while (anchor <= until) {
    const page = await fetchPage(anchor, until);
    // A page that ends with a stale entry appears sorted, but advances the anchor past unread records, and
    // the total is then lower than expected. Concurrent edits also lower it, so the range before the anchor
    // is checked.
    if (previous && (page.total ?? Infinity) < previous.remaining) {
      const earlierPage = await fetchPage(previous.from, anchor - 1);
      const readIds = new Set(previous.hits.map(({ id }) => id));
      const hasUnreadRecords = filterHitsInRange(earlierPage.results, previous.from, anchor - 1).some(
        ({ id }) => !readIds.has(id),
      );
      if (hasUnreadRecords || earlierPage.paging?.next) onOutOfOrder();
    }
    const hits = filterSortedHits(filterHitsInRange(page.results, anchor, until), onOutOfOrder);
    const items = [...takeStaleHits(page.results, anchor), ...hits.filter(isNew)];
    if (!page.paging?.next) {
      yield { items, through: until };
      return;
    }
    yield { items, through: anchor > since + 1 ? anchor - 1 : undefined };

    const newest = hits.at(-1)?.modifiedAt ?? anchor;
    const tied = hits.filter(({ modifiedAt }) => modifiedAt === newest).map(({ id }) => id);
    if (newest > anchor) {
      const remaining = (page.total ?? 0) - page.results.length + tied.length;
      previous = { from: anchor, hits, remaining };
      [anchor, idsAtAnchor] = [newest, new Set(tied)];
      continue;
    }

    // The page did not advance the anchor. Ties have no defined order, so paginate by id within that
    // millisecond, or within the whole window if the page contained only later times.
    const end = hits.length > 0 ? anchor : until;
    for (const id of [...tied, ...previousStaleIds]) idsAtAnchor.add(id);
    for await (const records of searchById(options, buildTimeFilter(anchor, end)))
      yield {
        items: [...takeStaleHits(records, anchor), ...filterHitsInRange(records, anchor, until)].filter(
          isNew,
        ),
      };
    yield { items: [], through: end };
    [anchor, idsAtAnchor, previous] = [end + 1, new Set(), undefined];
  }
}

function filterSortedHits(hits: readonly Hit[], onOutOfOrder: () => void): Hit[] {
  let newest = -Infinity;
  return hits.filter(({ modifiedAt }) => {
    if (modifiedAt < newest) onOutOfOrder();
    newest = Math.max(newest, modifiedAt);
    return modifiedAt === newest;
  });
}
