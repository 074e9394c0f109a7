import type { ConnectorPool } from "#lib/connectors/registry.ts";
import type { RunQueue } from "#lib/jobs/run-queue.ts";
import type { QueryServices } from "#lib/queries/services.ts";

export interface Upload {
  name: string;
  path: string;
  owner: string;
  expiry: NodeJS.Timeout;
}

export interface SyncFailure {
  message: string;
  /** The number of consecutive failures. */
  count: number;
  /** Polls skip the collection until this time. A requested sync does not. */
  retryAt: number;
}

export interface SourceServices extends QueryServices {
  readonly runs: RunQueue;
  /** A private directory for uploads and downloads in progress, emptied at start-up. */
  readonly spoolDirectory: string;
  /** Uploaded files that are not yet imported, by token. */
  readonly uploads: Map<string, Upload>;
  /** The collections whose latest sync failed, by collection id. */
  readonly syncFailures: Map<number, SyncFailure>;
  /** Describes the retry that each collection's running sync is in, by collection id. */
  readonly syncRetries: Map<number, string>;
  readonly connectors: ConnectorPool;
}
