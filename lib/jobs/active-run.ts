import { FieldtrailError, isExpectedError, toUserError } from "#lib/errors.ts";
import { addCounts, type IngestResult, mergeNotice, type Notice } from "#lib/ingest/result.ts";
import { type Log, toLogFields } from "#lib/log.ts";
import type { Job } from "#lib/storage/collection.ts";
import type { Run } from "./run.ts";

const MAX_NOTICES = 200;

/** A queued or running run, as passed to its work function. */
export class ActiveRun implements Job {
  readonly run: Run;
  private readonly log: Log;
  /** Whether any batch changed stored data. */
  changedData = false;
  /** Whether the work function has returned. */
  isWorkDone = false;
  /** The file that an import of several is reading. While it is set, progress covers all of them. */
  currentFile?: { index: number; count: number };
  private held = false;
  private readonly controller = new AbortController();

  constructor(run: Run, log: Log) {
    this.run = run;
    this.log = log;
  }

  get id(): number {
    return this.run.id;
  }

  get signal(): AbortSignal {
    return this.controller.signal;
  }

  reportProgress(progress: NonNullable<Run["progress"]>): void {
    const { label, done = 0, total } = progress;
    const file = this.currentFile;
    this.run.progress = file
      ? {
          label: `File ${file.index + 1} of ${file.count}: ${label}`,
          done: file.index + (total ? done / total : 0),
          total: file.count,
        }
      : progress;
  }

  addNotice(notice: Notice): void {
    const { notices } = this.run;
    if (mergeNotice(notices, notice)) return;
    if (notices.length < MAX_NOTICES || notice.code === "held") notices.push(notice);
  }

  recordResult({ status, counts, notices }: IngestResult): void {
    this.held ||= status === "held";
    this.changedData ||= status !== "unchanged";
    if (status !== "held") addCounts(this.run.counts, counts);
    for (const notice of notices) this.addNotice(notice);
  }

  /**
   * Runs one part of the work. A failure is recorded on the run instead of thrown, so later parts still run.
   */
  async attempt(part: () => Promise<void>, prefix = ""): Promise<void> {
    try {
      await part();
    } catch (thrown) {
      if (this.signal.aborted) return;
      const error = toUserError(thrown);
      if (!isExpectedError(error))
        this.log.error({ run: this.id, ...toLogFields(error) }, "A run failed with an unexpected error");
      const { code, message } = describeFailure(error);
      this.run.failures.push({ code, message: prefix + message });
    }
  }

  stop(status: "cancelled" | "interrupted"): void {
    this.controller.abort(new FieldtrailError("cancelled", status));
  }

  getFinalStatus(): Run["status"] {
    if (this.signal.aborted) return (this.signal.reason as Error).message as Run["status"];
    if (this.run.failures.length > 0) return "failed";
    return this.held ? "held" : "done";
  }
}

function describeFailure(error: unknown): Run["failures"][number] {
  if (isExpectedError(error)) return { code: error.code, message: error.message };
  const { error: name, code } = toLogFields(error);
  return {
    code: "bug",
    message: `An unexpected ${name}${code ? ` (${code})` : ""} stopped the run. The log has its stack trace.`,
  };
}
