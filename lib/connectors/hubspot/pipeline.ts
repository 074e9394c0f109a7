/**
 * A pull-based pipeline: ids → chunks → record states → commit buffers. Regardless of window size, at most
 * two chunks are being read, one buffer is being filled and one is being committed.
 */
import { pMapIterable } from "p-map";
import { CommitBuffer } from "./commit-buffer.ts";
import type { ObjectSync } from "./object-sync.ts";
import { type Page, regroupIntoChunks } from "./pages.ts";
import { CHUNK_SIZE, type ReadChunk } from "./read-chunk.ts";

/** With two, one chunk's ids and associations are fetched concurrently with the other's record batches. */
const CHUNK_CONCURRENCY = 2;

/** A buffer of this size or age amortizes the fixed cost of a commit. */
const MAX_BUFFER_BYTES = 12_000_000;
const MAX_BUFFER_AGE_MS = 3000;

export function streamCommitBuffers(
  sync: ObjectSync,
  pages: AsyncIterable<Page>,
  read: ReadChunk,
): AsyncGenerator<CommitBuffer> {
  return prefetchOne(fillCommitBuffers(sync, pages, read));
}

async function* fillCommitBuffers(
  sync: ObjectSync,
  pages: AsyncIterable<Page>,
  read: ReadChunk,
): AsyncGenerator<CommitBuffer> {
  const chunks = pMapIterable(
    regroupIntoChunks(pages, CHUNK_SIZE),
    async (chunk) => ({ chunk, recordStates: chunk.items.length > 0 ? await read(sync, chunk.items) : [] }),
    { concurrency: CHUNK_CONCURRENCY },
  );
  let buffer = new CommitBuffer();
  // The first chunk is committed immediately, so that the first rows appear quickly.
  let flushAt = 0;
  const hasContent = (): boolean => buffer.size > 0 || buffer.checkpoint !== undefined;
  try {
    for await (const { chunk, recordStates } of chunks) {
      buffer.addChunk(chunk, recordStates);
      if (!hasContent() || (buffer.bytes < MAX_BUFFER_BYTES && performance.now() < flushAt)) continue;
      yield buffer;
      buffer = new CommitBuffer();
      flushAt = performance.now() + MAX_BUFFER_AGE_MS;
    }
  } catch (error) {
    if (hasContent()) yield buffer;
    throw error;
  }
  if (hasContent()) yield buffer;
}

/** Prefetches the next item while the caller processes the current one. */
async function* prefetchOne<T>(items: AsyncGenerator<T>): AsyncGenerator<T> {
  let next = items.next();
  try {
    for (let item = await next; !item.done; item = await next) {
      next = items.next();
      // A rejection is rethrown when awaited; this handler prevents an unhandled rejection until then.
      next.catch(() => undefined);
      yield item.value;
    }
  } finally {
    // Not awaited: it settles when the run aborts its requests.
    items.return(undefined).catch(() => undefined);
  }
}
