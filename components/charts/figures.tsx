"use client";

import type { ReactNode } from "react";
import { formatNumber } from "#components/ui/format.ts";
import { Link } from "#components/ui/link.tsx";

export interface Figure {
  label: string;
  /** A number is formatted with thousands separators. */
  count: number | string;
  href: string | undefined;
  note?: string;
  /** The arithmetic operator displayed before this figure. */
  operator?: string;
}

/** A row of summary numbers. Each links to the rows that it counts. */
export function Figures({ label, figures }: { label: string; figures: readonly Figure[] }): ReactNode {
  return (
    <ul aria-label={label} className="flex flex-wrap gap-px overflow-hidden rounded-lg border bg-line">
      {figures.map(({ label: name, count, href, note, operator }) => (
        <li key={name} className="relative grow basis-36 sm:basis-28 bg-surface">
          {operator && (
            <span className="absolute top-3 left-4 grid place-items-center text-muted lg:top-1/2 lg:-left-2.5 lg:size-5 lg:-translate-y-1/2 lg:rounded-full lg:border lg:bg-surface lg:leading-none">
              {operator}
            </span>
          )}
          <Link
            href={href}
            className={`grid h-full content-start py-3 pr-2 -outline-offset-2 [&[href]]:hover:bg-raised ${operator ? "pl-4 lg:pl-6" : "pl-4"}`}
          >
            <span className={`font-medium text-muted ${operator ? "max-lg:indent-3.5" : ""}`}>{name}</span>{" "}
            <span className="font-semibold text-2xl tabular-nums tracking-tight">
              {typeof count === "string" ? count : formatNumber(count)}
            </span>{" "}
            {note && <span className="text-muted text-xs">{note}</span>}
          </Link>
        </li>
      ))}
    </ul>
  );
}
