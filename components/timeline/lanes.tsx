import type { ComponentProps, ReactNode } from "react";
import { createTimeAxis } from "#components/charts/time-axis.ts";
import { getButtonClass } from "#components/ui/button.tsx";
import { EntityLink } from "#components/ui/entity-link.tsx";
import { formatFieldLabel } from "#components/ui/field-label.ts";
import { formatCount } from "#components/ui/format.ts";
import { KINDS } from "#components/ui/kind-badge.tsx";
import { Link } from "#components/ui/link.tsx";
import { Panel } from "#components/ui/panel.tsx";
import { Segmented } from "#components/ui/segmented.tsx";
import { truncateText } from "#components/ui/value.tsx";
import type { Field } from "#lib/catalog/catalog.ts";
import { addDays } from "#lib/queries/periods.ts";
import { findChangeAt, type TimelineChange } from "#lib/queries/timeline/get-entity-history.ts";
import { formatIsoDate } from "#lib/time.ts";
import type { EntityPageData } from "./entity-page.ts";
import { formatFieldValue } from "./field-value.tsx";
import { Guides, Spans } from "./lane-marks.tsx";
import { getChartEnd, getRecordDates } from "./query.ts";

const ZOOM_LEVELS = [
  ["5 years", 1826],
  ["1 year", 365],
  ["3 months", 91],
] as const;
const DEFAULT_LANE_COUNT = 9;
/** The lanes share `MAX_SPANS`, so that 1,500 fields cost about as much as 100. */
const MAX_SPANS = 6000;
const MIN_SPANS_PER_LANE = 8;
const MAX_SPANS_PER_LANE = 60;
const MAX_PRESENCE_SPANS = 200;
const ROW = "grid grid-cols-[var(--label)_1fr_var(--now)] items-center";

/** Keeps the changes whose value applies at some time between `since` and `until`. */
function clipToZoom(
  changes: readonly TimelineChange[],
  { since = -Infinity, until = Infinity }: EntityPageData["query"],
): TimelineChange[] {
  return changes.filter(({ time, next }) => time.at <= until && (next?.at ?? Infinity) > since);
}

/** Keeps the first change, the current one and the last `count`. A lane draws the others as one span. */
function limitChanges(changes: readonly TimelineChange[], count: number): TimelineChange[] {
  const current = findChangeAt(changes);
  return changes.filter(
    (change, index) => index === 0 || index >= changes.length - count || change === current,
  );
}

/** Returns the summary fields, then the most frequently changed fields, plus any fields in the filter. */
function getDefaultLaneFields({ history: { fields: lanes }, summary, query }: EntityPageData): Set<Field> {
  const changedFields = [...lanes]
    .filter(([, changes]) => changes.length > 1 || !changes[0]?.isOpening)
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([field]) => field);
  const defaultFields = new Set([...summary.filter((field) => lanes.has(field)), ...changedFields]);
  return new Set([...[...defaultFields].slice(0, DEFAULT_LANE_COUNT), ...(query.fields ?? [])]);
}

function listVisibleLanes(entityPage: EntityPageData): [Field, readonly TimelineChange[]][] {
  const defaultFields = getDefaultLaneFields(entityPage);
  return [...entityPage.history.fields].filter(
    ([field]) => entityPage.params.lanes || defaultFields.has(field),
  );
}

/** The timelines of a record and of its linked records, on one time axis. */
export function Timelines({
  entityPage,
  linkedPages,
}: {
  entityPage: EntityPageData;
  linkedPages: readonly EntityPageData[];
}): ReactNode {
  const { context, params, query, buildPath } = entityPage;
  const pages = [entityPage, ...linkedPages];
  const lanes = pages.flatMap((page) => [
    page.history.presence,
    ...listVisibleLanes(page).map(([, lane]) => lane),
  ]);
  const end = Math.max(...pages.map((page) => getChartEnd(page.context)));
  const firstAt = Math.min(...lanes.map((changes) => changes[0]?.time.at ?? end));
  const lastAt = Math.max(...lanes.map((changes) => changes.at(-1)?.time.at ?? end));
  const zoomEnd = Math.min(end, query.until ?? end);
  const guides = {
    axis: createTimeAxis(query.since ?? firstAt, query.until ?? lastAt, zoomEnd),
    now: context.now > zoomEnd ? undefined : context.now,
    selectedTimes: getRecordDates(context, params).flatMap(({ at }) => at ?? []),
  };
  const zoomStarts = ZOOM_LEVELS.map(
    ([label, dayCount]) => [label, addDays(formatIsoDate(end), -dayCount)] as const,
  ).filter(([, day]) => Date.parse(day) > firstAt);
  const zoomSegments = [["All", null] as const, ...zoomStarts].map(([label, since]) => ({
    label,
    href: buildPath({ since, until: null }),
    current: since === params.since && !params.until,
  }));
  const zoomControl = zoomSegments.length > 1 && <Segmented label="Zoom" segments={zoomSegments} />;
  return pages.map((page) => {
    const collection = page.context.collection.name;
    const linkedTitle = (
      <>
        In {collection}: <EntityLink collection={collection} id={page.id} name={page.name} />
      </>
    );
    const header = page === entityPage ? { title: "Timeline", zoomControl } : { title: linkedTitle };
    return (
      <Lanes
        key={`${collection} ${page.id}`}
        entityPage={page}
        guides={guides}
        hasLinks={linkedPages.length > 0}
        {...header}
      />
    );
  });
}

