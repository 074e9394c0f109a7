"use client";

import type { ReactNode } from "react";
import { formatCount } from "./format.ts";
import { Link } from "./link.tsx";

export interface Segment {
  label: string;
  count?: number;
  href: string;
  current: boolean;
}

/** A segmented control whose segments link to views of one page. */
export function Segmented({ label, segments }: { label: string; segments: readonly Segment[] }): ReactNode {
  return (
    <nav
      aria-label={label}
      className="inline-flex max-w-full shrink-0 flex-wrap rounded-md bg-raised p-0.5 print:hidden"
    >
      {segments.map(({ label: text, count, href, current }) => (
        <Link
          key={text}
          href={href}
          scroll={false}
          aria-current={current ? "true" : undefined}
          className={`flex h-7 items-center whitespace-nowrap rounded border px-2 sm:px-2.5 font-medium -outline-offset-2 ${current ? "bg-surface" : "border-transparent text-muted hover:text-ink"}`}
        >
          {text}
          {count !== undefined && (
            <span className="whitespace-pre font-normal text-muted tabular-nums"> {formatCount(count)}</span>
          )}
        </Link>
      ))}
    </nav>
  );
}
