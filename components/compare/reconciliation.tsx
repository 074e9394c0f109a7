import type { ReactElement, ReactNode } from "react";
import { Figures } from "#components/charts/figures.tsx";
import { buildDirectoryPath } from "#components/directory/params.ts";
import { getMovementLabel } from "#components/events/labels.ts";
import { buildMovementsPath } from "#components/movements/params.ts";
import { EntityLink } from "#components/ui/entity-link.tsx";
import { formatFieldLabel } from "#components/ui/field-label.ts";
import { formatChangeTime, formatCount, formatDay } from "#components/ui/format.ts";
import { getCountLabels } from "#components/ui/labels.ts";
import { Link, TextLink } from "#components/ui/link.tsx";
import { Panel } from "#components/ui/panel.tsx";
import { buildAdminCollectionPath } from "#components/ui/paths.ts";
import { isAdmin } from "#lib/auth/viewer.ts";
import { type ComparisonDates, getDaysBetween } from "#lib/queries/compare/comparison-dates.ts";
import { type MovementDay, sumMovements } from "#lib/queries/movements/count-movements-by-day.ts";
import { listMovements, MOVEMENT_KINDS, type Movement } from "#lib/queries/movements/list-movements.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";

const LATEST_MOVEMENT_COUNT = 6;

/** Renders opening + joined + returned − left = closing, and the latest entities of each movement kind. */
export async function renderReconciliation(
  context: QueryContext,
  dates: ComparisonDates,
  movementDays: Promise<readonly MovementDay[]>,
): Promise<ReactElement> {
  const { name } = context.collection;
  const between = getDaysBetween(dates);
  const latest = listMovements(context, {
    ...between,
    population: "employed",
    order: "newest",
    limitPerKind: LATEST_MOVEMENT_COUNT,
  });
  const [days, { rows: movements }] = await Promise.all([
    movementDays,
    latest.fetchPage({ limit: LATEST_MOVEMENT_COUNT * MOVEMENT_KINDS.length }),
  ]);
  const totals = sumMovements(days, between);
  const buildHeadcountFigure = (label: string, count: number, on: string) => ({
    label,
    count,
    note: `on ${formatDay(on)}`,
    href: buildDirectoryPath(name, { on }),
  });
  const kinds = MOVEMENT_KINDS.map((kind) => ({
    kind,
    label: getMovementLabel(context, kind).many,
    count: totals[kind],
    href: buildMovementsPath(name, { ...between, kind }),
    operator: kind === "left" ? "−" : "+",
  }));
  return (
    <>
      <div className="grid grid-cols-1 gap-1.5">
        <Figures
          label={getCountLabels(context).total}
          figures={[
            buildHeadcountFigure("Opening", totals.opening, dates.from),
            ...kinds,
            { ...buildHeadcountFigure("Closing", totals.closing, dates.to), operator: "=" },
          ]}
        />
        {context.collection.isStaff && <PopulationNote context={context} />}
      </div>
      {movements.length > 0 && (
        <div className="grid gap-4 lg:grid-cols-3">
          {kinds.map(({ kind, label, count, href }) => (
            <Panel
              key={kind}
              title={label}
              actions={
                count > LATEST_MOVEMENT_COUNT && <TextLink href={href}>See all {formatCount(count)}</TextLink>
              }
            >
              <MovementList
                collection={name}
                movements={movements.filter((movement) => movement.kind === kind)}
              />
            </Panel>
          ))}
        </div>
      )}
    </>
  );
}

function MovementList({ collection, movements }: { collection: string; movements: Movement[] }): ReactNode {
  if (movements.length === 0) return <p className="text-muted">None</p>;
  return (
    <ul className="grid grid-cols-1 gap-1.5">
      {movements.map(({ key, entity, time }) => (
        <li key={key} className="flex flex-wrap items-baseline justify-between gap-x-3">
          <span className="min-w-0">
            <EntityLink collection={collection} id={entity.id} name={entity.name} />
          </span>
          <span className="shrink-0 text-muted text-xs tabular-nums">{formatChangeTime(time)}</span>
        </li>
      ))}
    </ul>
  );
}

function PopulationNote({ context }: { context: QueryContext }): ReactNode {
  const { status, active } = context.roles;
  return (
    <p className="px-1 text-muted text-xs">
      {!context.tracksEmployment ? (
        "Counts everyone who is listed."
      ) : status ? (
        <>
          Counts those who are listed, unless their <bdi>{formatFieldLabel(status)}</bdi>
          {active && (
            <>
              {" "}
              or <bdi>{formatFieldLabel(active)}</bdi>
            </>
          )}{" "}
          says they are not employed.
        </>
      ) : (
        "Counts those who are listed, from their hire date until their termination date."
      )}{" "}
      {isAdmin(context.viewer) && (
        <Link
          href={buildAdminCollectionPath(context.collection.name, "display")}
          className="link print:hidden"
        >
          Choose who counts
        </Link>
      )}
    </p>
  );
}
