/** The legacy feeds of the simulated account. */
import { ENGAGEMENT_TYPES } from "#lib/connectors/hubspot/objects.ts";
import { type Portal, ResponseError, type SimulatedResponse } from "./portal.ts";
import { getModifiedAt, isLive, type RecordStore } from "./store.ts";

interface Entry {
  id: number;
  at: number;
}

const MAX_FEED_OFFSET = 10_000;

/** Returns the live records newest first, with at most 10,001 generated records per store. */
function listRecentEntries(...stores: RecordStore[]): Entry[] {
  const entries = stores.flatMap(({ storedRecords, generated: { firstId, count, from, perMs } }) => {
    const latest = Array.from({ length: Math.min(count, MAX_FEED_OFFSET + 1) }, (_, i) => count - 1 - i)
      .map((n) => ({ id: firstId + n, at: from + Math.floor(n / perMs) }))
      .filter(({ id }) => !storedRecords.has(id));
    return [
      ...[...storedRecords.values()].filter(isLive).map((item) => ({ id: item.id, at: getModifiedAt(item) })),
      ...latest,
    ];
  });
  return entries.sort((a, b) => b.at - a.at || b.id - a.id);
}

const getPageSize = (query: URLSearchParams): number => Math.min(100, Number(query.get("count") ?? 20));

function paginateByOffset(
  entries: Entry[],
  query: URLSearchParams,
  row: (entry: Entry) => object,
): SimulatedResponse {
  const start = Number(query.get("offset") ?? 0);
  const offset = start + getPageSize(query);
  if (offset > MAX_FEED_OFFSET) throw new ResponseError(400, "VALIDATION_ERROR");
  const results = entries.slice(start, offset).map(row);
  return { body: { results, hasMore: offset < entries.length, offset, total: entries.length } };
}

const buildModifiedProperties = (at: number): object => ({
  hs_lastmodifieddate: { value: String(at), timestamp: at },
});
const toEngagementRow = ({ id, at }: Entry): object => ({ engagement: { id, lastUpdated: at } });
const listEngagementEntries = (portal: Portal): Entry[] =>
  listRecentEntries(...["engagements", ...ENGAGEMENT_TYPES].map((type) => portal.getStore(type)));

export const LEGACY_FEEDS: Readonly<
  Record<string, (portal: Portal, query: URLSearchParams) => SimulatedResponse>
> = {
  "/companies/v2/companies/recent/modified": (portal, query) =>
    paginateByOffset(listRecentEntries(portal.getReadableStore("companies")), query, ({ id, at }) => ({
      companyId: id,
      properties: buildModifiedProperties(at),
    })),
  "/deals/v1/deal/recent/modified": (portal, query) =>
    paginateByOffset(listRecentEntries(portal.getReadableStore("deals")), query, ({ id, at }) => ({
      dealId: id,
      properties: buildModifiedProperties(at),
    })),
  "/engagements/v1/engagements/recent/modified": (portal, query) =>
    paginateByOffset(listEngagementEntries(portal), query, toEngagementRow),

  "/contacts/v1/lists/recently_updated/contacts/recent"(portal, query) {
    const [time, vid] = [query.get("timeOffset"), query.get("vidOffset")];
    const rest = listRecentEntries(portal.getReadableStore("contacts")).filter(
      ({ id, at }) => !time || !vid || at < Number(time) || (at === Number(time) && id < Number(vid)),
    );
    const page = rest.slice(0, getPageSize(query));
    const contacts = page.map(({ id, at }) => ({
      vid: id,
      properties: { lastmodifieddate: { value: String(at) } },
    }));
    const { id = 0, at = 0 } = page.at(-1) ?? {};
    return { body: { contacts, "has-more": rest.length > page.length, "time-offset": at, "vid-offset": id } };
  },

  "/engagements/v1/engagements/modified/after"(portal, query) {
    const [since, offset = 0] = (query.get("after") ?? "0").split("_").map(Number) as [number, number?];
    const hidden = portal.behavior.missingScopes.includes("engagements");
    const entries = hidden ? [] : listEngagementEntries(portal).filter(({ at }) => at > since);
    const end = offset + Number(query.get("limit") ?? 20);
    const results = entries
      .sort((a, b) => a.id - b.id)
      .slice(offset, end)
      .map(toEngagementRow);
    return { body: { results, hasMore: end < entries.length, after: `${since}_${end}` } };
  },

  "/crm-objects/v1/change-log/tickets"(portal, query) {
    const [time, last] = [Number(query.get("timestamp")), Number(query.get("objectId") ?? Infinity)];
    const rows = [...portal.getReadableStore("tickets").storedRecords.values()]
      .flatMap(({ id, modified }) =>
        modified.map((timestamp) => ({ timestamp, changeType: "CHANGED", objectId: id })),
      )
      .filter(({ timestamp, objectId }) => timestamp > time || (timestamp === time && objectId > last));
    return { body: rows.sort((a, b) => a.timestamp - b.timestamp || a.objectId - b.objectId).slice(0, 1000) };
  },
};
