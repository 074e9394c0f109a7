/** Frees the disk space that a crash or a restore left allocated. No query result depends on it. */
import { existsSync } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { defineQuery, noParams } from "#lib/clickhouse/query.ts";
import { toLogFields } from "#lib/log.ts";
import { resumeMerges } from "#lib/model/part-merges.ts";
import { listCollections } from "./registry.ts";
import { finishRemoval, listUnfinishedRemovals } from "./removal.ts";
import type { SourceServices } from "./services.ts";

const storedCollections = defineQuery("store/stored-collections", {
  params: noParams,
  row: z.object({ collection: z.int(), committed: z.boolean() }),
});

/** Call before any run starts. Returns whether the recovery succeeded. */
export async function recoverAfterCrash(services: SourceServices): Promise<boolean> {
  try {
    // Committed history without a source is kept unless its removal was requested: the source list may be
    // what was lost.
    const stored = await services.db.background.select(storedCollections, {});
    const uncommitted = stored.filter(({ committed }) => !committed).map(({ collection }) => collection);
    for (const id of new Set([...listUnfinishedRemovals(services), ...uncommitted]))
      await finishRemoval(services, id);
    for (const { id } of listCollections(services)) {
      await services.getCollection(id).generations.dropStaleGenerations();
      await services.getCollection(id).deleteAbandonedWrites();
    }
    await resumeMerges(services.db.background);
    return true;
  } catch (error) {
    services.log.error(toLogFields(error), "Crash recovery failed");
    return false;
  }
}

/**
 * Runs crash recovery unless the previous process shut down cleanly. Returns a function that marks a clean
 * shutdown.
 */
export async function recoverUnlessCleanShutdown(services: SourceServices): Promise<() => Promise<void>> {
  const file = join(services.settings.dataDirectory, "tidy");
  const wasClean = existsSync(file);
  await rm(file, { force: true });
  let isClean = wasClean || (await recoverAfterCrash(services));
  services.runs.onFinished(({ status }) => {
    isClean &&= status === "done" || status === "held";
  });
  return async () => {
    // A generation that was being read is dropped a minute later, which may be after this process exits.
    const hasStaleGeneration = listCollections(services).some(
      ({ id }) => services.getCollection(id).generations.hasStaleGeneration,
    );
    if (isClean && !hasStaleGeneration) await writeFile(file, "", { mode: 0o600 }).catch(() => undefined);
  };
}
