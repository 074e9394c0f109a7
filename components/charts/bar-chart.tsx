"use client";

import { type ReactNode, useState } from "react";
import { capitalize, formatNumber } from "#components/ui/format.ts";
import { Link } from "#components/ui/link.tsx";
import { ChartFrame, type LegendItem, toPercent } from "./chart-frame.tsx";
import { roundUp } from "./value-axis.ts";

interface Series extends LegendItem {
  /** The name after a value of 1. The default is `name`. */
  singularName?: string;
  /** Drawn below the axis. */
  below?: boolean;
}

interface Column {
  label: string;
  /** The abbreviated axis label. */
  tick: string;
  /** One element per series. */
  parts: { value: number; href: string }[];
}

interface Props {
  label: string;
  series: Series[];
  columns: Column[];
  /** Reduces the height, for display above a table. */
  compact?: boolean;
  /** Prints the first series' values above the bars. */
  showValues?: boolean;
  /** Draws adjacent bars, with each tick at the left edge of its column. */
  histogram?: boolean;
}

/** The number of characters of axis labels that fit across a chart. */
const TICK_CAPACITY = 70;
/** The number of characters of value labels that fit across a chart, by its width. */
const VALUE_LABEL_CAPACITY = { wide: 72, narrow: 40 };

function getSeriesName({ name, singularName = name }: Series, value: number): string {
  return value === 1 ? singularName : name;
}

/** Returns the non-empty parts of `column`, each with the sum of the parts stacked before it on its side. */
function stackParts(column: Column, series: readonly Series[]) {
  const totals = { above: 0, below: 0 };
  return column.parts.flatMap((part, seriesIndex) => {
    const side = series[seriesIndex]?.below ? "below" : "above";
    const offset = totals[side];
    totals[side] += part.value;
    return part.value > 0 ? { ...part, seriesIndex, side, offset } : [];
  });
}

/** A stacked bar chart. Each bar links to the rows that it counts. */
export function BarChart({ label, series, columns, compact, showValues, histogram }: Props): ReactNode {
  const [activeIndex, setActiveIndex] = useState<number>();
  const stacks = columns.map((column) => stackParts(column, series));
  const parts = stacks.flat();
  const getExtent = (side: string): number =>
    roundUp(Math.max(0, ...parts.map((part) => (part.side === side ? part.offset + part.value : 0))));
  const down = getExtent("below");
  const up = getExtent("above") || down || 2;
  const height = compact ? 44 : series.length > 1 || showValues ? 158 : 168;
  const toPixels = (value: number): number => (value / (up + down)) * height;
  const baseline = toPixels(up);
  const columnWidth = 100 / columns.length;
  const barWidth = histogram ? columnWidth - 0.3 : Math.min(columnWidth * 0.76, 11);
  const tickLength = Math.max(...columns.map(({ tick }) => tick.length));
  const tickInterval = Math.ceil((columns.length * (tickLength + 2)) / TICK_CAPACITY);
  const ticks = columns.flatMap(({ tick }, index) => {
    const x = (index + (histogram ? 0 : 0.5)) * columnWidth;
    const isSelected = index % tickInterval === (histogram ? 0 : Math.floor(tickInterval / 2));
    // A label under a narrow bar at the right edge would overflow.
    return isSelected && (tickInterval <= 2 || x < 95) ? { x, label: tick } : [];
  });
  const valueLength = Math.max(...parts.map(({ value }) => formatNumber(value).length), 1);
  /** Labels are thinned out from the last column backwards, so that they do not overlap. */
  const hasValueLabel = (index: number, capacity: number): boolean =>
    (columns.length - 1 - index) % Math.ceil((columns.length * (valueLength + 1)) / capacity) === 0;
  const activeColumn = activeIndex === undefined ? undefined : columns[activeIndex];

  return (
    <ChartFrame
      label={label}
      height={height}
      headroom={showValues ? 18 : 8}
      gridLines={(compact ? [up, 0] : down > 0 ? [up, 0, -down] : [up, up / 2, 0]).map((value) => ({
        y: toPixels(up - value),
        label: formatNumber(Math.abs(value)),
        isBaseline: value === 0,
      }))}
      ticks={ticks}
      legend={
        series.length > 1 ? series.map(({ name, fill }) => ({ name: capitalize(name), fill })) : undefined
      }
      onLeave={() => setActiveIndex(undefined)}
      tooltip={
        activeColumn && {
          left: (activeIndex ?? 0) * columnWidth,
          right: ((activeIndex ?? 0) + 1) * columnWidth,
          title: activeColumn.label,
          lines: series.map((item, index) => ({
            fill: item.fill,
            name: getSeriesName(item, activeColumn.parts[index]?.value ?? 0),
            value: formatNumber(activeColumn.parts[index]?.value ?? 0),
          })),
        }
      }
    >
      {columns.map((column, index) => {
        const center = (index + 0.5) * columnWidth;
        const slot = { x: toPercent(index * columnWidth), width: toPercent(columnWidth) };
        const value = column.parts[0]?.value ?? 0;
        return (
          // biome-ignore lint/a11y/noStaticElementInteractions: only shows the tooltip of the links inside it
          <g
            key={column.label}
            onPointerEnter={() => setActiveIndex(index)}
            onFocus={() => setActiveIndex(index)}
          >
            <rect
              {...slot}
              height={height}
              className={index === activeIndex ? "fill-ink/5" : "fill-transparent"}
            />
            {stacks[index]?.map((part, _, stack) => {
              const size = Math.max(2, toPixels(part.value));
              const isAbove = part.side === "above";
              const y = isAbove ? baseline - toPixels(part.offset) - size : baseline + toPixels(part.offset);
              // The click target of the outermost bar extends to the edge of the plot.
              const isOutermost = part === stack.findLast(({ side }) => side === part.side);
              return (
                <Link
                  key={part.seriesIndex}
                  href={part.href}
                  tabIndex={part === parts.at(-1) ? 0 : -1}
                  aria-label={`${column.label}: ${formatNumber(part.value)} ${getSeriesName(series[part.seriesIndex] as Series, part.value)}`}
                >
                  {isOutermost && (
                    <rect
                      {...slot}
                      y={isAbove ? 0 : y}
                      height={Math.max(0, isAbove ? y + size : height - y)}
                      className="fill-transparent"
                    />
                  )}
                  <rect
                    x={toPercent(center - barWidth / 2)}
                    width={toPercent(barWidth)}
                    y={y}
                    height={size}
                    rx={1}
                    className={series[part.seriesIndex]?.fill}
                  />
                </Link>
              );
            })}
            {showValues &&
              Object.entries(VALUE_LABEL_CAPACITY).map(
                ([viewport, capacity]) =>
                  hasValueLabel(index, capacity) && (
                    <text
                      key={viewport}
                      aria-hidden
                      x={toPercent(center)}
                      y={baseline - toPixels(value) - 5}
                      textAnchor="middle"
                      className={`pointer-events-none fill-ink text-[0.6875rem] ${viewport === "wide" ? "@max-[26rem]:hidden" : "@min-[26rem]:hidden"}`}
                    >
                      {formatNumber(value)}
                    </text>
                  ),
              )}
          </g>
        );
      })}
    </ChartFrame>
  );
}
