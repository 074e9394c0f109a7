import type { Progress, SyncContext } from "#lib/connectors/connector.ts";
import type { ActiveRun } from "#lib/jobs/active-run.ts";
import type { CollectionRecord } from "./registry.ts";
import type { SourceServices } from "./services.ts";

/** Shows a sync's current step on its run, together with the cause of any retry in progress. */
export function createProgressReporter(
  { runs, syncRetries }: Pick<SourceServices, "runs" | "syncRetries">,
  run: ActiveRun,
  record: CollectionRecord,
  isPoll: boolean,
): Pick<SyncContext<unknown>, "reportProgress" | "reportRetry"> {
  let step: Progress = { label: "Connecting" };
  const updateRun = (): void => {
    const retry = syncRetries.get(record.id);
    run.reportProgress(retry ? { ...step, label: `${step.label}. ${retry}` } : step);
  };
  return {
    reportProgress(progress) {
      step = progress;
      updateRun();
    },
    reportRetry(retry) {
      if (retry) {
        const { cause, retryNumber, delayMs } = retry;
        const delay = delayMs < 2000 ? "" : ` after ${Math.round(delayMs / 1000)} s`;
        syncRetries.set(record.id, `${cause} Retry ${retryNumber}${delay}.`);
        run.addNotice({ code: "retry", message: `${cause} The request was retried.` });
        // A poll is not listed, so a run that waits behind its retries would stay queued without a reason.
        if (
          isPoll &&
          runs.listActive().some(({ source, status }) => source === record.source && status === "queued")
        )
          runs.cancel(run.id);
      } else {
        syncRetries.delete(record.id);
      }
      updateRun();
    },
  };
}
