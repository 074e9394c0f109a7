import { requireAdmin, type Viewer } from "#lib/auth/viewer.ts";
import { isPending } from "#lib/catalog/catalog.ts";
import { getCurrentFields } from "#lib/catalog/fields.ts";
import { findManifest } from "#lib/connectors/registry.ts";
import type { Run } from "#lib/jobs/run.ts";
import type { RunFilter } from "#lib/jobs/run-store.ts";
import { isModelStale } from "#lib/model/staleness.ts";
import type { StorageServices } from "#lib/storage/services.ts";
import { type CollectionRecord, getSourceCollections, listSources, type Source } from "./registry.ts";
import type { SourceServices } from "./services.ts";

export interface CollectionStatus extends CollectionRecord {
  fields: number;
  snapshots: number;
  latestSnapshotAt?: number;
  /** The time of the latest commit that stored data. */
  capturedAt?: number;
  pendingFields: number;
  held: number;
  isBehind: boolean;
}

/** A source's status for admins. It excludes settings and credentials. */
export interface SourceStatus {
  name: string;
  kind: string;
  title: string;
  canSync: boolean;
  collections: CollectionStatus[];
}

async function getSourceStatus(
  services: Pick<StorageServices, "getCollection">,
  source: Source,
): Promise<SourceStatus> {
  const { name, kind } = source;
  const manifest = findManifest(kind);
  const collections = getSourceCollections(source).map(async (record) => {
    const collection = services.getCollection(record.id);
    const state = await collection.getState();
    return {
      ...record,
      fields: getCurrentFields(state).length,
      snapshots: state.snapshots.length,
      latestSnapshotAt: state.snapshots.at(-1)?.at,
      capturedAt: state.captured || undefined,
      pendingFields: getCurrentFields(state).filter(isPending).length,
      held: state.held.length,
      isBehind: isModelStale(collection, state),
    };
  });
  return {
    name,
    kind,
    title: manifest?.title ?? "Imported files",
    canSync: manifest !== undefined,
    collections: await Promise.all(collections),
  };
}

export function listSourceStatuses(
  services: Pick<StorageServices, "getCollection" | "metadata">,
  viewer: Viewer,
): Promise<SourceStatus[]> {
  requireAdmin(viewer);
  return Promise.all(listSources(services).map((source) => getSourceStatus(services, source)));
}

/** Requires an admin, because counts and notices can reveal restricted fields. */
export function listRuns(
  services: Pick<SourceServices, "runs">,
  viewer: Viewer,
  filter: RunFilter,
): Promise<Run[]> {
  requireAdmin(viewer);
  return services.runs.list(filter);
}

export function cancelRun(services: Pick<SourceServices, "runs">, viewer: Viewer, id: number): void {
  requireAdmin(viewer);
  services.runs.cancel(id);
}
