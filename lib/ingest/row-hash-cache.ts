/**
 * Caches hashes of the raw rows of a collection's latest snapshot. An unchanged row in the next snapshot is
 * neither parsed nor looked up. Without the cache file, every row is parsed.
 */
import { readFile, rename, writeFile } from "node:fs/promises";
import { Xxh64, xxh64 } from "@node-rs/xxhash";
import { freeBuffer } from "#lib/clickhouse/row-binary.ts";

export interface CacheKey {
  commit: number;
  at: number;
  salt: bigint;
}

/** The hash of a possibly listed entity whose row must be parsed in the next snapshot. */
export const NO_ROW_HASH = 0n;

export function hashRow(raw: string | Uint8Array): bigint {
  return xxh64(raw);
}

const HEADER_BYTES = 32;

/** Extracts 32 bits of a hash without the allocations of `bigint` arithmetic. */
const scratchHash = new BigUint64Array(1);
const scratchWords = new Uint32Array(scratchHash.buffer);

/** Maps row hashes to entity keys, using 12 bytes per entity and an open-addressing index. */
export class RowHashCache {
  private hashes = new BigUint64Array(1024);
  private entityKeys = new Uint32Array(1024);
  private size = 0;
  private index?: Uint32Array<ArrayBuffer>;
  /** The one-based number of the entry that the last successful lookup found. */
  private lastEntryNumber = 0;

  /** Returns `undefined` if the file is missing or its checksum does not match. */
  static async readFile(file: string): Promise<{ cacheKey: CacheKey; rowHashes: RowHashCache } | undefined> {
    const bytes = await readFile(file).catch(() => undefined);
    if (!bytes || bytes.length < HEADER_BYTES || bytes.readBigUInt64LE() !== hashRow(bytes.subarray(8)))
      return;
    const rowHashes = new RowHashCache();
    const start = bytes.byteOffset + HEADER_BYTES;
    rowHashes.size = (bytes.length - HEADER_BYTES) / 12;
    rowHashes.hashes = new BigUint64Array(bytes.buffer, start, rowHashes.size);
    rowHashes.entityKeys = new Uint32Array(bytes.buffer, start + rowHashes.size * 8, rowHashes.size);
    const cacheKey = {
      commit: bytes.readDoubleLE(8),
      at: bytes.readDoubleLE(16),
      salt: bytes.readBigUInt64LE(24),
    };
    return { cacheKey, rowHashes };
  }

  async writeFile(file: string, { commit, at, salt }: CacheKey): Promise<void> {
    const header = Buffer.alloc(HEADER_BYTES);
    header.writeDoubleLE(commit, 8);
    header.writeDoubleLE(at, 16);
    header.writeBigUInt64LE(salt, 24);
    const hashes = new Uint8Array(this.hashes.buffer, this.hashes.byteOffset, this.size * 8);
    const entityKeys = new Uint8Array(this.entityKeys.buffer, this.entityKeys.byteOffset, this.size * 4);
    header.writeBigUInt64LE(
      new Xxh64().update(header.subarray(8)).update(hashes).update(entityKeys).digest(),
    );
    await writeFile(`${file}.new`, [header, hashes, entityKeys], { mode: 0o600 });
    await rename(`${file}.new`, file);
  }

  get entities(): Uint32Array {
    return this.entityKeys.subarray(0, this.size);
  }

  /** A cache that was read from a file cannot grow. */
  add(hash: bigint, entity: number): void {
    if (this.size === this.hashes.length) {
      // `transfer` frees the previous buffer at once.
      this.hashes = new BigUint64Array(this.hashes.buffer.transfer(this.size * 16));
      this.entityKeys = new Uint32Array(this.entityKeys.buffer.transfer(this.size * 8));
      this.index = undefined;
    }
    this.hashes[this.size] = hash;
    this.entityKeys[this.size++] = entity;
    if (this.index && hash !== NO_ROW_HASH) this.index[this.findSlot(this.index, hash)] = this.size;
  }

  /** Removes the entities for which the predicate returns false. */
  retainEntities(predicate: (entity: number) => boolean): void {
    const size = this.size;
    this.size = 0;
    this.index = undefined;
    for (let i = 0; i < size; i++) {
      if (predicate(this.entityKeys[i] as number))
        this.add(this.hashes[i] as bigint, this.entityKeys[i] as number);
    }
  }

  findEntity(hash: bigint): number | undefined {
    // Exports keep their order, so the next entry usually matches, which avoids two cache misses.
    if (this.lastEntryNumber < this.size && this.hashes[this.lastEntryNumber] === hash)
      return this.entityKeys[this.lastEntryNumber++];
    this.index ??= this.buildIndex();
    const entryNumber = this.index[this.findSlot(this.index, hash)];
    if (!entryNumber) return undefined;
    this.lastEntryNumber = entryNumber;
    return this.entityKeys[entryNumber - 1];
  }

  /** Frees the entries, which would otherwise stay in memory during the model update that follows an import. */
  [Symbol.dispose](): void {
    for (const view of [this.hashes, this.entityKeys, this.index]) if (view?.byteLength) freeBuffer(view);
  }

  private buildIndex(): Uint32Array<ArrayBuffer> {
    const index = new Uint32Array(this.hashes.length * 2 + 1);
    for (let i = 0; i < this.size; i++) {
      const hash = this.hashes[i] as bigint;
      if (hash !== NO_ROW_HASH) index[this.findSlot(index, hash)] = i + 1;
    }
    return index;
  }

  /**
   * Returns the slot that contains the one-based entry index of `hash`, or the empty slot where it would be
   * inserted.
   */
  private findSlot(index: Uint32Array, hash: bigint): number {
    scratchHash[0] = hash;
    let slot = ((scratchWords[0] as number) >>> 2) % index.length;
    while (index[slot] && this.hashes[(index[slot] as number) - 1] !== hash) slot = (slot + 1) % index.length;
    return slot;
  }
}
