/**
 * Unlike a server, the embedded engine ignores a failed file write and only counts it, so it treats a truncated part
 * as complete. No row is lost as long as no commit references such a part and the parts that it replaced still exist:
 * the next start-up then detaches the truncated part and reactivates the replaced parts.
 *
 * So the process is killed as soon as a failed write is found, and replaced parts are deleted only here, while merges
 * are stopped and after the failure counter has been checked.
 */
import { statfsSync, statSync, writeSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Session } from "chdb";
import pLimit, { type LimitFunction } from "p-limit";
import { DISK_FULL_MESSAGE, FieldtrailError } from "#lib/errors.ts";
import type { WriteKind } from "./engine.ts";

/** The space that the engine reserves for the smallest part. */
const MIN_FREE_BYTES = 1 << 20;
/** Background merges also write between statements. */
const POLL_INTERVAL_MS = 1000;
const CLEANUP_INTERVAL_MS = 30_000;
/** The engine deletes parts asynchronously. Parts that it has not started on by then wait for the next cleanup. */
const CLEANUP_DURATION_MS = 50;

const FAILED_WRITE_COUNT =
  "SELECT value FROM system.events WHERE event = 'WriteBufferFromFileDescriptorWriteFailed'";
const RUNNING_MERGE_COUNT = "SELECT count() FROM system.merges";

export class WriteMonitor {
  private readonly session: Session;
  private readonly directory: string;
  private readonly sessionLock = pLimit(1);
  /** Held by every statement other than an insert. A mutation cannot run while merges are stopped. */
  private readonly alterLock: LimitFunction = pLimit(1);
  /** Starting on a full disk fails to write the engine's status file, which is harmless. */
  private readonly ignoredFailureCount: number;
  private readonly timer = setInterval(() => this.poll().catch(() => undefined), POLL_INTERVAL_MS).unref();
  private cleanedAt = performance.now();

  private constructor(session: Session, directory: string) {
    this.session = session;
    this.directory = directory;
    this.ignoredFailureCount = statSync(join(directory, "status")).size === 0 ? 1 : 0;
  }

  static async start(session: Session, directory: string): Promise<WriteMonitor> {
    const monitor = new WriteMonitor(session, directory);
    await monitor.query("SYSTEM STOP CLEANUP");
    return monitor;
  }

  /** Runs `statement`, and resolves only if all its file writes succeeded. */
  async write(kind: WriteKind, statement: () => Promise<unknown>): Promise<void> {
    const { bavail, bsize } = statfsSync(this.directory);
    if (bavail * bsize < MIN_FREE_BYTES) throw new FieldtrailError("database", DISK_FULL_MESSAGE);
    const run = (): Promise<unknown> => statement().finally(() => this.checkWrites());
    if (kind === "insert") await run();
    // A DROP also deletes the table's replaced parts.
    else if (kind === "drop") await this.alterLock(() => this.withVerifiedParts(run));
    // SYSTEM STOP applies only to existing tables, so it is repeated after a possible CREATE.
    else await this.alterLock(() => run().finally(() => this.query("SYSTEM STOP CLEANUP")));
  }

  /** Also starts deleting replaced parts, which a short command would otherwise leave on disk. */
  async stop(): Promise<void> {
    clearInterval(this.timer);
    await this.alterLock(async () => {
      await this.stopMerges();
      await this.query("SYSTEM START CLEANUP");
    });
  }

  private async poll(): Promise<void> {
    await this.checkWrites();
    if (performance.now() - this.cleanedAt < CLEANUP_INTERVAL_MS || this.alterLock.activeCount > 0) return;
    await this.alterLock(async () => {
      // Stopping a running merge would discard its work.
      if ((await this.query(RUNNING_MERGE_COUNT)) > 0) return;
      this.cleanedAt = performance.now();
      await this.withVerifiedParts(async () => {
        await this.query("SYSTEM START CLEANUP");
        await sleep(CLEANUP_DURATION_MS);
        await this.query("SYSTEM STOP CLEANUP");
      });
    });
  }

  /** Runs `work` while every active part is known to be complete. */
  private async withVerifiedParts(work: () => Promise<unknown>): Promise<void> {
    try {
      await this.stopMerges();
      await work();
    } finally {
      await this.query("SYSTEM START MERGES");
    }
  }

  private async stopMerges(): Promise<void> {
    await this.query("SYSTEM STOP MERGES");
    while ((await this.query(RUNNING_MERGE_COUNT)) > 0) await sleep(2);
    await this.checkWrites();
  }

  private async checkWrites(): Promise<void> {
    if ((await this.query(FAILED_WRITE_COUNT)) > this.ignoredFailureCount) killProcess();
  }

  /** Returns the statement's numeric result, or 0 if it has none. */
  async query(sql: string): Promise<number> {
    return Number((await this.sessionLock(() => this.session.queryAsync(sql))).text());
  }
}

/** An orderly shutdown would delete the replaced parts. */
function killProcess(): void {
  const msg =
    "The disk is full or failing: a file write failed. Fieldtrail is stopping to protect the data. Free some space, then start it again.";
  try {
    writeSync(2, `${JSON.stringify({ level: "error", time: new Date(), msg })}\n`);
  } finally {
    process.kill(process.pid, "SIGKILL");
  }
}
