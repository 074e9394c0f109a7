import type { LimitFunction } from "p-limit";
import type { SourceServices } from "#lib/sources/services.ts";

export interface BackupServices extends SourceServices {
  /** Serializes backups and restores. */
  readonly backupLock: LimitFunction;
}
