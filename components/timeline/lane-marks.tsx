/** What the timeline draws along its time axis. */

import type { CSSProperties, ReactNode } from "react";
import type { Axis } from "#components/charts/time-axis.ts";
import { formatChangeTime, formatQuantity } from "#components/ui/format.ts";
import type { TimelineChange } from "#lib/queries/timeline/get-entity-history.ts";
import { type Span, SpanList } from "./span-list.tsx";

interface GuidesProps {
  axis: Axis;
  /** Undefined if the axis ends earlier. */
  now?: number;
  selectedTimes: readonly number[];
  presence: readonly TimelineChange[];
}

/**
 * The overlay across all lanes: ticks, today, the selected dates, and hatching over periods in which the
 * entity was not listed.
 */
export function Guides({ axis, now, selectedTimes, presence }: GuidesProps): ReactNode {
  const getStyleAt = (time: number): CSSProperties => ({ left: `${axis.getPosition(time).toFixed(2)}%` });
  return (
    <div
      aria-hidden="true"
      className="pointer-events-none absolute inset-y-0 right-(--now) left-(--label) overflow-hidden"
    >
      {axis.ticks.map(({ at, label }) => (
        <span
          key={at}
          style={getStyleAt(at)}
          className="absolute inset-y-0 whitespace-nowrap border-l pl-1 text-muted text-xs tabular-nums max-sm:even:hidden"
        >
          <span className={axis.getPosition(at) > 82 ? "max-sm:hidden" : ""}>
            {axis.getPosition(at) < 94 && label}
          </span>
        </span>
      ))}
      {presence.map(
        ({ key, kind, time, next }) =>
          kind === "left" && (
            <span
              key={key}
              style={axis.getInsets(time.at, next?.at)}
              className="absolute top-12 bottom-0 z-10 bg-[repeating-linear-gradient(135deg,var(--color-surface)_0_3px,transparent_3px_6px)] opacity-45"
            />
          ),
      )}
      {now !== undefined && (
        <span
          style={getStyleAt(now)}
          className="absolute top-4 bottom-0 z-10 -ml-px border-muted border-l border-dashed"
        />
      )}
      {selectedTimes.map((time) => (
        <span
          key={time}
          style={getStyleAt(time)}
          className="absolute top-4 bottom-0 z-10 -ml-0.5 border-accent border-l-2"
        />
      ))}
    </div>
  );
}

interface SpansProps {
  label: string;
  changes: readonly TimelineChange[];
  axis: Axis;
  getText: (change: TimelineChange) => string;
}

export function Spans({ label, changes, axis, getText }: SpansProps): ReactNode {
  const spans = changes.flatMap((change, index): Span | Span[] => {
    const { kind, time, next, isScheduled, ordinal } = change;
    const span = {
      ...axis.getInsets(time.at, next?.at),
      text: getText(change),
      kind,
      time: formatChangeTime(time),
      isScheduled,
      isEmpty: !change.newValue,
    };
    const nextDrawn = changes[index + 1];
    const skippedCount = nextDrawn ? nextDrawn.ordinal - ordinal - 1 : 0;
    if (!skippedCount || !next) return span;
    const text = formatQuantity(skippedCount, "more change");
    return [span, { ...axis.getInsets(next.at, nextDrawn?.time.at), text }];
  });
  return <SpanList label={label} spans={spans} />;
}
