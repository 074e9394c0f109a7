"use client";

import { type ReactNode, useEffect, useRef } from "react";
import { Avatar } from "#components/ui/avatar.tsx";
import { formatCount } from "#components/ui/format.ts";
import { Link } from "#components/ui/link.tsx";
import { Value } from "#components/ui/value.tsx";
import type { OrgChangeKind, OrgProblem } from "#lib/queries/org/get-org-chart.ts";
import { ChangeBadge, ProblemBadge } from "./badges.tsx";

const CARD = "min-w-0 rounded-lg border bg-surface shadow-xs";

/** The text properties of these types are results of `formatLineValue`. */
export interface Report {
  href: string;
  name: string;
  totalReports: number;
  change?: OrgChangeKind;
}

export interface Person extends Report {
  title: string;
  department: string;
  problem?: OrgProblem;
}

interface Props {
  ancestors: Pick<Person, "href" | "name" | "title">[];
  focused?: Person;
  /** The direct reports of `focused`, or without it the people who have no manager. */
  cards: (Person & { reports: Report[]; omittedReportCount: number })[];
  /** Whether the viewer has a row scope. */
  isScoped: boolean;
}

export function OrgCards({ ancestors, focused, cards, isScoped }: Props): ReactNode {
  const focusedCard = useRef<HTMLDivElement>(null);
  const focusedHref = focused?.href;
  const previousHref = useRef(focusedHref);
  useEffect(() => {
    // The clicked card is unmounted, and the card that replaces it may be outside the viewport.
    if (previousHref.current !== focusedHref && document.activeElement === document.body)
      focusedCard.current?.querySelector("a")?.focus();
    previousHref.current = focusedHref;
  }, [focusedHref]);
  return (
    <>
      <ol aria-label="Managers above" className="grid max-w-full justify-items-center empty:hidden">
        {ancestors.map(({ href, name, title }) => (
          <li
            key={href}
            data-row
            className="grid max-w-full grid-cols-1 justify-items-center after:h-3 after:border-line-strong after:border-l"
          >
            <Link
              href={href}
              scroll={false}
              className={`${CARD} flex max-w-full gap-2 rounded-full px-3 py-1 hover:bg-raised`}
            >
              <span className="min-w-0 font-medium">
                <Value line value={name} />
              </span>
              {title && (
                <span className="min-w-0 text-muted">
                  <Value line value={title} />
                </span>
              )}
            </Link>
          </li>
        ))}
      </ol>
      {focused && (
        <div ref={focusedCard} data-row className={`${CARD} w-72 max-w-full border-accent`}>
          <Summary person={focused} isScoped={isScoped} />
        </div>
      )}
      {focused && cards.length > 0 && <div className="h-4 border-line-strong border-l" />}
      <ul
        aria-label={focused ? "Direct reports" : "People without a manager"}
        className={`flex max-w-full flex-wrap items-start justify-center gap-3 empty:hidden ${focused ? "rounded-t-xl border-line-strong border-t px-3 pt-4" : ""}`}
      >
        {cards.map((card) => (
          <li key={card.href} data-row className={`${CARD} w-62 max-sm:w-full`}>
            <Summary person={card} isScoped={isScoped} />
            <ul className="border-t p-1.5 empty:hidden">
              {card.reports.map((report) => (
                <ReportItem key={report.href} {...report} />
              ))}
              {card.omittedReportCount > 0 && (
                <li className="px-1.5 py-1 text-muted text-xs">
                  and {formatCount(card.omittedReportCount)} more
                </li>
              )}
            </ul>
          </li>
        ))}
      </ul>
    </>
  );
}

function Summary({ person, isScoped }: { person: Person; isScoped: boolean }): ReactNode {
  const { href, name, title, department, change, problem, totalReports } = person;
  return (
    <Link
      href={href}
      scroll={false}
      className="flex items-start gap-2.5 rounded-lg p-3 -outline-offset-2 hover:bg-raised"
    >
      <Avatar name={name} />
      <span className="grid min-w-0 grow grid-cols-1">
        <span className="font-semibold">
          <Value line value={name} />
        </span>
        {title && (
          <span className="text-muted">
            <Value line value={title} />
          </span>
        )}
        {department && (
          <span className="text-muted text-xs">
            <Value line value={department} />
          </span>
        )}
        {(change || problem) && (
          <span className="mt-1 flex flex-wrap gap-1">
            <ChangeBadge kind={change} />
            <ProblemBadge problem={problem} isScoped={isScoped} />
          </span>
        )}
      </span>
      {totalReports > 0 && (
        <span
          title="Everyone below them"
          className="rounded bg-accent-soft px-1.5 py-0.5 font-medium text-accent text-xs tabular-nums"
        >
          {formatCount(totalReports)}
          <span className="sr-only"> below them</span>
        </span>
      )}
    </Link>
  );
}

function ReportItem({ href, name, change, totalReports }: Report): ReactNode {
  return (
    <li>
      <Link href={href} scroll={false} className="flex h-7 items-center gap-2 rounded px-1.5 hover:bg-raised">
        <span className="min-w-0 grow">
          <Value line value={name} />
        </span>
        <ChangeBadge kind={change} />
        {totalReports > 0 && (
          <span className="text-muted text-xs tabular-nums">{formatCount(totalReports)}</span>
        )}
      </Link>
    </li>
  );
}
