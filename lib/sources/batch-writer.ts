import { getIngestOptions } from "#lib/erasure/ingest-options.ts";
import type { IngestBatch } from "#lib/ingest/batch.ts";
import { ingestBatch } from "#lib/ingest/ingest-batch.ts";
import { buildRenameNotice, findRenames } from "#lib/ingest/renames.ts";
import type { IngestResult } from "#lib/ingest/result.ts";
import type { ActiveRun } from "#lib/jobs/active-run.ts";
import { updateModel } from "#lib/model/model.ts";
import type { QueryServices } from "#lib/queries/services.ts";
import type { Job } from "#lib/storage/collection.ts";
import { listReviewNotices } from "./import-review.ts";
import type { CollectionRecord } from "./registry.ts";
import { getRetainedPolicies } from "./retained-policies.ts";

export type BatchWriter = (batch: IngestBatch) => Promise<IngestResult>;

/**
 * The minimum interval between model updates during a feed. Updates also use at most a fifth of the elapsed
 * time.
 */
const MODEL_UPDATE_INTERVAL_MS = 2000;

/** Passes a batch writer for the collection to `work`, then updates the model, even if `work` throws. */
export async function runWithBatchWriter(
  services: QueryServices,
  run: ActiveRun,
  record: Pick<CollectionRecord, "id" | "name">,
  work: (writeBatch: BatchWriter) => Promise<void>,
): Promise<void> {
  const collection = services.getCollection(record.id);
  const retainedPolicies = getRetainedPolicies(services, record.name);
  let nextUpdateTime = 0;
  let hasImportedFile = false;
  const snapshotTimes: number[] = [];
  try {
    await work(async (batch) => {
      const result = await ingestBatch(collection, run, batch, {
        ...(await getIngestOptions(services, record)),
        retainedPolicies,
      });
      run.recordResult(result);
      hasImportedFile ||=
        batch.type !== "feed" && batch.matchesIdVariants === true && result.status === "committed";
      if (batch.type === "snapshot" && batch.at !== "now" && result.status === "committed")
        snapshotTimes.push(batch.at);
      const started = performance.now();
      if (batch.type === "feed" && result.status === "committed" && started >= nextUpdateTime) {
        await updateModel(collection, run);
        nextUpdateTime =
          performance.now() + Math.max(MODEL_UPDATE_INTERVAL_MS, 4 * (performance.now() - started));
      }
      return result;
    });
    const state = await collection.getState();
    for (const rename of await findRenames(collection.db, collection.getScope(state), state, snapshotTimes))
      run.addNotice(buildRenameNotice(record.name, rename));
  } finally {
    await run.attempt(
      () => updateModel(collection, run.run.kind === "import" ? ignoreCancellation(run) : run),
      "The data was stored, but the history update failed. ",
    );
    if (hasImportedFile && !run.signal.aborted) {
      await run.attempt(async () => {
        // In a collection's only snapshot, nobody has left who could have joined again.
        const { snapshots, datedFiles } = await collection.getState();
        const mayHaveDuplicates =
          run.run.counts.joined > 0 && (snapshots.length > 1 || datedFiles.length > 0);
        for (const notice of await listReviewNotices(services, record.name, mayHaveDuplicates))
          run.addNotice(notice);
      });
    }
  }
}

/** The files that a cancelled import has committed must still reach the history. Only a shutdown stops that. */
function ignoreCancellation(run: ActiveRun): Job {
  const controller = new AbortController();
  const abortOnShutdown = (): void => {
    if (run.signal.aborted && run.getFinalStatus() === "interrupted") controller.abort(run.signal.reason);
  };
  abortOnShutdown();
  run.signal.addEventListener("abort", abortOnShutdown);
  return {
    id: run.id,
    signal: controller.signal,
    reportProgress: (progress) => run.reportProgress(progress),
  };
}

/**
 * Writes each batch that the generator yields. The generator resumes with the result, or with the error
 * thrown at its `yield`.
 */
export async function writeAllBatches<Result>(
  batches: AsyncGenerator<IngestBatch, Result, IngestResult>,
  writeBatch: BatchWriter,
): Promise<Result> {
  let next = await batches.next();
  while (!next.done) {
    next = await writeBatch(next.value).then(
      (result) => batches.next(result),
      (error: unknown) => batches.throw(error),
    );
  }
  return next.value;
}
