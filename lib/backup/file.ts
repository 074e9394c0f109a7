/**
 * A backup is gzipped JSON Lines: a header; for each table an object with its name and columns, then its rows
 * as arrays; and last the SHA-256 of all preceding bytes. The format is independent of ClickHouse's version.
 * With a passphrase, the gzipped bytes are encrypted.
 */

import { createHash } from "node:crypto";
import { createReadStream, createWriteStream } from "node:fs";
import { open, rename, rm } from "node:fs/promises";
import { dirname } from "node:path";
import { pipeline as pipelineWithCallback } from "node:stream";
import { pipeline } from "node:stream/promises";
import { constants, createGunzip, createGzip } from "node:zlib";
import { z } from "zod";
import { FieldtrailError, isExpectedError } from "#lib/errors.ts";
import { readLineBlocks } from "#lib/json-lines.ts";
import { describeSystemError } from "#lib/system-errors.ts";
import { decryptChunks, encryptChunks, isEncrypted } from "./encryption.ts";

const headerSchema = z.object({
  backupOf: z.literal("fieldtrail"),
  release: z.string(),
  createdAt: z.int(),
  /** The applied migrations. */
  format: z.array(z.string()),
  /** An HMAC that identifies the secret key of this data. */
  keyCheck: z.string(),
  key: z.string().optional(),
});
export type BackupHeader = z.infer<typeof headerSchema>;

const tableSchema = z.object({ table: z.string(), columns: z.array(z.string()) });
export type TableHeader = z.infer<typeof tableSchema>;

const markerSchema = z.union([headerSchema, tableSchema, z.object({ sha256: z.string() })]);

const BRACE = 0x7b;
const CHUNK_BYTES = 1 << 20;

export interface BackupFile {
  path: string;
  passphrase?: string;
}

/** Appends a header, a table header, or rows as returned by the engine. */
export type Append = (part: BackupHeader | TableHeader | Uint8Array) => Promise<void>;

/** Writes the file atomically and durably. Returns its size in bytes. */
export async function writeBackup(
  { path, passphrase }: BackupFile,
  write: (append: Append) => Promise<void>,
): Promise<number> {
  const partial = `${path}.partial`;
  const hash = createHash("sha256");
  const gzip = createGzip({ level: constants.Z_BEST_SPEED, chunkSize: CHUNK_BYTES });
  try {
    await rm(partial, { force: true });
    const file = createWriteStream(partial, { flags: "wx", mode: 0o600, flush: true });
    const stored = pipeline(
      gzip,
      (chunks: AsyncIterable<Uint8Array>) => (passphrase ? encryptChunks(chunks, passphrase) : chunks),
      file,
    );
    const writeChunk = (bytes: Uint8Array | string): Promise<void> =>
      new Promise((resolve, reject) => {
        // A stream that fails while compressing a chunk never invokes the write callback.
        const onClose = (): void => reject(gzip.errored);
        gzip.once("close", onClose).write(bytes, (error) => {
          gzip.off("close", onClose);
          if (error) reject(error);
          else resolve();
        });
      });
    const written = write((part) => {
      const bytes = part instanceof Uint8Array ? part : `${JSON.stringify(part)}\n`;
      hash.update(bytes);
      return writeChunk(bytes);
    }).then(
      () => gzip.end(`${JSON.stringify({ sha256: hash.digest("hex") })}\n`),
      (error: Error) => gzip.destroy(error),
    );
    await stored.finally(() => written);
    await rename(partial, path);
    await using directory = await open(dirname(path));
    await directory.sync();
    return file.bytesWritten;
  } catch (cause) {
    await rm(partial, { force: true }).catch(() => undefined);
    const { code, syscall } = cause as NodeJS.ErrnoException;
    if (!syscall) throw cause;
    const reason = code === "ENOSPC" ? "the disk is full" : describeSystemError(cause);
    throw new FieldtrailError("input", `${path} could not be written (${reason}).`, { cause });
  }
}

/**
 * Yields the file's parts in order, with rows in blocks of whole lines. The checksum is verified only at the
 * end.
 */
export async function* readBackup(file: BackupFile): AsyncGenerator<BackupHeader | TableHeader | Buffer> {
  const hash = createHash("sha256");
  let [hasHeader, hasChecksum] = [false, false];
  try {
    for await (const lines of readSegments(file)) {
      const marker = lines[0] === BRACE ? markerSchema.parse(JSON.parse(lines.toString())) : undefined;
      if (hasChecksum || hasHeader === (marker !== undefined && "backupOf" in marker))
        throw new Error("Parts are out of order.");
      hasHeader = true;
      if (marker && "sha256" in marker) {
        hasChecksum = true;
        if (marker.sha256 !== hash.digest("hex")) throw new Error("The checksum differs.");
      } else {
        hash.update(lines);
        yield marker ?? lines;
      }
    }
    if (!hasChecksum) throw new Error("The checksum is missing.");
  } catch (cause) {
    if (isExpectedError(cause)) throw cause;
    const problem = (cause as NodeJS.ErrnoException).syscall
      ? `could not be read (${describeSystemError(cause)})`
      : "is not a Fieldtrail backup, or is damaged or truncated";
    throw new FieldtrailError("input", `${file.path} ${problem}. Nothing was restored.`, { cause });
  }
}

/** Yields each object line alone, and the row lines between them in blocks. */
async function* readSegments({ path, passphrase }: BackupFile): AsyncGenerator<Buffer> {
  if (!passphrase && (await isEncrypted(path)))
    throw new FieldtrailError(
      "input",
      `${path} is encrypted. Set FIELDTRAIL_BACKUP_PASSPHRASE. Nothing was restored.`,
    );
  const compressed = passphrase ? decryptChunks(createReadStream(path), passphrase) : createReadStream(path);
  const gunzip = createGunzip({ chunkSize: CHUNK_BYTES });
  // An error in either stream is thrown by the loop, so the callback ignores it.
  for await (const lines of readLineBlocks(pipelineWithCallback(compressed, gunzip, () => undefined))) {
    for (let start = 0, end = 0; start < lines.length; start = end) {
      end = lines.indexOf(lines[start] === BRACE ? "\n" : "\n{", start) + 1 || lines.length;
      yield lines.subarray(start, end);
    }
  }
}
