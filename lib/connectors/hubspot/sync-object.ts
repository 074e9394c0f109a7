/** Sequences the backfill, streams and sweeps of one run for one object. */

import { ValueClassifier } from "#lib/connectors/value-classifier.ts";
import type { IngestBatch } from "#lib/ingest/batch.ts";
import { DAY_MS } from "#lib/time.ts";
import type { CommitBuffer } from "./commit-buffer.ts";
import { dropStaleReads, startRecordsAtMerge } from "./merges.ts";
import type { ObjectSync } from "./object-sync.ts";
import { limitDuration, type Page } from "./pages.ts";
import { streamCommitBuffers } from "./pipeline.ts";
import { readObserved, readWithHistory } from "./read-chunk.ts";
import { OutOfOrderError, readDelayedStream, readRealtimeStream } from "./streams.ts";
import { SWEEPS, type Sweep, scanBackfill } from "./sweeps.ts";

type BatchStream = AsyncGenerator<IngestBatch, void, unknown>;

/** The time slice of each stream or sweep in a poll. It resumes in the next poll. */
const POLL_TIME_SLICE_MS = 10_000;

/** A poll reads the delayed stream once its backlog reaches this duration or `delayMs`, whichever is less. */
const DELAYED_POLL_INTERVAL_MS = 300_000;

export async function* syncObject(createSync: () => ObjectSync): BatchStream {
  let sync = createSync();
  const { mode } = sync.context;
  sync.context.reportProgress({ label: `Reading the properties of ${sync.object.noun.many}` });
  const isBackfilled = (): boolean => sync.getCursors().backfill.completed !== undefined;
  if (mode !== "poll" || !sync.state.hasDeclaredColumns) {
    const { columns } = await sync.getDefinitions();
    yield { type: "feed", rows: [], columns, cursors: sync.getCursors() };
    sync.state.hasDeclaredColumns = true;
  }

  // A sync reads the streams after the backfill, so that it ends up to date. A poll reads them first, to keep
  // latency low.
  if (mode !== "poll" && !isBackfilled()) {
    yield* commitPages(sync, "Reading all", scanBackfill(sync));
    sync = createSync();
  }
  yield* syncRealtimeStream(sync);
  const outOfOrderError = yield* syncDelayedStream(sync);
  if (!isBackfilled()) yield* commitPages(sync, "Reading all", scanBackfill(sync));
  for (const sweep of isBackfilled() ? SWEEPS : []) {
    const read = sweep.name === "observed" ? readObserved : readWithHistory;
    if (isSweepDue(sync, sweep))
      yield* commitPages(sync, sweep.label, sweep.listPages(sync), undefined, read);
  }
  if (outOfOrderError) throw outOfOrderError;
}

function syncRealtimeStream(sync: ObjectSync): BatchStream {
  return commitPages(sync, "Reading recent", readRealtimeStream(sync), ({ coveredHits }) => {
    // Another change can occur in the millisecond in which the run started.
    for (const hit of coveredHits) if (hit.modifiedAt < sync.now) sync.state.committedHits.add(hit);
  });
}

/** An `OutOfOrderError` is returned instead of thrown, so that the sweeps still run. */
async function* syncDelayedStream(
  sync: ObjectSync,
): AsyncGenerator<IngestBatch, OutOfOrderError | undefined, unknown> {
  const { mode, config } = sync.context;
  const backlogMs = sync.now - config.delayMs - sync.getCursors().delayed;
  if (mode === "poll" && backlogMs < Math.min(DELAYED_POLL_INTERVAL_MS, config.delayMs)) return undefined;
  try {
    yield* commitPages(sync, "Catching up on", readDelayedStream(sync), () =>
      sync.state.committedHits.evictThrough(sync.getCursors().delayed),
    );
  } catch (error) {
    if (error instanceof OutOfOrderError) return error;
    throw error;
  }
  return undefined;
}

function isSweepDue(sync: ObjectSync, { name, isFrequent }: Sweep): boolean {
  const { mode } = sync.context;
  if (mode === "full" || (mode === "sync" && isFrequent)) return true;
  const { completed = -Infinity, running } = sync.getCursors()[name];
  return (
    (mode === "poll" && running !== undefined) || sync.now - completed >= (isFrequent ? DAY_MS / 24 : DAY_MS)
  );
}

async function blockIdentifierProperties(
  { context }: ObjectSync,
  { recordStates }: CommitBuffer,
): Promise<void> {
  const classifier = new ValueClassifier();
  for (const { stated } of recordStates.values())
    for (const { column, value } of stated) classifier.addValue(column, value);

  for (const { name } of await classifier.blockIdentifierColumns()) {
    const message = `The property "${name}" contains government ids or bank details, so it is blocked by default.`;
    context.addNotice({ code: "blocked", message });
  }
}

async function* commitPages(
  sync: ObjectSync,
  stepName: string,
  pages: AsyncIterable<Page>,
  afterCommit?: (buffer: CommitBuffer) => void,
  read = readWithHistory,
): BatchStream {
  const { context, object } = sync;
  const label = `${stepName} ${object.noun.many}`;
  let done = 0;
  const mergedAwayIds = new Set<string>();
  context.reportProgress({ label });
  for await (const buffer of streamCommitBuffers(
    sync,
    context.mode === "poll" ? limitDuration(POLL_TIME_SLICE_MS, pages) : pages,
    read,
  )) {
    const definitions = buffer.size > 0 ? await sync.getDefinitions() : undefined;
    dropStaleReads(buffer.recordStates, mergedAwayIds);
    await startRecordsAtMerge(sync, buffer.recordStates);
    if (definitions) await blockIdentifierProperties(sync, buffer);
    yield buffer.buildBatch(definitions, context.now());
    afterCommit?.(buffer);
    done += buffer.size;
    const running = buffer.checkpoint?.backfill?.running;
    context.reportProgress({ label, done: running?.done ?? (done || undefined), total: running?.total });
  }
}
