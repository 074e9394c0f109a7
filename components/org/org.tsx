import type { ReactElement } from "react";
import { Callout } from "#components/ui/callout.tsx";
import type { Chip } from "#components/ui/chips.tsx";
import { DateControl } from "#components/ui/date-control.tsx";
import { Empty } from "#components/ui/empty.tsx";
import { EmptyCollection } from "#components/ui/empty-collection.tsx";
import { ExportMenu } from "#components/ui/export-menu.tsx";
import { FilterBar } from "#components/ui/filter-bar.tsx";
import { capitalize, formatDate, formatDay } from "#components/ui/format.ts";
import { ButtonLink } from "#components/ui/link.tsx";
import { LookupPicker } from "#components/ui/lookup-picker.tsx";
import { PageFrame } from "#components/ui/page-frame.tsx";
import { buildAdminCollectionPath } from "#components/ui/paths.ts";
import { Segmented } from "#components/ui/segmented.tsx";
import { isAdmin } from "#lib/auth/viewer.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import { formatIsoDate } from "#lib/time.ts";
import { loadOrg, type OrgPage } from "./load-org.ts";
import type { OrgParams } from "./params.ts";
import { OrgCharts, OrgFigures } from "./statistics.tsx";
import { renderChanges, renderList } from "./tables.tsx";
import { renderTree } from "./tree.tsx";

const RENDERERS = { chart: renderTree, list: renderList, changes: renderChanges };

export async function renderOrg(context: QueryContext, params: OrgParams): Promise<ReactElement> {
  const { name } = context.collection;
  if (context.isEmpty || !context.roles.manager) {
    const settingsLink = isAdmin(context.viewer) && (
      <ButtonLink href={buildAdminCollectionPath(name, "display")}>Choose the manager field</ButtonLink>
    );
    return (
      <PageFrame title="Org chart">
        {context.isEmpty ? (
          <EmptyCollection context={context} />
        ) : (
          <Empty title="No manager field" actions={settingsLink}>
            The chart needs a field that holds each manager's id, email or name.
          </Empty>
        )}
      </PageFrame>
    );
  }
  const page = await loadOrg(context, params);
  const { chart, focus, focusEntity, buildPath } = page;
  const views = (["chart", "list", "changes"] as const).map((view) => ({
    label: capitalize(view),
    href: buildPath({ view }),
    current: view === params.view,
  }));
  const day = formatDate(chart.asOf);
  return (
    <PageFrame
      title="Org chart"
      description={`Who reported to whom on ${day}${params.vs ? `, compared with ${formatDay(params.vs)}` : ""}`}
      actions={<ExportMenu view="org" collection={name} />}
    >
      <FilterBar
        end={<Segmented label="View" segments={views} />}
        chips={buildChips(page)}
        clearHref={buildPath({ focus: null })}
      >
        <LookupPicker single label="Find a person" collection={name} param="focus" shortcut="/" />
        <DateControl label="As of" param="on" fallback={formatIsoDate(context.now)} />
        <DateControl label="Compared with" param="vs" />
      </FilterBar>
      {params.focus !== null && focus === undefined && (
        <Callout>
          {focusEntity?.name ?? "That person"} was not employed on {day}, so everyone is shown.
        </Callout>
      )}
      {chart.keys.length === 0 && params.view !== "changes" ? (
        <Empty
          title="Nobody was employed on this date"
          actions={params.on && <ButtonLink href={buildPath({ on: null })}>Go to today</ButtonLink>}
        >
          History may start later.
        </Empty>
      ) : (
        <>
          <OrgFigures page={page} />
          {await RENDERERS[params.view](page)}
          {params.view === "chart" && <OrgCharts page={page} />}
        </>
      )}
    </PageFrame>
  );
}

function buildChips({ params, focus, focusEntity, buildPath }: OrgPage): Chip[] {
  const { layer, minSpan, maxSpan, only, change } = params;
  const buildChip = (label: string, value: string, removed: Partial<OrgParams>): Chip => ({
    label,
    value,
    href: buildPath({ ...params, page: 1, ...removed }),
  });
  return [
    focusEntity && focus !== undefined && buildChip("Organization of", focusEntity.name, { focus: null }),
    layer !== null && buildChip("Layer", String(layer), { layer: null }),
    (minSpan ?? maxSpan) !== null &&
      buildChip("Direct reports", maxSpan === null ? `${minSpan} or more` : `${minSpan ?? 0} to ${maxSpan}`, {
        minSpan: null,
        maxSpan: null,
      }),
    only === "problems" && buildChip("Reporting line", "unresolved", { only: null }),
    only === "reports" && focus !== undefined && buildChip("Show", "their reports only", { only: null }),
    change && buildChip("Change", capitalize(change), { change: null }),
  ].flatMap((chip) => chip || []);
}
