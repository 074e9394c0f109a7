import type { ReactElement } from "react";
import { buildDateChips } from "#components/changes/filters.ts";
import { ChangeTabs } from "#components/changes/tabs.tsx";
import { createCell } from "#components/data-table/cell.tsx";
import { KindCell } from "#components/data-table/cell-components.tsx";
import { buildEntityCell } from "#components/data-table/cells.tsx";
import { DataTable, type TableRow } from "#components/data-table/data-table.tsx";
import { Pager } from "#components/data-table/pager.tsx";
import { getMovementLabel } from "#components/events/labels.ts";
import { Empty } from "#components/ui/empty.tsx";
import { EmptyCollection } from "#components/ui/empty-collection.tsx";
import { ExportMenu } from "#components/ui/export-menu.tsx";
import { formatFieldLabel } from "#components/ui/field-label.ts";
import { DateRangeControl, FilterBar } from "#components/ui/filter-bar.tsx";
import {
  capitalize,
  formatChangeTime,
  formatCount,
  formatQuantity,
  formatTimeZone,
} from "#components/ui/format.ts";
import { KINDS } from "#components/ui/kind-badge.tsx";
import { getPopulationLabel } from "#components/ui/labels.ts";
import { ButtonLink } from "#components/ui/link.tsx";
import { PageFrame } from "#components/ui/page-frame.tsx";
import { Segmented } from "#components/ui/segmented.tsx";
import { formatLineValue } from "#components/ui/value.tsx";
import { getMovementsPage } from "#lib/queries/movements/get-movements-page.ts";
import { MOVEMENT_KINDS, type Movement } from "#lib/queries/movements/list-movements.ts";
import { PAGE_SIZE } from "#lib/queries/paging.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import { resolveMovementFilter } from "./filter.ts";
import { buildMovementsPath, type MovementParams } from "./params.ts";

const ROLES = ["title", "department", "location"] as const;

export async function renderMovements(context: QueryContext, params: MovementParams): Promise<ReactElement> {
  const { name, noun } = context.collection;
  const { counts, openingCount, total, page, movements } = await getMovementsPage(
    context,
    await resolveMovementFilter(context, params),
    params.page,
  );
  const excludedCount = params.everyone ? 0 : openingCount;
  const openingNote =
    excludedCount > 0 && !params.kind
      ? `, including ${formatCount(excludedCount)} in the first snapshot`
      : "";
  const buildPath = (changed: Partial<MovementParams>): string =>
    buildMovementsPath(name, { ...params, page: 1, ...changed });
  const buildSegment = (label: string, current: boolean, changed: Partial<MovementParams>) => ({
    label,
    current,
    href: buildPath(changed),
  });
  const kinds = [
    buildSegment("All", !params.kind, { kind: null }),
    ...MOVEMENT_KINDS.map((kind) => ({
      ...buildSegment(
        params.everyone ? KINDS[kind].label : getMovementLabel(context, kind).many,
        kind === params.kind,
        { kind },
      ),
      count: counts[kind] - (kind === "joined" ? excludedCount : 0),
    })),
  ];
  const populations = [
    buildSegment("Employed", !params.everyone, { everyone: false }),
    buildSegment("Listed", params.everyone, { everyone: true }),
  ];
  const { recordedFrom, recordedTo } = params;
  const actions = (
    <>
      <ChangeTabs collection={name} current="movements" dates={params} />
      <ExportMenu view="movements" collection={name} />
    </>
  );
  const clearLink = <ButtonLink href={buildMovementsPath(name)}>Clear filters</ButtonLink>;
  return (
    <PageFrame
      title="Movements"
      description={`${formatQuantity(total, "movement")} among those ${getPopulationLabel(context, params.everyone)}${openingNote} · times are ${formatTimeZone(context.timeZone)}`}
      actions={actions}
    >
      <FilterBar
        end={<DateRangeControl />}
        chips={buildDateChips({ recordedFrom, recordedTo }, buildPath)}
        clearHref={buildPath({ recordedFrom: null, recordedTo: null })}
      >
        <Segmented label="Kind" segments={kinds} />
        {context.tracksEmployment && <Segmented label="Who counts" segments={populations} />}
      </FilterBar>
      <DataTable
        pinned
        stacked
        label="Movements"
        defaultSort="-when"
        columns={[
          { id: "name", header: capitalize(noun.one), className: "max-w-56" },
          { id: "kind", header: "Movement", className: "*:flex" },
          ...ROLES.flatMap((role) =>
            context.roles[role]
              ? {
                  id: role,
                  header: capitalize(formatFieldLabel(context.roles[role])),
                  holdsValues: true,
                  className: "max-w-52 max-sm:order-2",
                }
              : [],
          ),
          { id: "when", header: "When", sort: "desc", className: "text-muted tabular-nums max-sm:order-2" },
        ]}
        rows={movements.map((movement) => buildRow(context, movement, params.everyone))}
        empty={
          context.isEmpty ? (
            <EmptyCollection context={context} />
          ) : (
            <Empty title="No movements match" actions={clearLink} />
          )
        }
        footer={<Pager page={page} pageSize={PAGE_SIZE} total={total} noun="movement" />}
      />
    </PageFrame>
  );
}

/** Returns the event name of a movement, or `undefined` for the badge's default. Absence from a snapshot keeps its own label. */
function getMovementBadgeLabel(
  context: QueryContext,
  { kind, cause }: Movement,
  everyone: boolean,
): string | undefined {
  if (everyone || cause === "first_snapshot" || (kind === "left" && cause === "listing")) return undefined;
  return getMovementLabel(context, kind).one;
}

function formatCause(
  { roles }: QueryContext,
  { cause, causeValue, mergedInto }: Movement,
): string | undefined {
  if (causeValue !== undefined) return formatLineValue(causeValue, roles.status);
  if (mergedInto) return formatLineValue(`merged into ${mergedInto}`);
  return cause === "first_snapshot" ? "in the first snapshot" : undefined;
}

function buildRow(context: QueryContext, movement: Movement, everyone: boolean): TableRow {
  const cells: TableRow["cells"] = {
    name: buildEntityCell(context, movement.entity),
    kind: createCell(KindCell, {
      kind: movement.kind === "left" && movement.cause !== "listing" ? "ended" : movement.kind,
      label: getMovementBadgeLabel(context, movement, everyone),
      note: formatCause(context, movement),
    }),
    when: formatChangeTime(movement.time),
  };
  for (const role of ROLES)
    if (context.roles[role]) cells[role] = formatLineValue(movement[role], context.roles[role]);
  return { id: movement.key, cells };
}
