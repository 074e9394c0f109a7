/** A page of record ids from a feed, a search or a listing. */
import type { Cursors } from "./cursors.ts";

export interface RecordReference {
  id: string;
  /** The modification time that the feed reported. */
  modifiedAt?: number;
  /** The time at which the record was archived. */
  archivedAt?: number;
}

export interface Page<Item = RecordReference> {
  items: Item[];
  /** The cursors to store once these items and all earlier ones are committed. */
  checkpoint?: Partial<Cursors>;
}

/** Bounds the delay of checkpoints when most pages are empty. */
const MAX_PAGES_PER_CHUNK = 50;

/** Regroups pages into chunks of `size` items. Pulls a page only when the current chunk is not full. */
export async function* regroupIntoChunks<Item>(
  pages: AsyncIterable<Page<Item>>,
  size: number,
): AsyncGenerator<Page<Item>> {
  let chunk: Page<Item> = { items: [] };
  let pageCount = 0;
  const takeChunk = (): Page<Item> => {
    const completedChunk = chunk;
    [chunk, pageCount] = [{ items: [] }, 0];
    return completedChunk;
  };
  try {
    for await (const { items, checkpoint } of pages) {
      for (const item of items) {
        if (chunk.items.length === size) yield takeChunk();
        chunk.items.push(item);
      }
      if (checkpoint) chunk.checkpoint = { ...chunk.checkpoint, ...checkpoint };
      if (chunk.items.length === size || ++pageCount === MAX_PAGES_PER_CHUNK) yield takeChunk();
    }
  } catch (error) {
    // The items before a failure are valid, and committing them shortens the next attempt.
    yield takeChunk();
    throw error;
  }
  if (chunk.items.length > 0 || chunk.checkpoint) yield chunk;
}

/** Stops at the first checkpoint after `timeoutMs`, so that other streams can run. */
export async function* limitDuration<Item>(
  timeoutMs: number,
  pages: AsyncIterable<Page<Item>>,
): AsyncGenerator<Page<Item>> {
  const deadline = performance.now() + timeoutMs;
  for await (const page of pages) {
    yield page;
    if (page.checkpoint && performance.now() >= deadline) return;
  }
}
