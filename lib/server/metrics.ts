/** Prometheus metrics. Labels contain source and collection names, but no entity data. */

import { statfs } from "node:fs/promises";
import { Counter, Gauge, Registry } from "prom-client";
import { z } from "zod";
import { scheduler } from "#lib/auth/viewer.ts";
import { getLastBackupTime } from "#lib/backup/last-backup.ts";
import { defineQuery, noParams } from "#lib/clickhouse/query.ts";
import type { Run } from "#lib/jobs/run.ts";
import { isModelStale } from "#lib/model/staleness.ts";
import { listCollections, listSources } from "#lib/sources/registry.ts";
import { listFeedLags } from "#lib/sources/stream-status.ts";
import { hasFailingCollection } from "#lib/sources/sync-failures.ts";
import type { Collection } from "#lib/storage/collection.ts";
import type { CollectionState } from "#lib/storage/state.ts";
import type { AppContext } from "./app-context.ts";

const latestSyncsQuery = defineQuery("store/latest-syncs", {
  params: noParams,
  row: z.object({ source: z.string(), succeeded_at: z.int(), failing: z.boolean() }),
});
type LatestSync = z.infer<typeof latestSyncsQuery.row>;

type Sample = [value: number | boolean, ...labelValues: string[]];

/** Returns a function that lists each source's latest sync or import. */
function trackLatestSyncs(app: AppContext): () => Promise<LatestSync[]> {
  // A poll without changes is not stored, so results since start-up are kept in memory.
  const recent = new Map<string, LatestSync>();
  let stored: LatestSync[] = [];
  app.runs.onFinished(({ source, kind, status, finishedAt = 0 }: Run) => {
    if (!["sync", "import"].includes(kind) || !["done", "held", "failed"].includes(status)) return;
    if (kind === "sync" && status === "done" && hasFailingCollection(app, source)) return;
    const succeeded_at = status === "done" ? finishedAt : (recent.get(source)?.succeeded_at ?? 0);
    recent.set(source, { source, succeeded_at, failing: status === "failed" });
  });
  return async () => {
    // An empty result is not cached, because a restore may still add runs.
    if (stored.length === 0) stored = await app.db.interactive.select(latestSyncsQuery, {});
    return listSources(app).map(({ name: source }) => {
      const [before, since] = [stored.find((row) => row.source === source), recent.get(source)];
      const succeeded_at = since?.succeeded_at || before?.succeeded_at || 0;
      return { source, succeeded_at, failing: (since ?? before)?.failing ?? false };
    });
  };
}

export function createMetricsRegistry(app: AppContext): Registry {
  const registry = new Registry();
  const registers = [registry];
  /** A gauge whose samples cannot be read is omitted, so that the other metrics still report an outage. */
  const addGauge = (
    name: string,
    help: string,
    labelNames: string[],
    listSamples: () => Promise<Sample[]>,
  ): Gauge =>
    new Gauge({
      name,
      help,
      labelNames,
      registers,
      async collect() {
        const samples = await listSamples().catch(() => []);
        this.reset();
        for (const [value, ...labelValues] of samples) this.labels(...labelValues).set(Number(value));
      },
    });
  const addSingleGauge = (
    name: string,
    help: string,
    getValue: () => Sample[0] | Promise<Sample[0]>,
  ): Gauge => addGauge(name, help, [], async () => [[await getValue()]]);
  /** Skips the database during an outage, when each statement would wait for its timeout. */
  const addDatabaseGauge: typeof addGauge = (name, help, labelNames, listSamples) =>
    addGauge(name, help, labelNames, async () => ((await app.db.isReachable()) ? listSamples() : []));
  const addCollectionGauge = (
    name: string,
    help: string,
    getValue: (state: CollectionState, collection: Collection) => Sample[0],
  ): Gauge =>
    addDatabaseGauge(name, help, ["collection"], () =>
      Promise.all(
        listCollections(app).map(async ({ id, name }): Promise<Sample> => {
          const collection = app.getCollection(id);
          return [getValue(await collection.getState(), collection), name];
        }),
      ),
    );

  const runCounter = new Counter({
    name: "fieldtrail_runs_total",
    help: "Runs that ended since start-up",
    labelNames: ["source", "kind", "status"],
    registers,
  });
  app.runs.onFinished(({ source, kind, status }) => runCounter.inc({ source, kind, status }));
  const listLatestSyncs = trackLatestSyncs(app);

  addSingleGauge("fieldtrail_database_up", "1 while the database responds", () => app.db.isReachable());
  addSingleGauge("fieldtrail_runs_active", "Queued and running runs", () => app.runs.listActive().length);
  addSingleGauge(
    "fieldtrail_last_backup_timestamp_seconds",
    "The time of the last backup, or 0",
    () => getLastBackupTime(app) / 1000,
  );
  addSingleGauge("process_resident_memory_bytes", "Memory in use, including the embedded engine", () =>
    process.memoryUsage.rss(),
  );
  addSingleGauge("fieldtrail_data_folder_free_bytes", "Free space on the data directory's disk", async () => {
    const { bavail, bsize } = await statfs(app.settings.dataDirectory);
    return bavail * bsize;
  });
  addDatabaseGauge(
    "fieldtrail_source_failing",
    "1 if the source's last sync or import failed",
    ["source"],
    async () => (await listLatestSyncs()).map(({ failing, source }) => [failing, source]),
  );
  addDatabaseGauge(
    "fieldtrail_source_last_success_timestamp_seconds",
    "The time of the source's last successful sync or import",
    ["source"],
    async () => (await listLatestSyncs()).map(({ succeeded_at, source }) => [succeeded_at / 1000, source]),
  );
  addCollectionGauge(
    "fieldtrail_collection_last_capture_timestamp_seconds",
    "The time at which the collection last stored new data",
    (state) => state.captured / 1000,
  );
  addCollectionGauge(
    "fieldtrail_collection_history_behind",
    "1 while stored data is missing from derived history",
    (state, collection) => isModelStale(collection, state),
  );
  addCollectionGauge(
    "fieldtrail_collection_held_snapshots",
    "Snapshots that are held for review",
    (state) => state.held.length,
  );
  addDatabaseGauge(
    "fieldtrail_stream_lag_seconds",
    "The lag of a realtime or delayed stream",
    ["collection", "stream"],
    async () =>
      (await listFeedLags(app, scheduler)).flatMap(({ collection, realtimeLagMs, delayedLagMs }) =>
        Object.entries({ realtime: realtimeLagMs, delayed: delayedLagMs }).flatMap(
          ([stream, lagMs]): Sample[] => (lagMs === undefined ? [] : [[lagMs / 1000, collection, stream]]),
        ),
      ),
  );
  return registry;
}
