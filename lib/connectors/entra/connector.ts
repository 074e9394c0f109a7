import { z } from "zod";
import { isStored } from "#lib/catalog/catalog.ts";
import type { Connector, SyncContext } from "#lib/connectors/connector.ts";
import { ignoreStatuses } from "#lib/connectors/http.ts";
import { FieldtrailError } from "#lib/errors.ts";
import type { Column, TimedRow } from "#lib/ingest/batch.ts";
import { USER_COLUMNS } from "./columns.ts";
import type { EntraConfig } from "./config.ts";
import { GraphApi } from "./graph-api.ts";
import { buildInitialLink, type DeltaRound, pageSchema, readDeltaRound } from "./user-delta.ts";

type Context = SyncContext<EntraConfig>;

/** A delta link encodes its tenant and selected properties, so it is valid only for the same `query`. */
const cursorsSchema = z.object({ delta: z.object({ link: z.string(), query: z.string() }).optional() });

const ROWS_PER_CHUNK = 1000;

/** Marks the listed users that a full listing omits as removed. An implausibly short listing is rejected. */
async function addMissingUsers(context: Context, { changesById }: DeltaRound): Promise<void> {
  if (changesById.size === 0)
    throw new FieldtrailError(
      "source",
      "Microsoft Graph listed no users. Nothing was stored. Check the app's permissions.",
    );
  const missingIds: string[] = [];
  let listedCount = 0;
  for await (const { ids } of context.iterateListedIds()) {
    listedCount += ids.length;
    missingIds.push(...ids.filter((id) => !changesById.has(id)));
  }
  if (missingIds.length * 3 > listedCount && !context.accept) {
    throw new FieldtrailError(
      "source",
      `Microsoft Graph's full listing omits ${missingIds.length} of the ${listedCount} stored users. Nothing was stored. If they were deleted, run \`sync ${context.source} --accept\`.`,
    );
  }
  for (const id of missingIds) changesById.set(id, { isRemoved: true, values: [] });
}

async function* generateRows(
  context: Context,
  { changesById }: DeltaRound,
  columns: readonly Column[],
  isFullListing: boolean,
): AsyncGenerator<TimedRow[]> {
  const entries = [...changesById];
  for (let start = 0; start < entries.length; start += ROWS_PER_CHUNK) {
    const chunk = entries.slice(start, start + ROWS_PER_CHUNK);
    // Graph also reports the removal of users that it never listed.
    const listedIds = await context.filterListedIds(
      chunk.flatMap(([id, { isRemoved }]) => (isRemoved ? id : [])),
    );
    yield chunk.flatMap(([id, { isRemoved, values }]): TimedRow | [] => {
      if (isRemoved) return listedIds.has(id) ? { id, columns: [], values: [], deleted: true } : [];
      // A full listing omits unset properties. A round of changes may omit unchanged ones.
      return { id, columns, values: isFullListing ? values.map((value) => value ?? "") : values };
    });
  }
}

export const entraConnector: Connector<EntraConfig, EntraConfig> = {
  async testConnection(config, context) {
    await new GraphApi(config, context).getJson(buildInitialLink(["accountEnabled", "manager"]), pageSchema);
    return "The credentials work, and the app can read users.";
  },

  /** Commits a whole round with its delta link, so an interrupted sync stores nothing. */
  async *sync(context) {
    const { config, mode, reportProgress } = context;
    const { cursors, fields } = context.getStoredState();
    const excludedKeys = new Set(fields.filter((field) => !isStored(field)).map(({ key }) => key));
    const columns = USER_COLUMNS.filter(({ key }) => !excludedKeys.has(key));
    const properties = columns.map(({ key }) => key);
    const initialLink = buildInitialLink(properties);
    const query = `${config.tenantId} ${config.baseUrl}${initialLink}`;
    const api = new GraphApi(config, context);
    const readRound = (link: string): Promise<DeltaRound> => {
      const label = link === initialLink ? "Listing users" : "Reading changed users";
      reportProgress({ label });
      return readDeltaRound(api, link, properties, (done) => reportProgress({ label, done }));
    };

    const { delta } = cursorsSchema.parse(cursors);
    // Graph keeps the state behind a delta link for seven days.
    const changes =
      mode !== "full" && delta?.query === query
        ? await readRound(delta.link).catch(ignoreStatuses(400, 404, 410))
        : undefined;
    const round = changes ?? (await readRound(initialLink));
    if (!changes) await addMissingUsers(context, round);
    yield {
      type: "feed",
      columns: USER_COLUMNS,
      rows: generateRows(context, round, columns, !changes),
      cursors: { delta: { link: round.deltaLink, query } },
    };
  },
};
