/** The recently-modified feeds of HubSpot's legacy APIs. They do not depend on the search index. */
import { z } from "zod";
import type { HubspotApi, RequestParameters } from "./api.ts";
import { idSchema, parseTimestamp } from "./records.ts";
import type { Hit, TimeWindow } from "./search.ts";

/** The feeds reject offsets above 10,000. */
const MAX_IDS = 9900;

type Query = RequestParameters["query"];

interface FeedPage {
  hits: Hit[];
  /** The query parameters of the next page. */
  next?: Query;
}

const timestampSchema = z.union([z.string(), z.number()]).transform(parseTimestamp).pipe(z.number());
const modifiedAtSchema = z
  .object({ value: timestampSchema.optional(), timestamp: timestampSchema.optional() })
  .transform(({ value, timestamp }) => value ?? timestamp)
  .pipe(z.number());
const propertiesSchema = z.object({ hs_lastmodifieddate: modifiedAtSchema });

const engagementSchema = z
  .object({ engagement: z.object({ id: idSchema, lastUpdated: timestampSchema }) })
  .transform(({ engagement: { id, lastUpdated } }) => ({ id, modifiedAt: lastUpdated }));

function createOffsetPageSchema(row: z.ZodType<Hit>): z.ZodType<FeedPage> {
  return z
    .object({ results: z.array(row), hasMore: z.boolean(), offset: idSchema.optional() })
    .transform(({ results, hasMore, offset }) => ({ hits: results, next: hasMore ? { offset } : undefined }));
}

const NEWEST_FIRST_FEEDS: Readonly<Record<string, { path: string; page: z.ZodType<FeedPage> }>> = {
  companies: {
    path: "/companies/v2/companies/recent/modified",
    page: createOffsetPageSchema(
      z
        .object({ companyId: idSchema, properties: propertiesSchema })
        .transform((row) => ({ id: row.companyId, modifiedAt: row.properties.hs_lastmodifieddate })),
    ),
  },
  deals: {
    path: "/deals/v1/deal/recent/modified",
    page: createOffsetPageSchema(
      z
        .object({ dealId: idSchema, properties: propertiesSchema })
        .transform((row) => ({ id: row.dealId, modifiedAt: row.properties.hs_lastmodifieddate })),
    ),
  },
  engagements: {
    path: "/engagements/v1/engagements/recent/modified",
    page: createOffsetPageSchema(engagementSchema),
  },
  contacts: {
    path: "/contacts/v1/lists/recently_updated/contacts/recent",
    page: z
      .object({
        contacts: z.array(
          z.object({ vid: idSchema, properties: z.object({ lastmodifieddate: modifiedAtSchema }) }),
        ),
        "has-more": z.boolean(),
        "time-offset": idSchema.nullish(),
        "vid-offset": idSchema.nullish(),
      })
      .transform((page) => ({
        hits: page.contacts.map((row) => ({ id: row.vid, modifiedAt: row.properties.lastmodifieddate })),
        next: page["has-more"]
          ? { timeOffset: page["time-offset"] ?? undefined, vidOffset: page["vid-offset"] ?? undefined }
          : undefined,
      })),
  },
};

const changeLogSchema = z.array(
  z.object({ timestamp: timestampSchema, changeType: z.string(), objectId: idSchema }),
);
type ChangeLog = z.infer<typeof changeLogSchema>;
const modifiedAfterSchema = z.object({
  results: z.array(engagementSchema),
  hasMore: z.boolean(),
  after: idSchema.nullish(),
});

/**
 * Yields the pages of a window. If the feed ends before the window is covered, returns the remaining window.
 */
export type Feed = AsyncGenerator<Hit[], TimeWindow | undefined>;

export function openRecentFeed(
  api: HubspotApi,
  type: string,
  window: TimeWindow,
  onOutOfOrder: () => void,
): Feed | undefined {
  if (type === "tickets") return readTicketChangeLog(api, window);
  const feed = NEWEST_FIRST_FEEDS[type];
  return (
    feed &&
    readNewestFirstFeed(
      (query) => api.requestPath(feed.path, feed.page, { query, failFast: true }),
      window,
      onOutOfOrder,
    )
  );
}

async function* readNewestFirstFeed(
  fetchPage: (query: Query) => Promise<FeedPage>,
  { since, until }: TimeWindow,
  onOutOfOrder: () => void,
): Feed {
  // Probe with one row first: rows contain every property, and most polls find no change.
  const [latest] = (await fetchPage({ count: 1 })).hits;
  if (!latest || latest.modifiedAt <= since) return undefined;

  let oldest = until;
  let next: Query = {};
  for (let count = 0; next && count < MAX_IDS;) {
    const page: FeedPage = await fetchPage({ count: Math.min(100, MAX_IDS - count), ...next });
    const end = page.hits.findIndex(({ modifiedAt }) => modifiedAt <= since);
    yield (end < 0 ? page.hits : page.hits.slice(0, end)).filter(({ modifiedAt }) => {
      if (modifiedAt > oldest && modifiedAt <= until) onOutOfOrder();
      oldest = Math.min(oldest, modifiedAt);
      return modifiedAt === oldest;
    });
    if (end >= 0) return undefined;
    count += page.hits.length;
    next = page.hits.length > 0 ? page.next : undefined;
  }
  return next && { since, until: oldest };
}

/** The change log is sorted oldest first, with one row per change. */
async function* readTicketChangeLog(api: HubspotApi, { since, until }: TimeWindow): Feed {
  let query: ChangeLog[number] | { timestamp: number } = { timestamp: since };
  for (let count = 0; count < MAX_IDS;) {
    const path = "/crm-objects/v1/change-log/tickets";
    const rows: ChangeLog = await api.requestPath(path, changeLogSchema, { query, failFast: true });
    yield rows
      .filter(({ timestamp }) => timestamp > since && timestamp <= until)
      .map(({ objectId, timestamp }) => ({ id: objectId, modifiedAt: timestamp }));
    const last = rows.at(-1);
    if (!last || last.timestamp > until || JSON.stringify(last) === JSON.stringify(query)) return undefined;
    query = last;
    count += rows.length;
  }
  return { since: Math.max(since, query.timestamp - 1), until };
}

/** Yields every engagement modified in the window, unordered and without a result limit. */
export async function* listModifiedEngagements(
  api: HubspotApi,
  { since, until }: TimeWindow,
): AsyncGenerator<Hit[]> {
  for (let after: string | null | undefined = String(since); after;) {
    const page: z.infer<typeof modifiedAfterSchema> = await api.requestPath(
      "/engagements/v1/engagements/modified/after",
      modifiedAfterSchema,
      { query: { after, limit: 250 }, failFast: true },
    );
    yield page.results.filter(({ modifiedAt }) => modifiedAt > since && modifiedAt <= until);
    after = page.hasMore ? page.after : undefined;
  }
}
