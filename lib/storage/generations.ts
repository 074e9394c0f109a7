import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import type { SqlClient } from "#lib/clickhouse/database.ts";
import { FieldtrailError } from "#lib/errors.ts";
import { dropGenerations } from "./housekeeping.ts";
import { type CollectionState, listGenerations, type Model } from "./state.ts";

/** How long a replaced generation is kept, so that a request with several queries can finish reading it. */
const GRACE_MS = 60_000;
/** The generation of a past state can be as large as the live one. */
const MAX_PAST_MODELS = 3;
const PAST_MODEL_IDLE_TIMEOUT_MS = 30 * 60_000;

/** The part of a past state that reads its temporary generation. */
export type PastModel = Required<Pick<CollectionState, "model" | "modelCommits">>;

/** Tracks reads of each generation of the derived tables, to decide when a replaced one can be dropped. */
export class GenerationTracker {
  private readonly owner: { id: number; db: SqlClient; getState(): Promise<CollectionState> };
  /** The lock that is held while a generation is written or dropped. */
  readonly runExclusive = pLimit(1);
  /** Whether a replaced generation was kept because it was read recently. */
  hasStaleGeneration = false;
  private readonly lastRead = new Map<number, number>();
  private readonly dropped = new Set<number>();
  private readonly pastModels = new LRUCache<string, PastModel>({
    max: MAX_PAST_MODELS,
    ttl: PAST_MODEL_IDLE_TIMEOUT_MS,
    updateAgeOnGet: true,
  });
  private dropTimer?: NodeJS.Timeout;

  constructor(owner: { id: number; db: SqlClient; getState(): Promise<CollectionState> }) {
    this.owner = owner;
  }

  /** Call before each read. Throws if rows of `model` have been dropped. */
  recordRead(model: Model): void {
    const generations = listGenerations(model);
    if (generations.some((generation) => this.dropped.has(generation))) {
      throw new FieldtrailError(
        "cancelled",
        "History was rebuilt while this request was reading it. Try again.",
      );
    }
    for (const generation of generations) this.lastRead.set(generation, performance.now());
  }

  wasReadRecently(generation: number, withinMs: number = GRACE_MS): boolean {
    return performance.now() - (this.lastRead.get(generation) ?? -Infinity) < withinMs;
  }

  /** Returns the cached model of the past state `key`, or calls `build` to write a temporary generation for it. */
  async getPastModel(key: string, build: () => Promise<PastModel>): Promise<PastModel> {
    const cached = this.pastModels.get(key);
    if (cached) return cached;
    try {
      return await this.runExclusive(async () => {
        const past = this.pastModels.get(key) ?? (await build());
        this.pastModels.set(key, past);
        this.recordRead(past.model);
        return past;
      });
    } finally {
      // If this fails, the next start or rebuild drops the evicted or incomplete generation.
      await this.dropStaleGenerations().catch(() => undefined);
    }
  }

  /**
   * Drops all generations except the live one. One that was read within `graceMs`, or that holds a cached past state,
   * is dropped later, unless `graceMs` is 0.
   */
  dropStaleGenerations(graceMs: number = GRACE_MS): Promise<void> {
    return this.runExclusive(async () => {
      const live = (await this.owner.getState()).model?.generation;
      if (graceMs === 0) this.pastModels.clear();
      const cached = [...this.pastModels.values()].flatMap(({ model }) => listGenerations(model));
      let inUse = false;
      await dropGenerations(this.owner.db, this.owner.id, (generation) => {
        if (generation === live) return false;
        if (cached.includes(generation) || this.wasReadRecently(generation, graceMs)) {
          inUse = true;
          return false;
        }
        this.dropped.add(generation);
        return true;
      });
      this.hasStaleGeneration = inUse;
      clearTimeout(this.dropTimer);
      // If this fails or the process exits first, the next start or rebuild drops the generation.
      if (inUse)
        this.dropTimer = setTimeout(
          () => this.dropStaleGenerations().catch(() => undefined),
          GRACE_MS,
        ).unref();
    });
  }
}
