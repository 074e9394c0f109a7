import type { ReactNode } from "react";
import { formatCount } from "#components/ui/format.ts";
import type { Run } from "#lib/jobs/run.ts";

export function Progress({ label, done, total }: NonNullable<Run["progress"]>): ReactNode {
  const fraction = done !== undefined && total ? Math.min(1, done / total) : undefined;
  return (
    <div className="flex flex-wrap items-center gap-2 text-muted">
      <progress aria-label={label} value={fraction} className="h-2 w-48 accent-accent" />
      {label}
      <span className="tabular-nums">
        {fraction === undefined ? done && formatCount(done) : `${Math.floor(fraction * 100)}%`}
      </span>
    </div>
  );
}
