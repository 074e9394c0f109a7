"use client";

import { ChevronsUpDown } from "lucide-react";
import type { ReactNode } from "react";
import { type Cell, renderCell } from "#components/data-table/cell.tsx";
import { Badge } from "#components/ui/badge.tsx";
import { formatQuantity } from "#components/ui/format.ts";
import { type Kind, KindBadge } from "#components/ui/kind-badge.tsx";
import { Link } from "#components/ui/link.tsx";
import { Value } from "#components/ui/value.tsx";

export interface Entry {
  key: string;
  kind: Kind;
  /** The field's label, or the date in a list that is grouped by field. */
  label: string;
  change: Cell;
  isMovement: boolean;
  isScheduled: boolean;
  duration: string;
  recorded: string;
  changedBy: string;
}

export interface EntryGroup {
  title: string;
  /** The URL of the record on this group's date. */
  href?: string;
  recorded: string;
  entries: Entry[];
  collapsedCount: number;
}

interface Props {
  groups: readonly EntryGroup[];
  byField?: boolean;
  /** The URL that expands the collapsed initial values. */
  expandHref: string;
}

export function EntryGroups({ groups, byField, expandHref }: Props): ReactNode {
  const layout = byField
    ? "xl:grid-cols-[9rem_minmax(0,1fr)] [--columns:5.25rem_minmax(0,min(32%,16rem))_minmax(0,1fr)_auto]"
    : "xl:grid-cols-[16.5rem_minmax(0,1fr)] [--columns:5.25rem_minmax(0,min(21%,12.5rem))_minmax(0,1fr)_auto]";
  return groups.map(({ title, href, recorded, entries, collapsedCount }) => (
    <section
      key={entries[0]?.key ?? title}
      className={`grid grid-cols-1 gap-x-3 px-3 py-1 not-first:border-t ${layout}`}
    >
      <h2 className="wrap-anywhere break-after-avoid py-1.5 font-semibold">
        {href ? (
          <Link scroll={false} href={href} title="Show the record on this date" className="hover:underline">
            {title}
          </Link>
        ) : (
          <bdi>{title}</bdi>
        )}
        {recorded && " "}
        {recorded && (
          <span className="ml-1 whitespace-nowrap font-normal text-muted text-xs">{recorded}</span>
        )}
      </h2>
      <ul>
        {entries.map(renderEntry)}
        {collapsedCount > 0 && (
          <li data-row className="py-1.5">
            <Link
              scroll={false}
              href={expandHref}
              className="inline-flex items-center gap-1.5 text-muted hover:text-ink"
            >
              <ChevronsUpDown className="size-3.5 print:hidden" />
              <span>
                <span className="print:hidden">Show </span>
                {formatQuantity(collapsedCount, "initial value")}
              </span>
            </Link>
          </li>
        )}
      </ul>
    </section>
  ));
}

function renderEntry({
  key,
  kind,
  label,
  change,
  isMovement,
  isScheduled,
  duration,
  recorded,
  changedBy,
}: Entry): ReactNode {
  return (
    <li
      key={key}
      data-row
      tabIndex={-1}
      className={isMovement ? "timeline-entry [--columns:7.5rem_auto_minmax(0,1fr)_auto]" : "timeline-entry"}
    >
      <KindBadge kind={kind} />
      <bdi>{label}</bdi>
      {renderCell(change) ?? <div />}
      <div>
        {isScheduled ? <Badge tone="accent">Scheduled</Badge> : duration && <span>{duration}</span>}
        {recorded && <span>{recorded}</span>}
        {changedBy && (
          <span>
            by <Value line value={changedBy} />
          </span>
        )}
      </div>
    </li>
  );
}
