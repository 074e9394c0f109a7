/** The bytes of an input file, or of the export inside a gzip or zip file. A source can be read many times. */

import { type FileHandle, open, stat } from "node:fs/promises";
import { pipeline, type Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { isExpectedError } from "#lib/errors.ts";
import { createFileSizeError, createInMemorySizeError, FileFormatError, LIMITS } from "./errors.ts";
import type { ReadProgress } from "./records.ts";

export const CHUNK_BYTES = 1 << 20;

export interface ByteSource {
  /** Set if the bytes are a file on disk, which allows random access. */
  path?: string;
  /** Yields chunks of at least `CHUNK_BYTES`, except the last. Requesting the next chunk may overwrite the previous one. */
  readChunks(progress?: ReadProgress): AsyncIterable<Buffer>;
}

export async function openFileSource(path: string): Promise<ByteSource> {
  const stats = await stat(path).catch((error: NodeJS.ErrnoException) => {
    throw toReadError(error);
  });
  if (!stats.isFile()) throw new FileFormatError("is not a file.");
  if (stats.size > LIMITS.fileBytes) throw createFileSizeError();
  return {
    path,
    async *readChunks(progress = { fraction: 0 }) {
      // One buffer serves all chunks, because V8 runs a full garbage collection after every few megabytes of new ones.
      const buffer = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, stats.size));
      try {
        await using file = await open(path);
        for (let position = 0, length = 0; position < stats.size; position += length) {
          length = await fillBuffer(file, buffer);
          if (length === 0) return;
          progress.fraction = (position + length) / stats.size;
          yield buffer.subarray(0, length);
        }
      } catch (error) {
        throw toReadError(error as NodeJS.ErrnoException);
      }
    },
  };
}

/** Returns the number of bytes read, which is less than the length of `buffer` only at the end of the file. */
async function fillBuffer(file: FileHandle, buffer: Buffer): Promise<number> {
  let length = 0;
  while (length < buffer.length) {
    const { bytesRead } = await file.read(buffer, length, buffer.length - length);
    if (bytesRead === 0) break;
    length += bytesRead;
  }
  return length;
}

async function* copyChunks(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  for await (const chunk of chunks) yield Buffer.from(chunk);
}

function toReadError(error: NodeJS.ErrnoException): Error {
  if (isExpectedError(error)) return error;
  if (!error.syscall) return new FileFormatError("is a damaged archive. Export it again.");
  return new FileFormatError(error.code === "ENOENT" ? "does not exist." : `cannot be read (${error.code}).`);
}

/** `size` is the expected byte count, for progress. */
export function createStreamSource(
  openStream: (progress: ReadProgress) => Readable | Promise<Readable>,
  size?: number,
): ByteSource {
  return {
    async *readChunks(progress = { fraction: 0 }) {
      let [byteCount, bufferedCount] = [0, 0];
      const buffered: Buffer[] = [];
      try {
        for await (const chunk of (await openStream(progress)) as AsyncIterable<Buffer>) {
          byteCount += chunk.length;
          if (byteCount > LIMITS.fileBytes) throw createFileSizeError();
          if (size) progress.fraction = byteCount / size;
          buffered.push(chunk);
          bufferedCount += chunk.length;
          if (bufferedCount < CHUNK_BYTES) continue;
          bufferedCount = 0;
          yield buffered.length === 1 ? (buffered.pop() as Buffer) : Buffer.concat(buffered.splice(0));
        }
      } catch (error) {
        throw toReadError(error as NodeJS.ErrnoException);
      }
      if (buffered.length > 0) yield Buffer.concat(buffered);
    },
  };
}

export function createGunzipSource(source: ByteSource): ByteSource {
  return createStreamSource((progress) =>
    pipeline(
      copyChunks(source.readChunks(progress)),
      createGunzip({ chunkSize: CHUNK_BYTES }),
      () => undefined,
    ),
  );
}

export async function readFirstChunk(source: ByteSource): Promise<Buffer> {
  for await (const chunk of source.readChunks()) return chunk;
  return Buffer.alloc(0);
}

/** Reads a source into memory, for formats that cannot be streamed. */
export async function readAllBytes(source: ByteSource): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let byteCount = 0;
  for await (const chunk of copyChunks(source.readChunks())) {
    byteCount += chunk.length;
    if (byteCount > LIMITS.inMemoryBytes) throw createInMemorySizeError("is larger than");
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
