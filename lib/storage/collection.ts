import pLimit from "p-limit";
import type { CollectionSettings } from "#lib/catalog/field-roles.ts";
import type { SqlClient } from "#lib/clickhouse/database.ts";
import { insertCommit, loadState } from "./commits.ts";
import { GenerationTracker } from "./generations.ts";
import { deleteUncommittedRows, dropCollection } from "./housekeeping.ts";
import type { CommitScope } from "./scope.ts";
import { applyCommit, type CollectionState, type Commit, type CommitParts } from "./state.ts";

/** The run that a write belongs to, with its cancellation signal and progress callback. */
export interface Job {
  id: number;
  signal: AbortSignal;
  reportProgress(progress: { label: string; done?: number; total?: number }): void;
}

export const UNCANCELLABLE_JOB: Job = {
  id: 0,
  signal: new AbortController().signal,
  reportProgress: () => undefined,
};

/** A write transaction. Its rows carry `id`, and are invisible to other readers until it commits. */
export interface Write {
  readonly id: number;
  readonly db: SqlClient;
  readonly job: Job;
  readonly state: CollectionState;
  readonly timeZone: string;
  /** All committed rows, plus this write's own rows. */
  readonly scope: CommitScope;
  commit(parts: CommitParts): Promise<void>;
  /** Commits under a new id, so this write's rows stay stored but invisible. */
  commitHidden(parts: CommitParts): Promise<void>;
}

/** The target of ingestion: a collection, or a dry run of one. */
export interface CommitLog {
  /** The file that caches the row hashes of the latest snapshot, if any. */
  readonly cacheFile?: string;
  write<T>(job: Job, work: (write: Write) => Promise<T>): Promise<T>;
}

export interface CollectionOptions {
  id: number;
  db: SqlClient;
  now(): number;
  cacheFile?: string;
  getSettings?(): CollectionSettings | undefined;
}

/**
 * A collection's commit log. One process owns it, so its state is cached in memory and writes are serialized
 * here.
 */
export class Collection implements CommitLog {
  readonly id: number;
  readonly db: SqlClient;
  readonly cacheFile?: string;
  readonly generations: GenerationTracker;
  /** Returns the settings that the model depends on. They are stored with the source, not in commits. */
  readonly getSettings: () => CollectionSettings;
  private readonly clock: () => number;
  private clockOverride?: number;
  private readonly lock = pLimit(1);
  private loaded?: Promise<CollectionState>;
  /** A commit whose insert failed but may have been applied. It is inserted again before any other write. */
  private unconfirmedCommit?: Commit;
  private lastId = 0;
  private isCleanedUp = false;
  /** A commit has accepted, discarded or replaced a held snapshot, whose rows are still stored. */
  private hasReleasedRows = false;

  constructor(options: CollectionOptions) {
    this.id = options.id;
    this.db = options.db;
    this.clock = options.now;
    this.cacheFile = options.cacheFile;
    this.getSettings = () => options.getSettings?.() ?? { isStaff: false };
    this.generations = new GenerationTracker(this);
  }

  getState(): Promise<CollectionState> {
    this.loaded ??= loadState(this.db, this.id).catch((error: unknown) => {
      this.loaded = undefined;
      throw error;
    });
    return this.loaded;
  }

  /** Returns the scope of everything committed in a state. */
  getScope({ head }: CollectionState): CommitScope {
    return { collection: this.id, watermark: head, pending: [] };
  }

  now(): number {
    return this.clockOverride ?? this.clock();
  }

  /**
   * Runs `work` with the clock set to `time`, unless a later commit exists. The demo uses it to back-date its
   * history.
   */
  async withClock<T>(time: number, work: () => Promise<T>): Promise<T> {
    this.clockOverride = time;
    try {
      return await work();
    } finally {
      this.clockOverride = undefined;
    }
  }

  /**
   * Returns an id that this collection has never used. It equals the current time unless the clock went
   * backwards.
   */
  allocateId(): number {
    this.lastId = Math.max(this.lastId + 1, this.now());
    return this.lastId;
  }

  write<T>(job: Job, work: (write: Write) => Promise<T>): Promise<T> {
    return this.withWriteLock((state) =>
      work(this.beginWrite(job, state, [], (commit) => this.commit(commit))),
    );
  }

  /**
   * Runs `work` on a commit log whose commits are visible only to its own later writes, then deletes their
   * rows.
   */
  runDryRun<T>(work: (commitLog: CommitLog) => Promise<T>): Promise<T> {
    return this.withWriteLock(async (committed) => {
      let state = committed;
      const pending: number[] = [];
      const simulateCommit = async (commit: Commit): Promise<void> => {
        state = applyCommit(state, commit);
        pending.push(commit.id);
      };
      const result = await work({
        write: (job, step) => step(this.beginWrite(job, state, pending, simulateCommit)),
      });
      // A DELETE mutation visits the parts of every collection, so an empty collection's partition is dropped
      // instead.
      await (committed.head === 0
        ? dropCollection(this.db, this.id)
        : this.deleteUncommitted(committed.head));
      return result;
    });
  }

  /** Deletes the rows of every write that is neither committed nor held. */
  deleteAbandonedWrites(): Promise<void> {
    return this.withWriteLock(() => this.deleteUncommitted(0));
  }

  private withWriteLock<T>(work: (state: CollectionState) => Promise<T>): Promise<T> {
    return this.lock(async () => {
      await this.recover();
      try {
        const result = await work(await this.getState());
        if (this.hasReleasedRows) await this.recover();
        return result;
      } catch (error) {
        this.isCleanedUp = false;
        // If this also fails, the next write retries it.
        await this.recover().catch(() => undefined);
        throw error;
      }
    });
  }

  private async recover(): Promise<void> {
    if (this.unconfirmedCommit) await this.commit(this.unconfirmedCommit);
    if (this.hasReleasedRows) await this.deleteUncommitted(0);
    else if (!this.isCleanedUp) await this.deleteUncommitted((await this.getState()).head);
    this.isCleanedUp = true;
    this.hasReleasedRows = false;
  }

  private async deleteUncommitted(after: number): Promise<void> {
    const heldWrites = (await this.getState()).held.map((held) => held.write);
    this.lastId = Math.max(this.lastId, await deleteUncommittedRows(this.db, this.id, after, heldWrites));
  }

  private beginWrite(
    job: Job,
    state: CollectionState,
    pending: readonly number[],
    commit: (commit: Commit) => Promise<void>,
  ): Write {
    job.signal.throwIfAborted();
    const id = this.allocateId();
    return {
      id,
      db: this.db,
      job,
      state,
      timeZone: this.getSettings().display?.timeZone ?? "UTC",
      scope: { ...this.getScope(state), pending: [...pending, id] },
      commit: (parts) => commit({ ...parts, id, run: job.id }),
      commitHidden: (parts) => commit({ ...parts, id: this.allocateId(), run: job.id }),
    };
  }

  private async commit(commit: Commit): Promise<void> {
    const state = await this.getState();
    this.unconfirmedCommit = commit;
    await insertCommit(this.db, this.id, commit);
    this.unconfirmedCommit = undefined;
    const nextState = applyCommit(state, commit);
    this.hasReleasedRows ||= state.held.some((held) => !nextState.held.includes(held));
    this.loaded = Promise.resolve(nextState);
  }
}
