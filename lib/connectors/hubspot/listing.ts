import { isHttpError } from "#lib/connectors/http.ts";
import type { HubspotApi, RequestParameters } from "./api.ts";
import { ENGAGEMENT_SUBTYPES, isMissingSubtypeError, requiresSubtypes } from "./engagements.ts";
import { type HubspotRecord, recordPageSchema } from "./records.ts";

type Query = NonNullable<RequestParameters["query"]>;

export interface ListPage {
  records: HubspotRecord[];
  /** The cursor of the next page, if any. */
  after?: string;
}

/** Lists all records of `type` with few properties, because the URL length limit does not allow all of them. */
export async function* listRecords(
  api: HubspotApi,
  type: string,
  startCursor: string | undefined,
  query: Query = {},
): AsyncGenerator<ListPage> {
  const [, subtype = "", subtypeCursor] = /^(\w+):(.*)$/.exec(startCursor ?? "") ?? [];
  if (type === "engagements" && ENGAGEMENT_SUBTYPES.includes(subtype))
    return yield* listSubtypes(api, subtype, subtypeCursor || undefined, query);
  try {
    yield* listPages(api, type, startCursor, query);
  } catch (error) {
    if (!requiresSubtypes(type, error)) throw error;
    yield* listSubtypes(api, ENGAGEMENT_SUBTYPES[0] as string, undefined, query);
  }
}

async function* listPages(
  api: HubspotApi,
  type: string,
  startCursor: string | undefined,
  query: Query,
): AsyncGenerator<ListPage> {
  let after = startCursor;
  do {
    const page = await api.requestCrm("objects", type, recordPageSchema, {
      query: { limit: 100, properties: "hs_object_id", ...query, after },
    });
    after = page.paging?.next?.after;
    yield { records: page.results, after };
  } while (after);
}

/** Lists the engagement subtypes from `firstSubtype` on, with cursors of the form `SUBTYPE:CURSOR`. */
async function* listSubtypes(
  api: HubspotApi,
  firstSubtype: string,
  startCursor: string | undefined,
  query: Query,
): AsyncGenerator<ListPage> {
  const subtypes = ENGAGEMENT_SUBTYPES.slice(ENGAGEMENT_SUBTYPES.indexOf(firstSubtype));
  for (const [index, subtype] of subtypes.entries()) {
    const cursor = index === 0 ? startCursor : undefined;
    const nextSubtype = subtypes[index + 1];
    try {
      for await (const { records, after } of listPages(api, subtype, cursor, query))
        yield { records, after: after ? `${subtype}:${after}` : nextSubtype && `${nextSubtype}:` };
    } catch (error) {
      const lacksArchiveListing = query.archived && isHttpError(error, 400);
      if (cursor || !(lacksArchiveListing || isMissingSubtypeError(subtype, error))) throw error;
    }
  }
}
