import type { ReactNode } from "react";
import type { Run } from "#lib/jobs/run.ts";
import { RunList } from "./run-list.tsx";

const RECENT_RUN_MS = 5 * 60_000;

/** Returns those of `runs` that are active or finished less than `RECENT_RUN_MS` ago. */
export function filterRecentRuns(runs: readonly Run[], now: number): Run[] {
  return runs.filter(
    ({ finishedAt, status }) => status !== "interrupted" && now - (finishedAt ?? now) < RECENT_RUN_MS,
  );
}

export function LatestRun({ runs, now }: { runs: readonly Run[]; now: number }): ReactNode {
  const recent = filterRecentRuns(runs, now);
  if (recent.length === 0) return null;
  return (
    <div className="rounded-lg border bg-surface">
      <RunList runs={recent} now={now} />
    </div>
  );
}
