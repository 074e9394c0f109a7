"use client";

import type { ReactNode } from "react";
import type { FormattedChange } from "#components/data-table/cell-components.tsx";
import { TableIcon } from "#components/data-table/table-icon.tsx";
import { Badge } from "#components/ui/badge.tsx";
import { Diff } from "#components/ui/diff.tsx";
import { formatCount } from "#components/ui/format.ts";
import { Link } from "#components/ui/link.tsx";
import { Value } from "#components/ui/value.tsx";

interface FeedChangeProps extends FormattedChange {
  isBackdated: boolean;
  isScheduled: boolean;
  changedBy: string;
}

export function FeedChangeCell({
  isBackdated,
  isScheduled,
  changedBy,
  ...change
}: FeedChangeProps): ReactNode {
  return (
    <div className="flex flex-wrap items-center gap-x-2">
      <Diff {...change} />
      {isBackdated && <Badge tone="warn">Back-dated</Badge>}
      {isScheduled && <Badge tone="accent">Scheduled</Badge>}
      {changedBy && (
        <span className="text-muted text-xs">
          by <Value line value={changedBy} />
        </span>
      )}
    </div>
  );
}

interface BulkEditProps {
  href: string;
  changeCount: number;
  isExpanded: boolean;
}

export function BulkEditCell({ href, changeCount, isExpanded }: BulkEditProps): ReactNode {
  return (
    <Link
      href={href}
      scroll={false}
      aria-expanded={isExpanded}
      className="flex items-center gap-1 font-medium text-accent"
    >
      <TableIcon name={isExpanded ? "expanded" : "collapsed"} className="-ml-0.5 size-4" />
      {`${formatCount(changeCount)} changes`}
    </Link>
  );
}

/** The change of a bulk edit whose values differ. Without `from`, all of its new values are `to`. */
export function SampleCell({ from, to }: { from?: string; to: string }): ReactNode {
  return from === undefined ? (
    <span className="text-muted">
      <i>various</i> →{" "}
      <span className="font-medium text-ink">
        <Value line value={to} />
      </span>
    </span>
  ) : (
    <div className="flex items-baseline gap-1.5 text-muted">
      <span className="shrink-0">
        <i>various</i>, such as
      </span>
      <Diff line from={from} to={to} />
    </div>
  );
}
