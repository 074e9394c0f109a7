"use client";

import type { CSSProperties, ReactNode } from "react";
import { Diff } from "#components/ui/diff.tsx";
import { formatCount } from "#components/ui/format.ts";
import { Link } from "#components/ui/link.tsx";
import { Value } from "#components/ui/value.tsx";

export interface BarListItem {
  /** A result of `formatLineValue`. */
  label: string;
  /** If set, the item is the change from `label` to this value. */
  newLabel?: string;
  /** Displayed after the label. */
  note?: string;
  count: number;
  /** Displayed instead of `count`. */
  countText?: string;
  href: string;
  current?: boolean;
}

/** A ranked list with bars. Each item links to the rows that it counts. */
export function BarList({
  label,
  items,
  preserveScroll,
}: {
  label: string;
  items: readonly BarListItem[];
  /** Preserves the scroll position, for links to the current page. */
  preserveScroll?: boolean;
}): ReactNode {
  const maxCount = Math.max(...items.map(({ count }) => count));
  const countWidth = formatCount(maxCount).length + (items[0]?.countText ? 1 : 0);
  return (
    <ol
      data-chart
      aria-label={label}
      className="grid grid-cols-1 gap-0.5"
      style={{ "--count-width": `${countWidth}ch` } as CSSProperties}
    >
      {items.map(({ label: text, newLabel, note, count, countText, href, current }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: the index is the rank, and neither `label` nor `href` is unique
        <li key={index}>
          <Link
            href={href}
            scroll={!preserveScroll}
            aria-current={current ? "true" : undefined}
            className="bar-item"
          >
            <div style={{ backgroundSize: `${((100 * count) / maxCount).toFixed(2)}% 100%` }}>
              {newLabel === undefined ? <Value line value={text} /> : <Diff line from={text} to={newLabel} />}
              {note && <span className="ml-2 shrink-0 text-muted text-xs tabular-nums">{note}</span>}
            </div>
            <span>{countText ?? formatCount(count)}</span>
          </Link>
        </li>
      ))}
    </ol>
  );
}
