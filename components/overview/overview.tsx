import type { ReactElement, ReactNode } from "react";
import { renderWithSkeleton } from "#app/_server/render-with-skeleton.tsx";
import { NoChanges } from "#components/changes/no-changes.tsx";
import { buildFeedPath } from "#components/changes/params.ts";
import { BarList } from "#components/charts/bar-list.tsx";
import { ChartPanel } from "#components/charts/chart-panel.tsx";
import { ChangesChart, RangeSelector } from "#components/charts/time.tsx";
import { HeadcountCharts } from "#components/headcount/charts.tsx";
import { buildHeadcountPath } from "#components/headcount/params.ts";
import { EmptyCollection } from "#components/ui/empty-collection.tsx";
import { ExportMenu } from "#components/ui/export-menu.tsx";
import { formatFieldLabel } from "#components/ui/field-label.ts";
import { formatDate, formatDayRange, formatTime } from "#components/ui/format.ts";
import { TextLink } from "#components/ui/link.tsx";
import { PageFrame } from "#components/ui/page-frame.tsx";
import { buildCollectionPath } from "#components/ui/paths.ts";
import { Skeleton } from "#components/ui/skeleton.tsx";
import { formatLineValue } from "#components/ui/value.tsx";
import { countChangesByField, type FieldCount } from "#lib/queries/changes/count-changes.ts";
import { getLastSyncTime, getOverview } from "#lib/queries/get-overview.ts";
import type { RangePreset } from "#lib/queries/periods.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import type { QueryServices } from "#lib/queries/services.ts";
import { toLocalTime } from "#lib/time.ts";
import { AttentionPanel } from "./attention.tsx";
import { renderMovers } from "./movers.tsx";
import type { OverviewProps } from "./summary-figures.tsx";
import { SummaryFigures } from "./summary-figures.tsx";

const MAX_VISIBLE_FIELDS = 7;

export async function renderOverview(
  context: QueryContext,
  { range }: { range: RangePreset | null },
  services: QueryServices,
): Promise<ReactElement> {
  if (context.isEmpty) {
    return (
      <PageFrame title="Overview">
        <EmptyCollection context={context} />
      </PageFrame>
    );
  }
  const { name } = context.collection;
  const [overview, lastSyncTime] = await Promise.all([
    getOverview(context, range),
    getLastSyncTime(services, context),
  ]);
  const { department } = context.roles;
  const [movers, fields] = await Promise.all([
    department &&
      overview.periods.length > 0 &&
      renderWithSkeleton(renderMovers(context, department, overview.dates), <Skeleton className="h-52" />),
    countChangesByField(context, overview.dates),
  ]);
  const bridgePath = buildHeadcountPath(name, overview.dates);
  const latest = context.snapshots.at(-1);
  const localSyncTime = toLocalTime(lastSyncTime, context.timeZone);
  const snapshot =
    latest && formatDate(latest.at) !== formatDate(localSyncTime)
      ? ` · Latest snapshot ${formatDate(latest.at)}`
      : "";
  const period = overview.periods.length > 0 ? `${formatDayRange(overview.dates)} · ` : "";
  const actions = (
    <>
      <RangeSelector path={buildCollectionPath(name, "overview")} range={overview.range} />
      <ExportMenu view="overview" collection={name} />
    </>
  );
  return (
    <PageFrame
      title="Overview"
      description={`${period}Data last arrived ${formatTime(localSyncTime, context.timeZone)}${snapshot}`}
      actions={actions}
    >
      <SummaryFigures context={context} overview={overview} />
      <div className="grid gap-4 lg:grid-cols-2">
        {overview.periods.length > 0 && (
          <HeadcountCharts
            scope={{ context, dates: overview.dates }}
            periods={overview.periods.map((period) => ({
              ...period,
              hires: period.joined,
              rehires: period.returned,
              terminations: period.left,
            }))}
            actions={<TextLink href={bridgePath}>Open the bridge</TextLink>}
          />
        )}
        {department && movers && (
          <ChartPanel
            title="Largest movers"
            description={`Net change by ${formatFieldLabel(department)}, ${formatDayRange(overview.dates)}`}
            actions={<TextLink href={bridgePath}>All groups</TextLink>}
          >
            {movers}
          </ChartPanel>
        )}
        <div className={`grid min-w-0 ${movers ? "" : "lg:col-span-2"}`}>
          <AttentionPanel context={context} overview={overview} />
        </div>
        <Changes context={context} overview={overview} fields={fields} />
      </div>
    </PageFrame>
  );
}

function Changes({ context, overview, fields }: OverviewProps & { fields: FieldCount[] }): ReactNode {
  const { name } = context.collection;
  const { periods, dates } = overview;
  if (overview.changes === 0) {
    return (
      <div className="rounded-lg border bg-surface lg:col-span-2">
        <NoChanges context={context} />
      </div>
    );
  }
  const allFields = <TextLink href={buildCollectionPath(name, "fields")}>All fields</TextLink>;
  return (
    <>
      <ChartPanel title="Changes" description={`Each ${periods[0]?.unit}, without opening values`}>
        <ChangesChart periods={periods} buildHref={(period) => buildFeedPath(name, period)} />
      </ChartPanel>
      <ChartPanel title="Most-changed fields" description="By number of changes" actions={allFields}>
        <BarList
          label="Most-changed fields"
          items={fields.slice(0, MAX_VISIBLE_FIELDS).map(({ field: id, changes }) => {
            const field = context.getField(id);
            const href = buildFeedPath(name, { ...dates, field: [field.name] });
            return { label: formatLineValue(formatFieldLabel(field)), count: changes, href };
          })}
        />
      </ChartPanel>
    </>
  );
}
