import type { ReactElement, ReactNode } from "react";
import { Figures } from "#components/charts/figures.tsx";
import { buildTimeColumn, buildValueColumn } from "#components/data-table/columns.tsx";
import { DataTable, type TableRow } from "#components/data-table/data-table.tsx";
import { Pager } from "#components/data-table/pager.tsx";
import { slicePage } from "#components/data-table/sort-rows.ts";
import { buildDirectoryPath } from "#components/directory/params.ts";
import { DateControl } from "#components/ui/date-control.tsx";
import { EmptyCollection } from "#components/ui/empty-collection.tsx";
import { EntityLink } from "#components/ui/entity-link.tsx";
import { ExportMenu } from "#components/ui/export-menu.tsx";
import { formatFieldLabel } from "#components/ui/field-label.ts";
import { FilterBar } from "#components/ui/filter-bar.tsx";
import { capitalize, formatChangeTime, formatDate, formatDay, formatSigned } from "#components/ui/format.ts";
import { KindBadge } from "#components/ui/kind-badge.tsx";
import { PageFrame } from "#components/ui/page-frame.tsx";
import { formatLineValue } from "#components/ui/value.tsx";
import type { RestatedEntity, Restatement } from "#lib/queries/headcount/get-restatement.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import type { QueryServices } from "#lib/queries/services.ts";
import { toLocalTime } from "#lib/time.ts";
import { describeCause, describeRestatement } from "./describe.ts";
import { loadRestatement } from "./load-restatement.ts";
import type { ReportedDates, RestatementParams } from "./params.ts";

export async function renderRestatement(
  context: QueryContext,
  params: RestatementParams,
  services: QueryServices,
): Promise<ReactElement> {
  const { dates, past, restatement } = await loadRestatement(services, context, params);
  return (
    <PageFrame
      title="Restatement"
      description="How the count of one day has changed since it was reported"
      actions={<ExportMenu view="restatement" collection={context.collection.name} />}
    >
      <FilterBar>
        <DateControl label="Count on" param="on" fallback={dates.on} />
        <DateControl label="Reported on" param="reported" fallback={dates.reported} />
      </FilterBar>
      {restatement ? (
        <Explanation context={context} dates={dates} restatement={restatement} requestedPage={params.page} />
      ) : (
        <EmptyCollection context={past} />
      )}
    </PageFrame>
  );
}

interface ExplanationProps {
  context: QueryContext;
  dates: ReportedDates;
  restatement: Restatement;
  requestedPage: number;
}

function Explanation({ context, dates, restatement, requestedPage }: ExplanationProps): ReactNode {
  const { name, noun, isStaff } = context.collection;
  const { department } = context.roles;
  const { reported, current, entities } = restatement;
  const { rows, pager } = slicePage(entities, requestedPage);
  const figures = [
    {
      label: `Reported on ${formatDay(dates.reported)}`,
      count: reported,
      href: buildDirectoryPath(name, { on: dates.on, known: dates.reported }),
    },
    {
      label: "Now",
      count: current,
      note: current === reported ? undefined : formatSigned(current - reported),
      href: buildDirectoryPath(name, { on: dates.on }),
    },
  ];
  return (
    <>
      <p className="max-w-4xl text-base">{describeRestatement(restatement, dates, isStaff)}</p>
      <Figures label="Counts" figures={figures} />
      {entities.length > 0 && (
        <DataTable
          stacked
          label="Causes"
          columns={[
            { id: "name", header: capitalize(noun.one), className: "max-w-52" },
            ...(department ? [buildValueColumn("department", formatFieldLabel(department))] : []),
            { id: "cause", header: "Cause" },
            buildTimeColumn("time", "Effective"),
            buildTimeColumn("recorded", "Recorded"),
            { id: "effect", header: "Effect", stackedLabel: "Effect", numeric: true },
          ]}
          rows={rows.map((entity) => buildRow(context, dates, entity))}
          footer={<Pager {...pager} noun={noun} />}
        />
      )}
    </>
  );
}

function buildRow(
  { collection, roles }: QueryContext,
  dates: ReportedDates,
  restated: RestatedEntity,
): TableRow {
  const { entity, effect, isWithdrawn, time } = restated;
  const cells = {
    // The latest history does not show a withdrawn movement, and may not have the entity at all.
    name: (
      <EntityLink
        collection={collection.name}
        id={entity.id}
        name={entity.name}
        knownOn={isWithdrawn ? dates.reported : undefined}
      />
    ),
    department: formatLineValue(restated.department, roles.department),
    cause: (
      <KindBadge
        kind={effect > 0 ? "joined" : "ended"}
        label={capitalize(describeCause(restated, dates, collection.isStaff))}
      />
    ),
    time: formatChangeTime(time),
    recorded: formatDate(toLocalTime(restated.recordedAt, time.timeZone)),
    effect: formatSigned(effect),
  };
  return { id: entity.id, cells };
}
