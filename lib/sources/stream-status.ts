/** The lag and state of each polled collection, for the settings page and for metrics. */
import { requireAdmin, type Viewer } from "#lib/auth/viewer.ts";
import type { Noun, StreamPositions } from "#lib/connectors/connector.ts";
import { findManifest, getManifest } from "#lib/connectors/registry.ts";
import { getSourceCollections, listSources, type Source } from "./registry.ts";
import type { SourceServices, SyncFailure } from "./services.ts";

export interface FeedLag extends Pick<StreamPositions, "delayMs" | "backfill" | "sweptAt"> {
  source: string;
  collection: string;
  noun: Noun;
  /** Both lags are undefined before the first sync. */
  realtimeLagMs?: number;
  /** Includes `delayMs`. */
  delayedLagMs?: number;
  failure?: SyncFailure;
  /** Describes the retry that the collection's sync or poll is in. */
  retry?: string;
}

/** Lists the polled collections of all sources, or of the source `name`. It runs no query. */
export async function listFeedLags(
  services: SourceServices,
  viewer: Viewer,
  name?: string,
): Promise<FeedLag[]> {
  requireAdmin(viewer);
  const sources = listSources(services).filter(
    (source) => findManifest(source.kind)?.getPollIntervalMs && source.name === (name ?? source.name),
  );
  return (await Promise.all(sources.map((source) => listSourceLags(services, source)))).flat();
}

async function listSourceLags(services: SourceServices, source: Source): Promise<FeedLag[]> {
  const manifest = getManifest(source.kind);
  const config = manifest.configSchema.parse(source.config);
  const selectedParts = manifest.getCollections(config).map(({ part }) => part);
  const connector = await services.connectors.getConnector(source.kind);
  const state = await services.connectors.getSourceState(source);
  const getLagMs = (time?: number) => (time === undefined ? undefined : Math.max(0, services.now() - time));
  const lags: FeedLag[] = [];
  for (const { id, name, part, noun } of getSourceCollections(source)) {
    if (!selectedParts.includes(part) || !connector.getStreamPositions) continue;
    const { cursors } = await services.getCollection(id).getState();
    const { realtimeAt, delayedAt, ...rest } = connector.getStreamPositions({ config, part, state }, cursors);
    lags.push({
      ...rest,
      source: source.name,
      collection: name,
      noun,
      realtimeLagMs: getLagMs(realtimeAt),
      delayedLagMs: getLagMs(delayedAt),
      failure: services.syncFailures.get(id),
      retry: services.syncRetries.get(id),
    });
  }
  return lags;
}
