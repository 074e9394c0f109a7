/** A retention rule erases a collection's leavers a number of years after they left. */
import { z } from "zod";
import { writeAuditEntry } from "#lib/audit/entries.ts";
import type { AuditServices } from "#lib/audit/services.ts";
import { scheduler, type Viewer } from "#lib/auth/viewer.ts";
import type { PeriodicTask } from "#lib/jobs/scheduler.ts";
import { listExpiredLeavers } from "#lib/queries/entities/list-expired-leavers.ts";
import { getManagedCollection, openQueryContext } from "#lib/queries/query-context.ts";
import { listCollections } from "#lib/sources/registry.ts";
import type { SourceServices } from "#lib/sources/services.ts";
import type { DocumentKind } from "#lib/storage/metadata-store.ts";
import type { StorageServices } from "#lib/storage/services.ts";
import { eraseEntities } from "./erase.ts";

const YEARS_MESSAGE = "The retention period must be a whole number of years from 1 to 100.";
export const retentionYearsSchema = z.coerce
  .number(YEARS_MESSAGE)
  .int(YEARS_MESSAGE)
  .min(1, YEARS_MESSAGE)
  .max(100, YEARS_MESSAGE);

/** Years, by collection id. A later source with the same name has other ids, so it does not inherit the rule. */
const retentionDocuments: DocumentKind<number> = { name: "retention", schema: z.int() };

export function getRetentionYears(
  services: Pick<StorageServices, "metadata">,
  viewer: Viewer,
  name: string,
): number | undefined {
  return services.metadata.get(retentionDocuments, `${getManagedCollection(services, viewer, name).id}`);
}

/** `years` of undefined turns the rule off. */
export async function setRetentionYears(
  services: AuditServices,
  viewer: Viewer,
  name: string,
  years: number | undefined,
): Promise<void> {
  const record = getManagedCollection(services, viewer, name);
  await services.metadata.update(retentionDocuments, `${record.id}`, () => years);
  const detail = years ? `set the retention period to ${years} years` : "turned the retention rule off";
  await writeAuditEntry(services, viewer, { action: "setting", target: record.name, detail });
}

/** Applies every rule at start-up and every hour. */
export function createRetentionTask(services: SourceServices): PeriodicTask {
  const listExpiredIds = async (name: string): Promise<string[]> => {
    const years = getRetentionYears(services, scheduler, name);
    if (!years) return [];
    const context = await openQueryContext(services, scheduler, name);
    // Stale history may lack a rehire.
    return context.isBehind ? [] : (await listExpiredLeavers(context, years)).map(({ id }) => id);
  };
  return {
    name: "retention",
    intervalMs: 3_600_000,
    async run() {
      for (const record of listCollections(services)) {
        if ((await listExpiredIds(record.name)).length === 0) continue;
        const request = {
          kind: "erase",
          source: record.source,
          actor: scheduler.name,
          detail: "leavers past the retention period",
        } as const;
        await services.runs.start(request, async (run) => {
          // The runs that were queued earlier may have changed who has left.
          const ids = await listExpiredIds(record.name);
          if (ids.length > 0) await eraseEntities(services, run, record, ids);
          run.addNotice({
            code: "retention",
            message: `Records erased: ${ids.length.toLocaleString("en")}.`,
          });
        }).finished;
      }
    },
  };
}
