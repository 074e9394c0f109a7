import type { ReactElement } from "react";
import { NoChanges } from "#components/changes/no-changes.tsx";
import { BarList } from "#components/charts/bar-list.tsx";
import { ChartDownload } from "#components/charts/chart-download.tsx";
import { createCell } from "#components/data-table/cell.tsx";
import { ChangeCell } from "#components/data-table/cell-components.tsx";
import { buildEntityCell, buildFieldCell, formatChange } from "#components/data-table/cells.tsx";
import { DataTable } from "#components/data-table/data-table.tsx";
import { Pager } from "#components/data-table/pager.tsx";
import { Empty } from "#components/ui/empty.tsx";
import { ExportMenu } from "#components/ui/export-menu.tsx";
import { formatFieldLabel } from "#components/ui/field-label.ts";
import { DroppedFilterNote } from "#components/ui/filter-bar.tsx";
import { capitalize, formatCount, formatDay } from "#components/ui/format.ts";
import { getPopulationLabel } from "#components/ui/labels.ts";
import { ButtonLink } from "#components/ui/link.tsx";
import { Section } from "#components/ui/section.tsx";
import { formatLineValue } from "#components/ui/value.tsx";
import type { ComparisonDates } from "#lib/queries/compare/comparison-dates.ts";
import { getDifferencesPage } from "#lib/queries/compare/list-differences.ts";
import { PAGE_SIZE } from "#lib/queries/paging.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import { buildComparePath, type CompareParams } from "./params.ts";

const MAX_LISTED_FIELDS = 100;

export async function renderDifferences(
  context: QueryContext,
  dates: ComparisonDates,
  params: CompareParams,
): Promise<ReactElement> {
  const { name, noun } = context.collection;
  const result = await getDifferencesPage(context, dates, params);
  // The fields on the current page of differences are always listed, so paging reaches every field.
  const pageFields = new Set(result.differences.map(({ field }) => field));
  const listedFields = result.fields.filter(
    ({ field }, index) => index < MAX_LISTED_FIELDS || pageFields.has(field),
  );
  const buildFieldFilterPath = (field: string | null): string =>
    buildComparePath(name, { ...params, page: 1, field });
  const rows = result.differences.map(({ key, entity, field, oldValue, newValue, hasNewUnit, changes }) => ({
    id: key,
    cells: {
      name: buildEntityCell(context, entity),
      field: buildFieldCell(name, field),
      change: createCell(ChangeCell, formatChange(field, oldValue, newValue, hasNewUnit)),
      changeCount: formatCount(changes),
    },
  }));
  const actions = (
    <>
      {params.field && (
        <ButtonLink href={buildFieldFilterPath(null)} scroll={false} tone="ghost">
          Show all fields
        </ButtonLink>
      )}
      <ChartDownload />
      <ExportMenu view="differences" collection={name} label="Export differences" />
    </>
  );
  return (
    <Section
      title="Net field differences"
      description={`Among those ${getPopulationLabel(context)} on both dates. Excludes values that changed and changed back, and the first observation of a field.`}
      actions={actions}
    >
      {params.field && !context.fields.some((field) => field.name === params.field) && <DroppedFilterNote />}
      <div
        className={`grid grid-cols-1 items-start gap-4 ${result.fields.length > 0 ? "lg:grid-cols-[16rem_minmax(0,1fr)]" : ""}`}
      >
        {result.fields.length > 0 && (
          <div className="max-h-64 overflow-y-auto rounded-lg border bg-surface p-1.5 lg:sticky lg:top-4 lg:max-h-[calc(100dvh-2rem)] print:max-h-none">
            <BarList
              preserveScroll
              label="Fields that differ"
              items={listedFields.map(({ field, differences: count }) => {
                const current = field.name === params.field;
                return {
                  label: formatLineValue(formatFieldLabel(field)),
                  count,
                  current,
                  href: buildFieldFilterPath(current ? null : field.name),
                };
              })}
            />
            {listedFields.length < result.fields.length && (
              <p className="p-1.5 text-muted text-xs">
                And {formatCount(result.fields.length - listedFields.length)} more. The table pages through
                them.
              </p>
            )}
          </div>
        )}
        <DataTable
          pinned
          stacked
          embedded
          label="Net field differences"
          columns={[
            { id: "name", header: capitalize(noun.one), className: "max-w-52" },
            { id: "field", header: "Field", className: "max-w-44" },
            {
              id: "change",
              header: `${formatDay(dates.from)} → ${formatDay(dates.to)}`,
              className: "w-full min-w-64 whitespace-normal!",
            },
            { id: "changeCount", header: "Changes", numeric: true, className: "text-muted max-sm:hidden" },
          ]}
          rows={rows}
          empty={
            context.snapshots.length === 1 && !context.hasStatedTimes ? (
              <NoChanges context={context} />
            ) : (
              <Empty title="No differences">Choose dates that are further apart.</Empty>
            )
          }
          footer={<Pager page={result.page} pageSize={PAGE_SIZE} total={result.total} noun="difference" />}
        />
      </div>
    </Section>
  );
}
