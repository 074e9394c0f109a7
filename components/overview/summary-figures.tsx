import type { ReactNode } from "react";
import { buildFeedPath } from "#components/changes/params.ts";
import { type Figure, Figures } from "#components/charts/figures.tsx";
import { buildDirectoryPath } from "#components/directory/params.ts";
import { getMovementLabel, MOVEMENT_EVENTS } from "#components/events/labels.ts";
import { buildEventsPath } from "#components/events/params.ts";
import { formatCount, formatDayRange, formatRate, formatSigned } from "#components/ui/format.ts";
import { getCountLabels } from "#components/ui/labels.ts";
import type { Overview } from "#lib/queries/get-overview.ts";
import { computeRate } from "#lib/queries/headcount/get-headcount-bridge.ts";
import { MOVEMENT_KINDS, type MovementKind } from "#lib/queries/movements/list-movements.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";

export interface OverviewProps {
  context: QueryContext;
  overview: Overview;
}

export function SummaryFigures({ context, overview }: OverviewProps): ReactNode {
  const { name, isStaff } = context.collection;
  const { dates, opening, closing, previous } = overview;
  const formatPrevious = (key: MovementKind | "changes"): string | undefined =>
    previous && `previously ${formatCount(previous[key])}`;
  const attrition: Figure = {
    label: "Attrition",
    count: formatRate(computeRate(overview.left, overview)),
    href: buildEventsPath(name, { ...dates, event: "termination" }),
    note: previous && `previously ${formatRate(computeRate(previous.left, previous))}`,
  };
  const figures: Figure[] = [
    {
      label: getCountLabels(context).total,
      count: closing,
      href: buildDirectoryPath(name),
      note:
        closing === opening ? "unchanged" : `${formatSigned(closing - opening)} from ${formatCount(opening)}`,
    },
    ...MOVEMENT_KINDS.map((kind) => ({
      label: getMovementLabel(context, kind).many,
      count: overview[kind],
      href: buildEventsPath(name, { ...dates, event: MOVEMENT_EVENTS[kind] }),
      note: formatPrevious(kind),
    })),
    ...(isStaff ? [attrition] : []),
    {
      label: "Changes",
      count: overview.changes,
      href: buildFeedPath(name, dates),
      note: formatPrevious("changes"),
    },
  ];
  return (
    <div className="grid grid-cols-1 gap-1.5">
      <Figures label="Totals" figures={figures} />
      <p className="px-1 text-muted text-xs empty:hidden">
        {previous && `The previous period is ${formatDayRange(previous.dates)}. `}
        {isStaff && "Attrition is terminations ÷ the average of the opening and closing headcount."}
      </p>
    </div>
  );
}
