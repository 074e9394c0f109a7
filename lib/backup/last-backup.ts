import { z } from "zod";
import { listSources } from "#lib/sources/registry.ts";
import type { DocumentKind } from "#lib/storage/metadata-store.ts";
import type { StorageServices } from "#lib/storage/services.ts";
import { DAY_MS } from "#lib/time.ts";

const backupDocuments: DocumentKind<number> = { name: "backup", schema: z.int() };

/** Returns 0 if there is no backup. */
export function getLastBackupTime(services: Pick<StorageServices, "metadata">): number {
  return services.metadata.get(backupDocuments, "last") ?? 0;
}

/** Whether a source other than the demo exists and there has been no backup for a week. */
export function isBackupOverdue(services: Pick<StorageServices, "metadata" | "now">): boolean {
  const hasRealData = listSources(services).some(({ kind }) => kind !== "demo");
  return hasRealData && services.now() - getLastBackupTime(services) > 7 * DAY_MS;
}

export function recordBackup(services: Pick<StorageServices, "metadata" | "now">): Promise<void> {
  return services.metadata.put(backupDocuments, "last", services.now());
}
