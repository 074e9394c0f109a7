import type { Hit } from "./search.ts";

/** About 8 MiB per object. */
export const MAX_CACHED_HITS = 100_000;

/**
 * The hits that the realtime stream has committed, which both streams skip. Losing the cache only causes
 * redundant reads.
 */
export class CommittedHitCache {
  private readonly modifiedAtById = new Map<string, number>();

  get size(): number {
    return this.modifiedAtById.size;
  }

  has({ id, modifiedAt }: Hit): boolean {
    return (this.modifiedAtById.get(id) ?? -Infinity) >= modifiedAt;
  }

  /**
   * Call only after the commit. A full cache keeps its existing entries, which the delayed stream reaches
   * first.
   */
  add(hit: Hit): void {
    if (this.has(hit) || (this.modifiedAtById.size >= MAX_CACHED_HITS && !this.modifiedAtById.has(hit.id)))
      return;
    this.modifiedAtById.set(hit.id, hit.modifiedAt);
  }

  /** Removes the entries modified at or before `through`. */
  evictThrough(through: number): void {
    for (const [id, modifiedAt] of this.modifiedAtById)
      if (modifiedAt <= through) this.modifiedAtById.delete(id);
  }
}
