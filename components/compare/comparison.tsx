import type { ReactElement } from "react";
import { renderWithSkeleton } from "#app/_server/render-with-skeleton.tsx";
import { Callout } from "#components/ui/callout.tsx";
import { DateControl } from "#components/ui/date-control.tsx";
import { EmptyCollection } from "#components/ui/empty-collection.tsx";
import { ExportMenu } from "#components/ui/export-menu.tsx";
import { formatDay, formatTimeZone } from "#components/ui/format.ts";
import { getCountLabels, getPopulationLabel } from "#components/ui/labels.ts";
import { PageFrame } from "#components/ui/page-frame.tsx";
import { TableSkeleton } from "#components/ui/skeleton.tsx";
import { resolveComparisonDates } from "#lib/queries/compare/comparison-dates.ts";
import { countMovementsByDay, getLastDay } from "#lib/queries/movements/count-movements-by-day.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import { renderDifferences } from "./differences.tsx";
import type { CompareParams } from "./params.ts";
import { renderReconciliation } from "./reconciliation.tsx";

export async function renderComparison(context: QueryContext, params: CompareParams): Promise<ReactElement> {
  if (context.isEmpty) {
    return (
      <PageFrame title="Compare two dates">
        <EmptyCollection context={context} />
      </PageFrame>
    );
  }
  const movementDays = countMovementsByDay(context, "employed", {
    to: [params.from, params.to].filter(Boolean).sort().at(-1),
  });
  // Only a date before the first snapshot depends on `movementDays`. Otherwise all queries start together.
  let dates = resolveComparisonDates(context, params, []);
  if (dates.historyStart) dates = resolveComparisonDates(context, params, await movementDays);
  // The differences query reads every change between the dates, so it is streamed and does not delay the
  // headcount.
  const [headcount, fields] = await Promise.all([
    renderReconciliation(context, dates, movementDays),
    renderWithSkeleton(renderDifferences(context, dates, params), <TableSkeleton rows={8} />),
  ]);
  const actions = (
    <>
      <DateControl label="From" param="from" fallback={dates.from} />
      <DateControl label="To" param="to" fallback={dates.to} />
      <ExportMenu view="reconciliation" collection={context.collection.name} label="Export movements" />
    </>
  );
  return (
    <PageFrame
      title="Compare two dates"
      description={`${getCountLabels(context).all} ${getPopulationLabel(context)} at the end of each day, in ${formatTimeZone(context.timeZone)}${dates.to > getLastDay(context) ? ", including scheduled changes" : ""}`}
      actions={actions}
    >
      {dates.historyStart && (
        <Callout>
          History starts with the snapshot of {formatDay(dates.historyStart)}. Earlier dates are not known, so
          the comparison starts there.
        </Callout>
      )}
      {headcount}
      {fields}
    </PageFrame>
  );
}
