import type { ReactNode } from "react";
import { cancelActiveRun } from "#app/(app)/admin/actions.ts";
import { ActionButton } from "#components/ui/action-button.tsx";
import { Badge } from "#components/ui/badge.tsx";
import { Empty } from "#components/ui/empty.tsx";
import { capitalize, formatTime } from "#components/ui/format.ts";
import type { Tone } from "#components/ui/tone.ts";
import { formatRunKind, isActive, type Run } from "#lib/jobs/run.ts";
import { AutoRefresh } from "./auto-refresh.tsx";
import { Progress } from "./progress.tsx";
import { describeVisibleCounts, Notices } from "./run-details.tsx";

const STATUSES: Record<Run["status"], [Tone, string]> = {
  queued: ["neutral", "Queued"],
  running: ["accent", "Running"],
  done: ["good", "Done"],
  held: ["warn", "Held"],
  failed: ["bad", "Failed"],
  cancelled: ["neutral", "Cancelled"],
  interrupted: ["warn", "Interrupted"],
};

/** Lists `runs`, newest first, and refreshes them while the page is open. */
export function RunList({ runs, now }: { runs: readonly Run[]; now: number }): ReactNode {
  return (
    <>
      <AutoRefresh hasActiveRun={runs.some(isActive)} />
      {runs.length === 0 ? (
        <Empty title="No runs yet">
          Each sync, import and rebuild appears here, with its progress and what it brought.
        </Empty>
      ) : (
        <ol aria-label="Runs" className="divide-y">
          {runs.map((run) => (
            <RunItem key={run.id} run={run} now={now} />
          ))}
        </ol>
      )}
    </>
  );
}

export function RunItem({ run, now }: { run: Run; now: number }): ReactNode {
  const [tone, status] = STATUSES[run.status];
  const end = isActive(run) ? now : run.finishedAt;
  const counts = describeVisibleCounts(run.counts);
  return (
    <li className="grid gap-x-3 gap-y-1 px-3 py-2 md:grid-cols-[5.5rem_minmax(0,1fr)_auto]">
      <div>
        <Badge tone={tone}>{status}</Badge>
      </div>
      <div className="wrap-anywhere grid gap-1">
        <p className={run.kind === "import" ? "line-clamp-1" : undefined} title={run.detail}>
          <span className="font-medium">{capitalize(formatRunKind(run.kind))}</span>
          {run.source && <> · {run.source}</>}
          {run.detail && <> · {run.detail}</>}
        </p>
        {counts && <p className="text-muted">{counts}</p>}
        {run.status === "running" && <Progress {...(run.progress ?? { label: "Starting" })} />}
        {run.failures.map(({ message }) => (
          <p key={message} className="text-bad">
            {message}
          </p>
        ))}
        {run.status === "interrupted" && (
          <p className="text-muted">
            Fieldtrail stopped before this ended. The data that it had stored is intact; run it again.
          </p>
        )}
        <Notices notices={run.notices} />
      </div>
      <div className="flex items-start gap-3 text-muted text-xs tabular-nums leading-5">
        <span>{run.actor}</span>
        <span>{formatTime(run.startedAt ?? run.id)}</span>
        <span className="min-w-12 text-right">
          {run.startedAt && end && formatDuration(end - run.startedAt)}
        </span>
        {isActive(run) && (
          <ActionButton className="-my-1.5" action={cancelActiveRun.bind(null, run.id)}>
            Cancel
          </ActionButton>
        )}
      </div>
    </li>
  );
}

function formatDuration(ms: number): string {
  const seconds = Math.max(0, ms) / 1000;
  return seconds < 60
    ? `${seconds.toFixed(1)} s`
    : `${Math.floor(seconds / 60)} min ${Math.floor(seconds % 60)} s`;
}
