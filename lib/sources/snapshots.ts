import type { Viewer } from "#lib/auth/viewer.ts";
import { buildAcceptedBatch, discardHeldSnapshot } from "#lib/ingest/held.ts";
import type { RunHandle } from "#lib/jobs/run-queue.ts";
import type { StorageServices } from "#lib/storage/services.ts";
import { formatIsoTime } from "#lib/time.ts";
import { openManagedCollection, startCollectionEdit } from "./managed-collection.ts";
import type { SourceServices } from "./services.ts";

/** Accepts or discards the snapshot that is held at `at`. */
export function startReview(
  services: SourceServices,
  viewer: Viewer,
  name: string,
  at: number,
  decision: "accept" | "discard",
): RunHandle {
  const request = {
    kind: "review",
    collection: name,
    key: `review/${at}`,
    detail: `${decision} the snapshot of ${formatIsoTime(at)}`,
  } as const;
  return startCollectionEdit(services, viewer, request, async (collection, run, writeBatch) => {
    if (decision === "discard") await discardHeldSnapshot(collection, run, at);
    else await writeBatch(await buildAcceptedBatch(collection, at));
  });
}

/** Returns a collection's snapshots, held snapshots and dated-row imports, each sorted by time. */
export async function listSnapshots(
  services: Pick<StorageServices, "getCollection" | "metadata">,
  viewer: Viewer,
  name: string,
) {
  const { snapshots, held, datedFiles } = await openManagedCollection(services, viewer, name).getState();
  return { snapshots, held: held.toSorted((a, b) => a.at - b.at), datedFiles };
}