interface LanesProps {
  entityPage: EntityPageData;
  guides: Omit<ComponentProps<typeof Guides>, "presence">;
  title: ReactNode;
  zoomControl?: ReactNode;
  /** Shows current values at every width, because the spans of a recently connected source are too short for text. */
  hasLinks: boolean;
}

/** One lane per field, with one segment per value. `ChangeList` is the text equivalent. */
function Lanes({ entityPage, guides, title, zoomControl, hasLinks }: LanesProps): ReactNode {
  const { history, params, query, buildPath } = entityPage;
  const { axis } = guides;
  const [narrowWidth, currentClass] = hasLinks
    ? ["[--now:5rem]", "pl-2 xl:pl-4"]
    : ["[--now:0rem]", "pl-4 max-xl:hidden"];
  const defaultFields = getDefaultLaneFields(entityPage);
  const visibleLanes = listVisibleLanes(entityPage);
  const spanCount = Math.min(
    MAX_SPANS_PER_LANE,
    Math.max(MIN_SPANS_PER_LANE, Math.floor(MAX_SPANS / visibleLanes.length)),
  );
  const presence = limitChanges(clipToZoom(history.presence, query), MAX_PRESENCE_SPANS);
  const toggle = [...history.fields.keys()].some((field) => !defaultFields.has(field)) && (
    <Link
      scroll={false}
      href={buildPath({ lanes: params.lanes ? null : "all", page: params.page })}
      className={`${getButtonClass("ghost")} print:hidden`}
    >
      {params.lanes ? "Fewer fields" : `All ${formatCount(history.fields.size)} fields`}
    </Link>
  );
  const legend = (["initial", "changed", "removed"] as const).map((kind) => (
    <span key={kind} className="flex items-center gap-1 text-muted text-xs max-sm:hidden">
      <span className={`grid size-4 place-items-center rounded-sm font-medium ${KINDS[kind].tint}`}>
        {KINDS[kind].symbol}
      </span>
      {KINDS[kind].label}
    </span>
  ));
  return (
    <Panel
      title={title}
      actions={
        <>
          {legend}
          {zoomControl}
          {toggle}
        </>
      }
    >
      <div
        className={`relative [--label:6rem] sm:[--label:11rem] xl:[--label:13rem] xl:[--now:13rem] ${narrowWidth}`}
      >
        <div aria-hidden="true" className={`${ROW} h-5 text-muted text-xs`}>
          <span className={`col-start-3 pb-1 ${currentClass}`}>
            {findChangeAt(history.presence)?.kind === "left" ? "Last known" : "Now"}
          </span>
        </div>
        <Guides {...guides} presence={presence} />
        <div className={ROW}>
          <span className="truncate pr-3 text-muted">Listed</span>
          <Spans label="Listed" changes={presence} axis={axis} getText={({ kind }) => KINDS[kind].label} />
        </div>
        {visibleLanes.map(([field, lane]) => {
          const isSelected = params.field.length === 1 && params.field[0] === field.id;
          const currentValue = findChangeAt(lane)?.newValue;
          return (
            <div key={field.id} className={`${ROW} break-inside-avoid`}>
              <Link
                scroll={false}
                href={buildPath({ field: isSelected ? [] : [field.id] })}
                aria-current={isSelected || undefined}
                title={truncateText(formatFieldLabel(field))}
                className="truncate pr-3 leading-7 hover:underline aria-[current]:font-semibold aria-[current]:text-accent"
              >
                <bdi>{truncateText(formatFieldLabel(field))}</bdi>
              </Link>
              <Spans
                label={truncateText(formatFieldLabel(field))}
                changes={limitChanges(clipToZoom(lane, query), spanCount)}
                axis={axis}
                getText={({ newValue }) =>
                  truncateText(formatFieldValue(entityPage, field, newValue)) || "empty"
                }
              />
              <span className={`truncate ${currentClass} ${currentValue ? "" : "text-muted italic"}`}>
                <bdi>
                  {currentValue ? truncateText(formatFieldValue(entityPage, field, currentValue)) : "empty"}
                </bdi>
              </span>
            </div>
          );
        })}
      </div>
    </Panel>
  );
}
