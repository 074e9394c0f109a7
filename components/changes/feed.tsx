import { isDeepStrictEqual } from "node:util";
import type { ReactElement, ReactNode } from "react";
import { ChartDownload } from "#components/charts/chart-download.tsx";
import { ChangesChart } from "#components/charts/time.tsx";
import { DataTable } from "#components/data-table/data-table.tsx";
import { Pager } from "#components/data-table/pager.tsx";
import { Empty } from "#components/ui/empty.tsx";
import { ExportMenu } from "#components/ui/export-menu.tsx";
import { formatQuantity, formatTimeZone } from "#components/ui/format.ts";
import { ButtonLink } from "#components/ui/link.tsx";
import { PageFrame } from "#components/ui/page-frame.tsx";
import { groupChangesByPeriod } from "#lib/queries/changes/count-changes.ts";
import { getFeedPage } from "#lib/queries/changes/get-feed-page.ts";
import { PAGE_SIZE } from "#lib/queries/paging.ts";
import { sumInRange } from "#lib/queries/periods.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import { buildFilterChips, buildFilteredFeedPath, dropHiddenFilters } from "./filters.ts";
import { NoChanges } from "./no-changes.tsx";
import { buildFeedPath, type FeedParams, getDefaultSort, isOldestFirst } from "./params.ts";
import { buildFeedColumns, buildFeedRows } from "./rows.tsx";
import { ChangeTabs } from "./tabs.tsx";
import { Toolbar } from "./toolbar.tsx";

const MAX_BAR_COUNT = 64;

export async function renderFeed(context: QueryContext, urlParams: FeedParams): Promise<ReactElement> {
  const params = dropHiddenFilters(context, urlParams);
  const { name } = context.collection;
  const options = { ...params, oldestFirst: isOldestFirst(params) };
  const { days, lines, page, totalLines } = await getFeedPage(context, params, options);
  const total = sumInRange(days, "changes");
  const periods = groupChangesByPeriod(days, MAX_BAR_COUNT);
  const actions = (
    <>
      <ChangeTabs collection={name} current="fields" dates={params} />
      <ExportMenu view="changes" collection={name} />
    </>
  );
  const hasBulkEdits = totalLines < total;
  return (
    <PageFrame
      title="Changes"
      description={`${formatQuantity(total, "change")}${hasBulkEdits ? ", with bulk edits collapsed" : ""} · times are ${formatTimeZone(context.timeZone)}`}
      actions={actions}
    >
      <Toolbar
        context={context}
        params={params}
        days={days}
        hasDroppedFilter={!isDeepStrictEqual(params, urlParams)}
      />
      {periods.length > 3 && (
        <section className="-mb-2 grid grid-cols-[minmax(0,1fr)_auto] items-center gap-1">
          <ChangesChart
            compact
            periods={periods}
            buildHref={(dates) => buildFilteredFeedPath(context, params, dates)}
          />
          <ChartDownload />
        </section>
      )}
      <DataTable
        pinned
        stacked
        label="Changes"
        defaultSort={getDefaultSort(params)}
        columns={buildFeedColumns(context, params)}
        rows={buildFeedRows(context, params, lines)}
        empty={<EmptyFeed context={context} params={params} />}
        footer={
          <Pager page={page} pageSize={PAGE_SIZE} total={totalLines} noun={hasBulkEdits ? "row" : "change"} />
        }
      />
    </PageFrame>
  );
}

function EmptyFeed({ context, params }: { context: QueryContext; params: FeedParams }): ReactNode {
  const openings = !params.openings && (
    <ButtonLink href={buildFilteredFeedPath(context, params, { openings: true })}>
      Show opening values
    </ButtonLink>
  );
  if (context.isEmpty || (buildFilterChips(context, params).length === 0 && params.timing === "effective"))
    return <NoChanges context={context} actions={openings} />;
  const reasons = {
    effective: "Opening values (the values that each record first arrived with) are hidden by default.",
    backdated: "A change is back-dated if a sync after its effective date did not include it yet.",
    scheduled: "A change is scheduled if the source dates it in the future.",
  };
  const actions = (
    <>
      <ButtonLink href={buildFeedPath(context.collection.name)}>Clear filters</ButtonLink>
      {params.timing === "effective" && openings}
    </>
  );
  return (
    <Empty title="No changes match" actions={actions}>
      {reasons[params.timing]}
    </Empty>
  );
}
