import { chmod, mkdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import type { ApiServices } from "#lib/api/services.ts";
import { auditRunStart, auditSettingChange } from "#lib/audit/runs.ts";
import { AuditWriter } from "#lib/audit/writer.ts";
import type { AuthServices } from "#lib/auth/services.ts";
import type { BackupServices } from "#lib/backup/services.ts";
import { type Database, openDatabase } from "#lib/clickhouse/database.ts";
import { migrate } from "#lib/clickhouse/migrate.ts";
import { ConnectorPool } from "#lib/connectors/registry.ts";
import { resumeErasureJobs } from "#lib/erasure/jobs.ts";
import { RunQueue } from "#lib/jobs/run-queue.ts";
import { createLog, type Log, toLogFields } from "#lib/log.ts";
import { publishViews } from "#lib/model/bi-views.ts";
import { startFailureWebhook } from "#lib/notifications/failure-webhook.ts";
import type { Settings } from "#lib/settings.ts";
import { recoverUnlessCleanShutdown } from "#lib/sources/crash-recovery.ts";
import { rebuildOutdatedModels } from "#lib/sources/rebuild.ts";
import { listCollections } from "#lib/sources/registry.ts";
import { upgradeCatalogs } from "#lib/sources/upgrade-catalogs.ts";
import { Collection } from "#lib/storage/collection.ts";
import { MetadataStore } from "#lib/storage/metadata-store.ts";
import { SecretKeyStore } from "#lib/storage/secret-key.ts";

/**
 * Every service of an open installation. There is one per process. The CLI and Next.js bundles load each module
 * separately, so mutable state is stored here and never in a module variable.
 */
export interface AppContext extends ApiServices, AuthServices, BackupServices {
  close(): Promise<void>;
}

export interface OpenOptions {
  now?: () => number;
  log?: Log;
}

export async function openApp(settings: Settings, options: OpenOptions = {}): Promise<AppContext> {
  const { now = Date.now, log = createLog("error") } = options;
  const spoolDirectory = join(settings.dataDirectory, "spool");
  const cacheDirectory = join(settings.dataDirectory, "cache");
  await rm(spoolDirectory, { recursive: true, force: true });
  for (const directory of [spoolDirectory, cacheDirectory])
    await mkdir(directory, { recursive: true, mode: 0o700 });
  await chmod(settings.dataDirectory, 0o700);

  const db = await openDatabase(settings.database);
  const metadata = await migrateAndLoadMetadata(db, settings, log).catch(async (error: unknown) => {
    await db.close();
    throw error;
  });
  const auditLog = new AuditWriter(db.interactive, now, log);
  const runs = new RunQueue(db.interactive, now, log, (run) => auditRunStart(auditLog, run));
  runs.onFinished((run) => auditSettingChange(auditLog, run));
  const collections = new Map<number, Collection>();

  const app: AppContext = {
    settings,
    db,
    metadata,
    runs,
    log,
    auditLog,
    spoolDirectory,
    now,
    secretKey: new SecretKeyStore(settings),
    userLock: pLimit(1),
    backupLock: pLimit(1),
    firstAdminLink: {},
    dashboard: { url: settings.url },
    scopeMasks: new LRUCache({
      max: 500,
      ignoreFetchAbort: true,
      fetchMethod: (_key, _stale, { context }) => context(),
    }),
    findingCounts: new LRUCache({ max: 5000 }),
    erasures: new Map(),
    apiRequestCounts: new Map(),
    uploads: new Map(),
    syncFailures: new Map(),
    syncRetries: new Map(),
    connectors: new ConnectorPool(),
    getCollection: (id) =>
      collections.getOrInsertComputed(
        id,
        () =>
          new Collection({
            id,
            db: db.background,
            now,
            cacheFile: join(cacheDirectory, `${id}`),
            getSettings: () => listCollections(app).find((record) => record.id === id),
          }),
      ),
    clearCollectionCache: () => collections.clear(),
    async close() {
      await runs.close();
      await Promise.all([auditLog.flush(), flushWebhook(), markCleanShutdown()]);
      await db.close();
    },
  };
  const flushWebhook = startFailureWebhook(app);
  const markCleanShutdown = await recoverUnlessCleanShutdown(app);
  await upgradeCatalogs(app);
  // If this fails, the collection's next read or ingestion retries it.
  await resumeErasureJobs(app).catch((error: unknown) =>
    log.error(toLogFields(error), "An interrupted erasure could not be completed"),
  );
  // If this fails, the collection is reported as behind, and its next sync or the next start retries it.
  await rebuildOutdatedModels(app).catch((error: unknown) =>
    log.error(toLogFields(error), "History could not be rebuilt in the format of this release"),
  );
  return app;
}

async function migrateAndLoadMetadata(db: Database, settings: Settings, log: Log): Promise<MetadataStore> {
  const { rolledBackReload } = await migrate(db.interactive);
  if (rolledBackReload)
    log.error({}, "An interrupted restore was rolled back. There is no data until it is repeated");
  const metadata = await MetadataStore.load(db.interactive);
  // Only other programs read the views, and none can connect to the embedded engine.
  if (settings.database.url) {
    await publishViews(db.interactive, metadata).catch((error: Error) =>
      log.error({ reason: error.message }, "The views for BI tools could not be created"),
    );
  }
  return metadata;
}
