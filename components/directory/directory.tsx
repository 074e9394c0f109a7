import type { ReactElement, ReactNode } from "react";
import { Callout } from "#components/ui/callout.tsx";
import { Empty } from "#components/ui/empty.tsx";
import { EmptyCollection } from "#components/ui/empty-collection.tsx";
import { ExportMenu } from "#components/ui/export-menu.tsx";
import { formatFieldLabel } from "#components/ui/field-label.ts";
import { formatCount, formatDate, formatDay } from "#components/ui/format.ts";
import { KnownOnControl, KnownOnNote } from "#components/ui/known-on.tsx";
import { ButtonLink } from "#components/ui/link.tsx";
import { PageFrame } from "#components/ui/page-frame.tsx";
import { formatQuotedList } from "#lib/errors.ts";
import { findUnknownFields } from "#lib/queries/fields/find-unknown-fields.ts";
import { findStaleFields } from "#lib/queries/fields/list-stale-role-fields.ts";
import { resolveAsOf } from "#lib/queries/inputs.ts";
import { getLastDay } from "#lib/queries/movements/count-movements-by-day.ts";
import { getDayEnd } from "#lib/queries/periods.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import { parseConditions } from "./conditions.ts";
import { renderEntityTable } from "./entity-table.tsx";
import { renderGroupTable } from "./group-table.tsx";
import { buildDirectoryPath, type DirectoryParams } from "./params.ts";
import { buildDirectoryQuery, findGroupField, listValueFilters } from "./query.ts";
import { Toolbar } from "./toolbar.tsx";

export async function renderDirectory(context: QueryContext, params: DirectoryParams): Promise<ReactElement> {
  const { name } = context.collection;
  const query = await buildDirectoryQuery(context, params);
  const filterFields = new Set(
    [
      ...listValueFilters(context, params),
      ...parseConditions(context, params.where).filter(
        ({ operator }) => operator === "not" || operator === "range",
      ),
    ].map(({ field }) => field),
  );
  const groupField = findGroupField(context, params);
  const empty = context.isEmpty ? (
    <EmptyCollection context={context} />
  ) : (
    <EmptyDirectory context={context} params={params} />
  );
  const asOf = resolveAsOf(context, params.on);
  const usedFields = [...(groupField ? [groupField] : query.columns), ...filterFields];
  const unknownFieldsPromise = findUnknownFields(context, [...query.columns, ...usedFields], asOf);
  const tableInput = { context, params, query, empty };
  const [{ matchCount, table }, unknownFields] = await Promise.all([
    groupField
      ? renderGroupTable(tableInput, groupField)
      : renderEntityTable(tableInput, unknownFieldsPromise),
    unknownFieldsPromise,
  ]);
  return (
    <PageFrame
      title="Directory"
      description={`${formatCount(matchCount)} ${describeScope(context, params)}`}
      actions={
        <>
          <KnownOnControl />
          <ExportMenu view="directory" collection={name} />
        </>
      }
    >
      <KnownOnNote context={context} />
      <Toolbar context={context} params={params} query={query} unknownFields={unknownFields} />
      {[...unknownFields]
        .filter(([field]) => filterFields.has(field) || field === groupField)
        .map(([field, startsAt]) => (
          <Callout key={field.id} tone="warn">
            <bdi>{formatFieldLabel(field)}</bdi> is not known on this date. Its history starts on{" "}
            {formatDate(startsAt)}.
          </Callout>
        ))}
      {[...Map.groupBy(findStaleFields(context, usedFields, asOf), ([, lastAt]) => lastAt)].map(
        ([lastAt, entries]) => (
          <Callout key={lastAt} tone="warn">
            The source has not reported {formatQuotedList(entries.map(([field]) => formatFieldLabel(field)))}{" "}
            since {formatDate(lastAt)}. These are the last known values.
          </Callout>
        ),
      )}
      {table}
    </PageFrame>
  );
}

function describeScope(context: QueryContext, { on, who, q, is, where }: DirectoryParams): string {
  const selectedDay = on ?? context.knownOn;
  const day = selectedDay ? formatDay(selectedDay) : "";
  const state = who === "employed" && context.tracksEmployment ? "employed" : "listed";
  const scope =
    who === "leavers"
      ? `who had left${day && ` by ${day}`}`
      : who === "everyone"
        ? `ever listed${day && ` by ${day}`}`
        : `${state} ${day ? `on ${day}` : "today"}`;
  const latest = context.snapshots.findLast(({ at }) => !on || at <= getDayEnd(on));
  const scheduledNote = on && on > getLastDay(context) ? ", including scheduled changes" : "";
  return `${q || is.length + where.length > 0 ? "found among those " : ""}${scope}${scheduledNote}${latest ? ` · last snapshot ${formatDate(latest.at)}` : ""}`;
}

function EmptyDirectory({ context, params }: { context: QueryContext; params: DirectoryParams }): ReactNode {
  const { name, noun } = context.collection;
  const isFiltered = params.q || params.is.length + params.where.length > 0;
  const renderLink = (label: string, changed: Partial<DirectoryParams>): ReactNode => (
    <ButtonLink href={buildDirectoryPath(name, { ...params, page: 1, ...changed })}>{label}</ButtonLink>
  );
  const actions = (
    <>
      {isFiltered && renderLink("Clear filters", { q: "", is: [], where: [] })}
      {params.who !== "everyone" && renderLink("Look among everyone", { who: "everyone" })}
      {params.on && renderLink("Go to today", { on: null })}
    </>
  );
  if (isFiltered)
    return (
      <Empty title={`No ${noun.many} match`} actions={actions}>
        {params.q && "Search covers names, former names, emails and ids."}
      </Empty>
    );
  if (params.who === "leavers")
    return <Empty title={`No ${noun.many} had left by this date`} actions={actions} />;
  return (
    <Empty title={`No ${noun.many} on this date`} actions={actions}>
      History may begin later, or everyone had left by then.
    </Empty>
  );
}
