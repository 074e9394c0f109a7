/** The two streams of modified ids: realtime (low latency, best effort) and delayed (complete). */
import { setTimeout as sleep } from "node:timers/promises";
import { isHttpError } from "#lib/connectors/http.ts";
import { FieldtrailError, isExpectedError } from "#lib/errors.ts";
import { DEFAULT_DELAY_MS } from "./config.ts";
import { ENGAGEMENT_SUBTYPES, isMissingSubtypeError } from "./engagements.ts";
import { listModifiedEngagements, openRecentFeed } from "./legacy-feeds.ts";
import { listRecords } from "./listing.ts";
import type { ObjectSync } from "./object-sync.ts";
import type { Page } from "./pages.ts";
import { RETRY_DELAYS_MS } from "./retry-delays.ts";
import { type Hit, type HitPage, searchWindow, type TimeWindow } from "./search.ts";

const MAX_OUT_OF_ORDER_ATTEMPTS = 4;

export class OutOfOrderError extends FieldtrailError {
  constructor(since: number) {
    super(
      "source",
      `HubSpot's search keeps listing the changes after ${new Date(since).toISOString()} out of order, so some may be missing. The cursor did not advance, and the next sync retries them. If this persists, choose a longer delay.`,
    );
  }
}

/** How long search replaces a legacy feed that failed. */
const FEED_RETRY_DELAY_MS = 3_600_000;

/**
 * The legacy feeds are an optimization, so none of their failures stops a sync. If the cause affects the whole
 * account, such as a revoked token, the search that replaces the feed reports it.
 */
function suspendFeed(
  { api, state, now }: ObjectSync,
  feed: "recent" | "modifiedAfter",
  error: unknown,
): void {
  if (api.signal.aborted || !isExpectedError(error)) throw error;
  state.feedRetryAt[feed] = now + FEED_RETRY_DELAY_MS;
}

/** The statuses of a retired API. A missing scope looks the same, but then the fallback fails too. */
const isRetiredEndpointError = (error: unknown): boolean => isHttpError(error, 400, 403, 404, 405, 410);

async function* searchObject(
  sync: ObjectSync,
  window: TimeWindow,
  onOutOfOrder: () => void,
): AsyncGenerator<HitPage> {
  const { api, object } = sync;
  try {
    yield* searchWindow({ api, type: object.type, onOutOfOrder }, window);
  } catch (error) {
    if (object.type !== "engagements" || !isRetiredEndpointError(error)) throw error;
    for (const type of ENGAGEMENT_SUBTYPES) {
      try {
        for await (const { items } of searchWindow({ api, type, onOutOfOrder }, window)) yield { items };
      } catch (subtypeError) {
        if (!isMissingSubtypeError(type, subtypeError)) throw subtypeError;
      }
    }
    yield { items: [], through: window.until };
  }
}

export async function* readRealtimeStream(sync: ObjectSync): AsyncGenerator<Page<Hit>> {
  const { api, object, state, context, now } = sync;
  const since = sync.getCursors().realtime;
  let hasWarned = false;
  const onOutOfOrder = (): void => {
    if (!hasWarned)
      context.addWarning(
        "HubSpot listed recent changes out of order. The delayed stream will read those skipped.",
      );
    hasWarned = true;
  };
  let newest = since;
  const filterUnreadHits = (hits: readonly Hit[]): Hit[] => {
    for (const { modifiedAt } of hits) newest = Math.max(newest, modifiedAt);
    return hits.filter((hit) => !state.committedHits.has(hit));
  };

  // After a long pause, paginating far back would spend requests on ids that the delayed stream also lists.
  const maxFeedLookbackMs = Math.max(context.config.delayMs, DEFAULT_DELAY_MS);
  let remainingWindow: TimeWindow | undefined = {
    since: Math.max(since, now - maxFeedLookbackMs),
    until: now,
  };
  const feed =
    now < state.feedRetryAt.recent
      ? undefined
      : openRecentFeed(api, object.type, remainingWindow, onOutOfOrder);
  try {
    for (let page = await feed?.next(); page; page = await feed?.next()) {
      if (page.done) {
        remainingWindow = page.value;
        break;
      }
      yield { items: filterUnreadHits(page.value) };
    }
  } catch (error) {
    suspendFeed(sync, "recent", error);
  }

  if (remainingWindow) {
    // Changes older than `delayMs` are left to the delayed stream.
    const window = {
      ...remainingWindow,
      since: Math.max(remainingWindow.since, now - context.config.delayMs),
    };
    for await (const { items, through = window.until } of searchObject(sync, window, onOutOfOrder))
      yield {
        items: filterUnreadHits(items),
        checkpoint: through < window.until ? { realtime: through } : undefined,
      };
  }
  // The cursor stops at the newest change, not at `now`, because the index may lag. It also stays below
  // `now`, because another change can occur in the same millisecond.
  const realtime = Math.max(since, Math.min(newest, now - 1));
  const shouldCheckpoint = realtime > since || context.mode !== "poll";
  if (shouldCheckpoint) yield { items: [], checkpoint: { realtime, caughtUpAt: now } };
  else if (newest === since) state.caughtUpAt = now;
}

export async function* readDelayedStream(sync: ObjectSync): AsyncGenerator<Page<Hit>> {
  const { api, state, context, now } = sync;
  const window = { since: sync.getCursors().delayed, until: now - context.config.delayMs };
  const outOfOrderSignal = new Error("out of order");
  const onOutOfOrder = (): never => {
    throw outOfOrderSignal;
  };
  for (let attempt = 1; window.since < window.until; attempt++) {
    try {
      for await (const { items, through } of listModifiedRecords(sync, { ...window }, onOutOfOrder)) {
        if (through !== undefined) [window.since, attempt] = [through, 1];
        const checkpoint = through === undefined ? undefined : { delayed: through };
        yield { items: items.filter((hit) => !state.committedHits.has(hit)), checkpoint };
      }
    } catch (error) {
      if (error !== outOfOrderSignal) throw error;
      if (attempt >= MAX_OUT_OF_ORDER_ATTEMPTS) throw new OutOfOrderError(window.since);
      await sleep(RETRY_DELAYS_MS.outOfOrder * 2 ** (attempt - 1), undefined, { signal: api.signal });
    }
  }
}

async function* listModifiedRecords(
  sync: ObjectSync,
  window: TimeWindow,
  onOutOfOrder: () => void,
): AsyncGenerator<HitPage> {
  const { api, object, state, now } = sync;
  if (object.type === "engagements" && now >= state.feedRetryAt.modifiedAfter) {
    try {
      for await (const items of listModifiedEngagements(api, window)) yield { items };
    } catch (error) {
      suspendFeed(sync, "modifiedAfter", error);
    }
    if (now >= state.feedRetryAt.modifiedAfter) {
      // Without the scope this feed returns an empty result instead of 403, so a list request verifies the
      // scope.
      await listRecords(api, object.type, undefined, { limit: 1 }).next();
      yield { items: [], through: window.until };
      return;
    }
  }
  yield* searchObject(sync, window, onOutOfOrder);
}
