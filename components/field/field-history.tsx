import type { ReactElement } from "react";
import { NoChanges } from "#components/changes/no-changes.tsx";
import { buildFeedPath, type FeedParams } from "#components/changes/params.ts";
import { BarList } from "#components/charts/bar-list.tsx";
import { ChartPanel } from "#components/charts/chart-panel.tsx";
import { ChangesChart, RangeSelector } from "#components/charts/time.tsx";
import { Pager } from "#components/data-table/pager.tsx";
import { RestrictionBadge } from "#components/fields/restriction-badge.tsx";
import { ExportMenu } from "#components/ui/export-menu.tsx";
import { formatFieldLabel } from "#components/ui/field-label.ts";
import { formatDayRange, formatQuantity } from "#components/ui/format.ts";
import { Link } from "#components/ui/link.tsx";
import { PageFrame } from "#components/ui/page-frame.tsx";
import { formatLineValue, truncateText } from "#components/ui/value.tsx";
import type { Field } from "#lib/catalog/catalog.ts";
import { toFilterValue } from "#lib/queries/changes/change-filter.ts";
import { countChangesByDay, groupChangesByPeriod } from "#lib/queries/changes/count-changes.ts";
import { isNumericField } from "#lib/queries/entities/history-conditions.ts";
import { getFieldRange } from "#lib/queries/fields/get-field-range.ts";
import { listValueTransitions } from "#lib/queries/fields/list-value-transitions.ts";
import { fetchNumberedPage } from "#lib/queries/listing.ts";
import { sumInRange } from "#lib/queries/periods.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import { addManagerLabels } from "#lib/queries/search/label-managers.ts";
import { renderNumbers } from "./numbers.tsx";
import { buildFieldPagePath, buildValuesQuery, type FieldParams } from "./params.ts";
import { renderValuesOverTime } from "./values.tsx";

const TRANSITIONS_PER_PAGE = 20;
const MAX_BAR_COUNT = 45;

export async function renderFieldHistory(
  context: QueryContext,
  field: Field,
  params: FieldParams,
): Promise<ReactElement> {
  const { range } = params;
  const { name } = context.collection;
  const { filter, dates, days } = await getFieldRange(context, field, range);
  const isNumeric = isNumericField(field) && field !== context.roles.manager;
  const [changes, pairs, values] = await Promise.all([
    countChangesByDay(context, { ...filter, field: [field.name] }),
    // Nearly every change of an amount of money is a different pair.
    field.type !== "money" &&
      field !== context.roles.pay &&
      fetchNumberedPage(listValueTransitions(context, field, filter), params.pairs, TRANSITIONS_PER_PAGE),
    isNumeric
      ? renderNumbers(context, field, params, days)
      : renderValuesOverTime(context, buildValuesQuery(field, days, params), params.page),
  ]);
  const labelledField = await addManagerLabels(
    context,
    field,
    pairs ? pairs.rows.flatMap(({ oldValue, newValue }) => [oldValue, newValue]) : [],
  );
  const total = sumInRange(changes, "changes");
  const periods = groupChangesByPeriod(changes, MAX_BAR_COUNT, range === "all" ? undefined : dates);
  const buildChangesPath = (overrides: Partial<FeedParams> = {}): string =>
    buildFeedPath(name, { field: [field.name], ...filter, unfold: true, ...overrides });
  const title = (
    <span className="flex flex-wrap items-center gap-2">
      <bdi>{truncateText(formatFieldLabel(field))}</bdi>
      <RestrictionBadge field={field} />
    </span>
  );
  const description = (
    <>
      <Link href={buildChangesPath()} className="link">
        {formatQuantity(total, "change")}
      </Link>
      {range === "all" ? " in all" : `, ${formatDayRange(dates)}`}, without opening values
    </>
  );
  const exportMenu = (
    <ExportMenu view="pairs" collection={name} params={{ field: field.name }} label="Export pairs" />
  );
  return (
    <PageFrame
      title={title}
      description={description}
      actions={
        <RangeSelector
          path={buildFieldPagePath(name, field, {
            on: params.on,
            by: params.by,
            group: params.group,
            unit: params.unit,
          })}
          range={range}
        />
      }
    >
      {isNumeric && values}
      {total === 0 ? (
        <div className="rounded-lg border bg-surface">
          <NoChanges context={context} />
        </div>
      ) : (
        <div className={`grid gap-4 ${pairs ? "lg:grid-cols-2" : ""}`}>
          <ChartPanel title="Changes" description={`${formatFieldLabel(field)} · Each ${periods[0]?.unit}`}>
            <ChangesChart periods={periods} buildHref={buildChangesPath} />
          </ChartPanel>
          {pairs && (
            <ChartPanel
              flush
              title="From → to"
              description={`${formatFieldLabel(field)} · Most frequent first`}
              actions={exportMenu}
            >
              <div key={pairs.page} className="max-h-48 overflow-y-auto p-3">
                <BarList
                  label="Most frequent changes"
                  items={pairs.rows.map(({ oldValue, newValue, changes: count }) => ({
                    label: formatLineValue(oldValue, labelledField),
                    newLabel: formatLineValue(newValue, labelledField),
                    count,
                    href: buildChangesPath({
                      old: [toFilterValue(oldValue)],
                      new: [toFilterValue(newValue)],
                    }),
                  }))}
                />
              </div>
              <Pager
                param="pairs"
                page={pairs.page}
                total={pairs.total}
                pageSize={TRANSITIONS_PER_PAGE}
                noun="pair"
              />
            </ChartPanel>
          )}
        </div>
      )}
      {!isNumeric && values}
    </PageFrame>
  );
}
