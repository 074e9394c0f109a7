import type { Database } from "#lib/clickhouse/database.ts";
import type { Log } from "#lib/log.ts";
import type { Settings } from "#lib/settings.ts";
import type { Collection } from "./collection.ts";
import type { MetadataStore } from "./metadata-store.ts";
import type { SecretKeyStore } from "./secret-key.ts";

export interface StorageServices {
  readonly settings: Settings;
  readonly log: Log;
  readonly db: Database;
  readonly metadata: MetadataStore;
  readonly secretKey: SecretKeyStore;
  now(): number;
  getCollection(id: number): Collection;
  /** Discards the cached state of every collection, after a restore has replaced the tables. */
  clearCollectionCache(): void;
}
