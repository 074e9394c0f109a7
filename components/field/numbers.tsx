import type { ReactElement } from "react";
import { renderWithSkeleton } from "#app/_server/render-with-skeleton.tsx";
import { Figures } from "#components/charts/figures.tsx";
import { buildGroupChips, GroupSelect } from "#components/headcount/group-filter.tsx";
import { Callout } from "#components/ui/callout.tsx";
import { DateControl } from "#components/ui/date-control.tsx";
import { Empty } from "#components/ui/empty.tsx";
import { ExportMenu } from "#components/ui/export-menu.tsx";
import { formatFieldLabel } from "#components/ui/field-label.ts";
import { FilterBar } from "#components/ui/filter-bar.tsx";
import { capitalize, formatCount, formatDay } from "#components/ui/format.ts";
import { getPopulationLabel } from "#components/ui/labels.ts";
import { Section } from "#components/ui/section.tsx";
import { SelectControl } from "#components/ui/select-control.tsx";
import { Skeleton } from "#components/ui/skeleton.tsx";
import { formatDisplayValue } from "#components/ui/value.tsx";
import type { Field } from "#lib/catalog/catalog.ts";
import type { NumberSummary } from "#lib/queries/fields/summarize-numbers.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import { hasHiddenUnit } from "#lib/queries/unit-changes.ts";
import { GroupTable } from "./group-table.tsx";
import { formatUnit, loadNumbers } from "./load-numbers.ts";
import { renderCharts } from "./number-charts.tsx";
import { buildFieldPagePath, type FieldParams } from "./params.ts";
import { buildPeoplePath, roundStatistic, STATISTICS } from "./statistics.ts";

/** Renders the statistics of a numeric field on one day, and their trend over `days`. */
export async function renderNumbers(
  context: QueryContext,
  field: Field,
  params: FieldParams,
  days: readonly string[],
): Promise<ReactElement> {
  if (hasHiddenUnit(context, field))
    return (
      <Callout>
        Statistics are not shown, because you may not see the currency or pay period of these amounts. An
        admin can approve that field or grant you access.
      </Callout>
    );
  const { name, noun } = context.collection;
  const page = await loadNumbers(context, field, params, days.at(-1) as string);
  const { scope, day, totals, total } = page;
  const { groupField, group } = scope;
  const buildPath = (changed: Partial<FieldParams>): string =>
    buildFieldPagePath(name, field, { ...params, page: 1, ...changed });
  const unit = total?.unit.some(Boolean) ? ` · ${formatUnit(total.unit)}` : "";
  const population = `${group === undefined ? "Those" : `${formatDisplayValue(group, groupField) || "Empty"}: those`} ${getPopulationLabel(context)}`;
  const description = `${population} on ${formatDay(day)}${unit}`;
  // A downloaded chart has only its own captions, so they name the field.
  const chartDescriptions = {
    distribution: `${formatFieldLabel(field)} · ${description}`,
    trend: `${formatFieldLabel(field)} · ${population} at each period's end${unit}`,
  };
  return (
    <>
      <FilterBar
        chips={buildGroupChips(scope, buildPath({ group: null }))}
        hasDroppedFilter={params.by !== null && params.by !== groupField?.name}
        end={
          <ExportMenu
            view="statistics"
            collection={name}
            params={{ field: field.name }}
            label="Export statistics"
          />
        }
      >
        <DateControl label="As of" param="on" fallback={day} />
        <GroupSelect
          context={context}
          groupField={groupField}
          excludedField={field}
          dependentParams={["group"]}
        />
        {total && totals.length > 1 && (
          <SelectControl
            label="Unit"
            param="unit"
            fallback={formatUnit(total.unit)}
            options={totals.map((summary) => [
              formatUnit(summary.unit),
              `${formatUnit(summary.unit)} (${formatCount(summary.count)})`,
            ])}
          />
        )}
      </FilterBar>
      {total ? (
        <>
          <Figures
            label="Statistics"
            figures={[
              {
                label: capitalize(noun.many),
                count: total.count,
                href: buildPeoplePath(context, scope, total),
              },
              ...STATISTICS.map(([key, label]) => ({
                label,
                count: roundStatistic(total[key]),
                note: unit.slice(3),
                href: buildPeoplePath(context, scope, total, ...getLinkedRange(total, key)),
              })),
            ]}
          />
          {
            await renderWithSkeleton(
              renderCharts(context, scope, total, days, chartDescriptions, buildPath),
              <Skeleton className="h-70" />,
            )
          }
          {groupField && group === undefined && (
            <Section
              title={`By ${formatFieldLabel(groupField)}`}
              description={`${description}${totals.length > 1 ? ". Other units are counted separately." : ""}`}
            >
              <GroupTable context={context} page={page} total={total} params={params} buildPath={buildPath} />
            </Section>
          )}
        </>
      ) : (
        <div className="rounded-lg border bg-surface">
          <Empty title="No numbers on this date">
            Nobody who was {getPopulationLabel(context)} then had a number in this field.
          </Empty>
        </div>
      )}
    </>
  );
}

/** Returns the range of the values that a statistic links to: those beyond it, or all for the median and the mean. */
function getLinkedRange(total: NumberSummary, key: (typeof STATISTICS)[number][0]): [number, number] {
  if (key === "upperQuartile" || key === "max") return [total[key], total.max];
  return [total.min, key === "median" || key === "mean" ? total.max : total[key]];
}
