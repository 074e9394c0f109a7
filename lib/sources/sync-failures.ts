/** Tracks the collections whose latest sync failed. Polls skip them with exponential backoff. */
import { isExpectedError } from "#lib/errors.ts";
import { listCollections } from "./registry.ts";
import type { SourceServices } from "./services.ts";

const INITIAL_BACKOFF_MS = 15_000;
const MAX_BACKOFF_MS = 3_600_000;

export function isInBackoff(
  services: Pick<SourceServices, "now" | "syncFailures">,
  collection: number,
): boolean {
  return services.now() < (services.syncFailures.get(collection)?.retryAt ?? 0);
}

/** A poll that skips a collection in backoff succeeds, although its source has not recovered. */
export function hasFailingCollection(
  services: Pick<SourceServices, "metadata" | "syncFailures">,
  source: string,
): boolean {
  return listCollections(services).some(
    (record) => record.source === source && services.syncFailures.has(record.id),
  );
}

export async function trackSyncFailure(
  services: Pick<SourceServices, "now" | "syncFailures">,
  collection: number,
  sync: Promise<void>,
): Promise<void> {
  try {
    await sync;
    services.syncFailures.delete(collection);
  } catch (error) {
    if (isExpectedError(error, "cancelled")) throw error;
    const count = (services.syncFailures.get(collection)?.count ?? 0) + 1;
    services.syncFailures.set(collection, {
      message: isExpectedError(error)
        ? error.message
        : "An unexpected error stopped the sync. See the log for details.",
      count,
      retryAt: services.now() + Math.min(MAX_BACKOFF_MS, INITIAL_BACKOFF_MS * 2 ** (count - 1)),
    });
    throw error;
  }
}
