import type { ReactElement, ReactNode } from "react";
import { NoChanges } from "#components/changes/no-changes.tsx";
import { Figures } from "#components/charts/figures.tsx";
import { buildRestatementPath } from "#components/restatement/params.ts";
import { Callout } from "#components/ui/callout.tsx";
import { Empty } from "#components/ui/empty.tsx";
import { ExportMenu } from "#components/ui/export-menu.tsx";
import { formatFieldLabel } from "#components/ui/field-label.ts";
import { DateRangeControl, FilterBar } from "#components/ui/filter-bar.tsx";
import {
  capitalize,
  formatCount,
  formatDay,
  formatDayRange,
  formatQuantity,
  formatRate,
} from "#components/ui/format.ts";
import { KnownOnControl, KnownOnNote } from "#components/ui/known-on.tsx";
import { ButtonLink, TextLink } from "#components/ui/link.tsx";
import { PageFrame } from "#components/ui/page-frame.tsx";
import { buildAdminCollectionPath } from "#components/ui/paths.ts";
import { Section } from "#components/ui/section.tsx";
import { Segmented } from "#components/ui/segmented.tsx";
import { isAdmin } from "#lib/auth/viewer.ts";
import { computeRate } from "#lib/queries/headcount/get-headcount-bridge.ts";
import { addDays } from "#lib/queries/periods.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import { BridgeTable } from "./bridge-table.tsx";
import { HeadcountCharts } from "./charts.tsx";
import { listBridgeColumns, listRateColumns } from "./columns.ts";
import { buildGroupChips, GroupSelect } from "./group-filter.tsx";
import { buildBridgeLink } from "./links.ts";
import { type BridgePage, loadBridge } from "./load-bridge.ts";
import { buildHeadcountPath, type HeadcountParams, PERIOD_UNITS } from "./params.ts";

const MAX_CHART_PERIODS = 130;

export async function renderHeadcount(context: QueryContext, params: HeadcountParams): Promise<ReactElement> {
  const { name, isStaff } = context.collection;
  const title = isStaff ? "Headcount" : "Totals";
  const bridge = await loadBridge(context, params);
  const { scope, span, periods, measure, isByPeriod } = bridge;
  const { dates, groupField } = scope;
  if (context.isEmpty)
    return (
      <PageFrame title={title} actions={context.knownOn && <KnownOnControl />}>
        <NoChanges context={context} />
      </PageFrame>
    );

  const buildPath = (changed: Partial<HeadcountParams>): string =>
    buildHeadcountPath(name, { ...params, page: 1, ...changed });
  const measures = [
    { label: "Heads", href: buildPath({ measure: "heads" }), current: measure === "heads" },
    { label: "FTE", href: buildPath({ measure: "fte" }), current: measure === "fte" },
  ];
  const rowChoices = PERIOD_UNITS.map((unit) => ({
    label: capitalize(unit),
    href: buildPath({ unit, sort: "" }),
    current: isByPeriod && unit === periods[0]?.unit,
  }));
  const groupsPath = buildPath({ unit: null, group: null, sort: "" });
  if (groupField)
    rowChoices.unshift({ label: formatFieldLabel(groupField), href: groupsPath, current: !isByPeriod });
  const hasOnlyOpening = span.firstDay > span.lastDay;
  const hasBridge = periods.length > 0 || (hasOnlyOpening && !params.from && !params.to);
  return (
    <PageFrame
      title={title}
      description={
        periods.length > 0
          ? formatDayRange(dates)
          : hasOnlyOpening && `One snapshot so far, of ${formatDay(span.lastDay)}`
      }
      actions={
        <>
          <ButtonLink
            href={buildRestatementPath(
              name,
              context.knownOn ? { on: dates.to, reported: context.knownOn } : {},
            )}
          >
            Restatement
          </ButtonLink>
          <KnownOnControl />
          <ExportMenu view="headcount" collection={name} />
        </>
      }
    >
      <KnownOnNote context={context} />
      <FilterBar
        end={!hasOnlyOpening && <DateRangeControl defaults={dates} />}
        chips={buildGroupChips(scope, buildPath({ group: null }))}
        hasDroppedFilter={params.by !== null && params.by !== groupField?.name}
      >
        <GroupSelect context={context} groupField={groupField} dependentParams={["group", "unit"]} />
        {context.roles.fte && <Segmented label="Measure" segments={measures} />}
      </FilterBar>
      {params.from && params.from < dates.from && (
        <Callout>
          History starts on {formatDay(addDays(span.firstDay, -1))}, so the bridge starts there.
        </Callout>
      )}
      {params.to && params.to > span.lastDay && (
        <Callout>
          History ends on {formatDay(span.lastDay)}. Later days include only scheduled changes.
        </Callout>
      )}
      {hasBridge ? (
        <>
          <BridgeFigures bridge={bridge} />
          {periods.length > 1 && periods.length <= MAX_CHART_PERIODS && (
            <div className="grid gap-4 lg:grid-cols-2">
              <HeadcountCharts scope={scope} periods={periods} isFte={measure === "fte"} />
            </div>
          )}
          <Section
            title="Bridge"
            description={<BridgeNote bridge={bridge} />}
            actions={!hasOnlyOpening && <Segmented label="Rows" segments={rowChoices} />}
          >
            <BridgeTable bridge={bridge} params={params} />
          </Section>
        </>
      ) : (
        <Empty
          title="No days in this range"
          actions={<ButtonLink href={buildPath({ from: null, to: null })}>Reset the dates</ButtonLink>}
        >
          The end date is before the start date, or before history starts.
        </Empty>
      )}
    </PageFrame>
  );
}

function BridgeFigures({ bridge }: { bridge: BridgePage }): ReactNode {
  const { scope, total } = bridge;
  const notes: Record<string, string> = {
    opening: `on ${formatDay(addDays(scope.dates.from, -1))}`,
    closing: `on ${formatDay(scope.dates.to)}`,
  };
  const average = formatCount((total.opening + total.closing) / 2);
  const rates = listRateColumns(scope.context, total).map(({ id, label, numeratorNoun }) => ({
    label,
    count: formatRate(computeRate(total[id], total)),
    note: `${formatQuantity(total[id], numeratorNoun)} ÷ ${average}`,
    href: buildBridgeLink(scope, id),
  }));
  return (
    <>
      <Figures
        label="Bridge totals"
        figures={listBridgeColumns(bridge, scope.group !== undefined).map(({ id, label, operator }) => ({
          label,
          operator,
          count: total[id],
          note: notes[id],
          href: buildBridgeLink(scope, id),
        }))}
      />
      {rates.length > 0 && (
        <div className="grid grid-cols-1 gap-1.5">
          <Figures label="Rates" figures={rates} />
          <p className="px-1 text-muted text-xs">
            Each rate divides by the average headcount, (opening + closing) ÷ 2. It covers the whole period
            and is not annualized.
          </p>
        </div>
      )}
    </>
  );
}

function BridgeNote({ bridge: { scope } }: { bridge: BridgePage }): ReactNode {
  const { collection, roles, viewer } = scope.context;
  const isByDepartment = scope.groupField && scope.groupField === roles.department;
  return (
    <>
      Every row adds up, and every number opens its {collection.noun.many}.{" "}
      {isByDepartment &&
        Boolean(collection.display?.departmentMappings?.length) &&
        "Renamed and merged departments count under their new names. "}
      {isByDepartment && collection.isStaff && isAdmin(viewer) && (
        <TextLink href={`${buildAdminCollectionPath(collection.name, "display")}#departments`}>
          Map renamed departments
        </TextLink>
      )}
    </>
  );
}
