import { isDeepStrictEqual } from "node:util";
import type { ReactElement } from "react";
import { NoChanges } from "#components/changes/no-changes.tsx";
import { ChangeTabs } from "#components/changes/tabs.tsx";
import { buildValueColumn } from "#components/data-table/columns.tsx";
import { DataTable } from "#components/data-table/data-table.tsx";
import { Pager } from "#components/data-table/pager.tsx";
import type { Chip } from "#components/ui/chips.tsx";
import { Empty } from "#components/ui/empty.tsx";
import { EmptyCollection } from "#components/ui/empty-collection.tsx";
import { ExportMenu } from "#components/ui/export-menu.tsx";
import { formatFieldLabel } from "#components/ui/field-label.ts";
import { DateRangeControl, FilterBar } from "#components/ui/filter-bar.tsx";
import { capitalize, formatDayRange, formatQuantity } from "#components/ui/format.ts";
import { KnownOnControl, KnownOnNote } from "#components/ui/known-on.tsx";
import { ButtonLink } from "#components/ui/link.tsx";
import { LookupPicker } from "#components/ui/lookup-picker.tsx";
import { PageFrame } from "#components/ui/page-frame.tsx";
import { Segmented } from "#components/ui/segmented.tsx";
import { formatDisplayValue } from "#components/ui/value.tsx";
import type { Field } from "#lib/catalog/catalog.ts";
import { findEntity } from "#lib/queries/entities/find-entity.ts";
import { resolveGroupField } from "#lib/queries/events/group-mapping.ts";
import { getEventsPage, listAvailableEventKinds } from "#lib/queries/events/list-events.ts";
import { getHistorySpan, resolveDates } from "#lib/queries/movements/get-history-span.ts";
import { PAGE_SIZE } from "#lib/queries/paging.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import { addManagerFilterLabels, addManagerLabels } from "#lib/queries/search/label-managers.ts";
import { getEventLabels } from "./labels.ts";
import { buildEventFilter, buildEventsPath, dropHiddenFilters, type EventParams } from "./params.ts";
import { buildEventRow } from "./rows.ts";

const MAX_NAMED_PEOPLE = 20;
const DETAILS_COLUMN = {
  id: "details",
  header: "Details",
  className: "min-w-40 whitespace-normal! max-sm:w-full",
};

