import type { CommitLog, Job } from "#lib/storage/collection.ts";
import type { IngestBatch } from "./batch.ts";
import { ingestSnapshot } from "./ingest-snapshot.ts";
import { ingestTimedRows } from "./ingest-timed-rows.ts";
import type { IngestResult } from "./result.ts";
import type { IngestOptions } from "./session.ts";

/** Stores `batch` as one commit. Its changes become visible after the next model update. */
export function ingestBatch(
  commitLog: CommitLog,
  job: Job,
  batch: IngestBatch,
  options: IngestOptions = {},
): Promise<IngestResult> {
  return commitLog.write(job, (write) =>
    batch.type === "snapshot"
      ? ingestSnapshot(write, batch, options, commitLog.cacheFile)
      : ingestTimedRows(write, batch, options),
  );
}
