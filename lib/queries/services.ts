import type { LRUCache } from "lru-cache";
import type { LimitFunction } from "p-limit";
import type { AuditServices } from "#lib/audit/services.ts";

export interface ErasureState {
  /** The number of erasures started, by which a read detects a concurrent erasure. */
  startCount: number;
  /** Held while a job runs. */
  lock: LimitFunction;
}

export interface QueryServices extends AuditServices {
  /** The resolved row scopes, keyed by collection, commit and scope. */
  readonly scopeMasks: LRUCache<string, string, () => Promise<string>>;
  /** The counts of data quality findings, keyed by a hash of everything that they depend on. */
  readonly findingCounts: LRUCache<string, { open: number; dismissed: number }>;
  /** By collection id. */
  readonly erasures: Map<number, ErasureState>;
}
