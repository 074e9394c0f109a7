import { requireAdmin, type Viewer } from "#lib/auth/viewer.ts";
import { demoManifest } from "#lib/connectors/demo/index.ts";
import { FieldtrailError } from "#lib/errors.ts";
import type { RunHandle } from "#lib/jobs/run-queue.ts";
import { updateModel } from "#lib/model/model.ts";
import { suggestLink } from "#lib/queries/links/suggest-link.ts";
import { openQueryContext } from "#lib/queries/query-context.ts";
import { DAY_MS } from "#lib/time.ts";
import { saveView } from "#lib/views/manage-views.ts";
import { runWithBatchWriter } from "./batch-writer.ts";
import { addDemoReviews } from "./demo-reviews.ts";
import { getLinkKey, type LinkSide, linkDocuments } from "./links.ts";
import { getSourceCollections, sourceDocuments } from "./registry.ts";
import type { SourceServices } from "./services.ts";
import { addSource } from "./sources.ts";
import { syncCollection } from "./sync.ts";

export const DEMO_SOURCE_NAME = "demo";

const DEMO_VIEW = {
  name: "Promotions",
  isShared: true,
  page: "/events",
  query: "event=promotion",
  exportName: "events",
};

/** Returns the times of the simulated past syncs, which give the demo observed changes and late entries. */
export function getPastSyncTimes(loadedAt: number): number[] {
  const morning = Math.floor(loadedAt / DAY_MS) * DAY_MS + DAY_MS / 4;
  return [150, 84, 55, 27, 8].map((daysAgo) => morning - daysAgo * DAY_MS);
}

/** Loads the generated company, or completes an interrupted load. Idempotent. */
export function startDemo(services: SourceServices, viewer: Viewer): RunHandle {
  requireAdmin(viewer);
  return services.runs.start(
    { kind: "sync", source: DEMO_SOURCE_NAME, actor: viewer.name, key: DEMO_SOURCE_NAME },
    async (run) => {
      const config = { loadedAt: services.now() };
      const collections = demoManifest.getCollections(config);
      const draft = { name: DEMO_SOURCE_NAME, kind: DEMO_SOURCE_NAME, config, collections };
      const source =
        services.metadata.get(sourceDocuments, DEMO_SOURCE_NAME) ??
        (await addSource(services, viewer, draft));
      if (source.kind !== DEMO_SOURCE_NAME) {
        throw new FieldtrailError(
          "input",
          `A source of your own is called "${DEMO_SOURCE_NAME}", so the demo cannot be loaded.`,
        );
      }
      const { loadedAt } = demoManifest.configSchema.parse(source.config);
      const records = getSourceCollections(source);
      for (const record of records) {
        const collection = services.getCollection(record.id);
        const latest = (await collection.getState()).snapshots.at(-1)?.at ?? -Infinity;
        await runWithBatchWriter(services, run, record, async (writeBatch) => {
          const runSync = () =>
            syncCollection(services, run, record, { mode: "sync", accept: false }, writeBatch);
          // One past sync of the accounts is enough to date their discrepancies.
          const syncTimes = getPastSyncTimes(loadedAt).slice(0, record.part ? 1 : undefined);
          for (const at of syncTimes.filter((time) => time > latest))
            await collection.withClock(at, async () => {
              await runSync();
              if (at !== syncTimes.at(-2)) return;
              await updateModel(collection, run);
              await addDemoReviews(services, record.name, at);
            });
          if (latest < loadedAt) {
            await runSync();
            if (!record.part) await saveView(services, viewer, { ...DEMO_VIEW, collection: record.name });
          } else if (!record.part)
            run.addNotice({ code: "demo", message: "The demo is loaded already. Sync it for new changes." });
        });
      }
      const [employees, accounts] = await Array.fromAsync(records, ({ name }) =>
        openQueryContext(services, viewer, name),
      );
      if (!employees || !accounts) return;
      const { own, other } = await suggestLink(employees, accounts);
      await services.metadata.update(
        linkDocuments,
        getLinkKey(own.collectionId, other.collectionId),
        (link): [LinkSide, LinkSide] => link ?? [own, other],
      );
    },
  );
}
