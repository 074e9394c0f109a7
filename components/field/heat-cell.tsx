"use client";

import type { CSSProperties, ReactNode } from "react";
import { formatCount } from "#components/ui/format.ts";
import { Link } from "#components/ui/link.tsx";

/** `heat` is the opacity of the background, in percent. */
export function HeatCell({ count, heat, href }: { count: number; heat: number; href?: string }): ReactNode {
  if (count === 0) return <span className="heat-cell text-muted">0</span>;
  const props = {
    className: "heat-cell",
    style: { "--heat": `${heat}%` } as CSSProperties,
    children: formatCount(count),
  };
  return href ? <Link href={href} {...props} /> : <span {...props} />;
}