export async function renderEvents(context: QueryContext, urlParams: EventParams): Promise<ReactElement> {
  const { name, noun } = context.collection;
  const params = dropHiddenFilters(context, urlParams);
  const groupField = resolveGroupField(context, params.by);
  const span = await getHistorySpan(context);
  const dates = resolveDates(span, params, "12m");
  const filter = buildEventFilter(params, dates);
  const [{ rows, page, total, counts }, chips] = await Promise.all([
    getEventsPage(context, filter, params.page),
    buildChips(context, params, groupField),
  ]);
  const { manager } = context.roles;
  const managerValues = rows.flatMap(({ before, after }) => [before.manager, after.manager]);
  const labelledManager = manager && (await addManagerLabels(context, manager, managerValues));
  const tableRows = rows.map((event) => buildEventRow(context, event, groupField, labelledManager));
  const labels = getEventLabels(context);
  const buildPath = (changed: Partial<EventParams>): string =>
    buildEventsPath(name, { ...params, page: 1, ...changed });
  const segments = [
    { label: "All", href: buildPath({ event: null }), current: !params.event },
    ...listAvailableEventKinds(context, groupField).map((event) => ({
      label: labels[event].many,
      count: counts.get(event) ?? 0,
      href: buildPath({ event }),
      current: event === params.event,
    })),
  ];
  const hasHistory = span.firstDay <= span.lastDay;
  const empty = context.isEmpty ? (
    <EmptyCollection context={context} />
  ) : hasHistory ? (
    <Empty
      title="No events match"
      actions={
        <ButtonLink href={buildEventsPath(name, { from: span.firstDay, known: params.known })}>
          Show all events
        </ButtonLink>
      }
    >
      History covers {formatDayRange({ from: span.firstDay, to: span.lastDay })}.
    </Empty>
  ) : (
    <NoChanges context={context} />
  );
  return (
    <PageFrame
      title="Events"
      description={`${formatQuantity(total, "event")}${dates.from <= dates.to ? `, ${formatDayRange(dates)}` : ""}`}
      actions={
        <>
          <ChangeTabs collection={name} current="events" dates={params} />
          <KnownOnControl />
          <ExportMenu view="events" collection={name} />
        </>
      }
    >
      <KnownOnNote context={context} />
      <div>
        <Segmented label="Event" segments={segments} />
      </div>
      <FilterBar
        end={<DateRangeControl defaults={hasHistory ? dates : undefined} />}
        chips={chips}
        clearHref={buildEventsPath(name, {
          from: params.from,
          to: params.to,
          event: params.event,
          known: params.known,
        })}
        hasDroppedFilter={!isDeepStrictEqual(params, urlParams)}
      >
        <LookupPicker label={capitalize(noun.one)} collection={name} param="person" shortcut="/" />
        {groupField && (
          <LookupPicker
            label={formatFieldLabel(groupField)}
            collection={name}
            param="group"
            fieldId={groupField.id}
          />
        )}
        {manager && <LookupPicker label="Manager" collection={name} param="manager" fieldId={manager.id} />}
      </FilterBar>
      <DataTable
        pinned
        stacked
        label="Events"
        defaultSort="-when"
        columns={[
          { id: "name", header: capitalize(noun.one), className: "max-w-52" },
          { id: "event", header: "Event", className: "sm:min-w-44" },
          ...(tableRows.some(({ cells }) => cells.details) ? [DETAILS_COLUMN] : []),
          ...(groupField ? [buildValueColumn("group", formatFieldLabel(groupField))] : []),
          {
            id: "when",
            header: "When",
            sort: "desc",
            className: "whitespace-normal! text-muted tabular-nums sm:min-w-36",
          },
        ]}
        rows={tableRows}
        empty={empty}
        footer={<Pager page={page} pageSize={PAGE_SIZE} total={total} noun="event" />}
      />
    </PageFrame>
  );
}

async function buildChips(context: QueryContext, params: EventParams, groupField?: Field): Promise<Chip[]> {
  const buildPath = (changed: Partial<EventParams>): string =>
    buildEventsPath(context.collection.name, { ...params, page: 1, ...changed });
  const buildListChips = (
    key: "person" | "group" | "manager",
    label: string,
    formatValue: (value: string) => string,
  ): Chip[] =>
    [...new Set(params[key])].map((value) => ({
      label,
      value: formatValue(value) || "empty",
      href: buildPath({
        [key]: params[key].filter((other) => other !== value),
        ...(key === "group" && { direction: null }),
      }),
    }));
  const people = await Promise.all(
    params.person.slice(0, MAX_NAMED_PEOPLE).map((id) => findEntity(context, id)),
  );
  const { manager } = context.roles;
  const labelledManager = manager && (await addManagerFilterLabels(context, manager, params.manager));
  const groupLabel = groupField ? formatFieldLabel(groupField) : "";
  const ungroupedPath = buildPath({ by: null, group: [], direction: null });
  const direction = params.direction ? { in: " after", out: " before" }[params.direction] : "";
  return [
    ...buildListChips(
      "person",
      capitalize(context.collection.noun.one),
      (id) => people[params.person.indexOf(id)]?.name ?? id,
    ),
    ...buildListChips("group", groupLabel + direction, (value) => formatDisplayValue(value, groupField)),
    ...buildListChips("manager", "Manager", (value) => formatDisplayValue(value, labelledManager)),
    params.type && { label: "Termination", value: capitalize(params.type), href: buildPath({ type: null }) },
    groupField === context.roles.department
      ? null
      : { label: "Grouped by", value: groupLabel, href: ungroupedPath },
  ].filter((chip) => chip !== null);
}
