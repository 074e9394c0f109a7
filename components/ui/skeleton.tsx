"use client";

import type { ReactNode } from "react";

export function Skeleton({ className }: { className: string }): ReactNode {
  return <div className={`rounded bg-line motion-safe:animate-pulse ${className}`} />;
}

export function TableSkeleton({ rows = 12 }: { rows?: number }): ReactNode {
  return (
    <div className="divide-y rounded-lg border bg-surface">
      {Array.from({ length: rows }, (_, row) => row).map((row) => (
        <div key={row} className="grid h-9 grid-cols-4 items-center gap-6 px-3">
          {["w-3/4", "w-1/2", "w-2/3", "w-2/5"].map((width) => (
            <Skeleton key={width} className={`h-3 ${width}`} />
          ))}
        </div>
      ))}
    </div>
  );
}

/** The loading state of a `PageFrame`. By default it contains a toolbar and a table. */
export function PageSkeleton({ children }: { children?: ReactNode }): ReactNode {
  return (
    <div role="status" aria-label="Loading" className="page">
      <div className="grid h-12 content-center gap-2">
        <Skeleton className="h-5 w-40" />
        <Skeleton className="h-3 w-64" />
      </div>
      {children ?? (
        <>
          <Skeleton className="h-8 w-72" />
          <TableSkeleton />
        </>
      )}
    </div>
  );
}
