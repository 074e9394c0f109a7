/** The parts that all SVG charts share: value axis, legend, tooltip and keyboard navigation. */
import type { KeyboardEvent, ReactNode } from "react";

export interface LegendItem {
  name: string;
  /** The CSS `fill-*` class of its marks. */
  fill: string;
}

export interface ChartTooltip {
  /** The horizontal extent of the active mark, in percent. */
  left: number;
  right: number;
  title: string;
  lines: (LegendItem & { value: string })[];
}

interface Props {
  label: string;
  /** The height of the plot area, in pixels. */
  height: number;
  /** Space above the plot area, in pixels, for value labels. */
  headroom?: number;
  gridLines: readonly { y: number; label: string; isBaseline?: boolean }[];
  /** Labels of the horizontal axis. `x` is in percent. */
  ticks: readonly { x: number; label: string }[];
  legend?: readonly LegendItem[];
  tooltip?: ChartTooltip;
  onLeave(): void;
  /** The marks. Horizontal coordinates are percentages, so the chart resizes without scaling its text. */
  children: ReactNode;
}

const LEGEND_HEIGHT = 22;
const TICK_ROW_HEIGHT = 24;

export function toPercent(value: number): string {
  return `${value.toFixed(2)}%`;
}

/** A chart is a single tab stop. The arrow keys, Home and End move the focus between its links. */
function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const links = [...event.currentTarget.querySelectorAll("a")];
  const index = links.indexOf(event.target as HTMLAnchorElement);
  const nextIndex = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: links.length - 1 }[
    event.key
  ];
  if (nextIndex === undefined || event.altKey || event.metaKey) return;
  links[nextIndex]?.focus();
  event.preventDefault();
}

export function ChartFrame({
  label,
  height,
  headroom = 8,
  gridLines,
  ticks,
  legend,
  tooltip,
  onLeave,
  children,
}: Props): ReactNode {
  const top = headroom + (legend ? LEGEND_HEIGHT : 0);
  const axisWidth = Math.max(...gridLines.map((line) => line.label.length)) + 1.5;
  return (
    <figure
      aria-label={label}
      className="@container text-xs tabular-nums"
      style={{ paddingLeft: `${axisWidth}ch` }}
      onKeyDown={moveFocus}
      onPointerLeave={onLeave}
      onBlur={onLeave}
    >
      <div className="relative">
        {/* biome-ignore lint/a11y/noSvgWithoutTitle: the figure names it, and a title would add a native tooltip */}
        <svg
          data-chart
          width="100%"
          height={top + height + TICK_ROW_HEIGHT}
          className="overflow-visible fill-muted"
        >
          {legend && (
            <text x="100%" y={10} textAnchor="end">
              {legend.map(({ name, fill }, index) => (
                <tspan key={name} dx={index && 12}>
                  <tspan aria-hidden className={fill}>
                    ■{" "}
                  </tspan>
                  {name}
                </tspan>
              ))}
            </text>
          )}
          <g transform={`translate(0 ${top})`}>
            <g aria-hidden>
              {gridLines.map(({ y, label: text, isBaseline }) => (
                <g key={y} transform={`translate(0 ${Math.round(y) + 0.5})`}>
                  <line
                    x2="100%"
                    className={isBaseline ? "stroke-line-strong" : "stroke-line"}
                    strokeDasharray={isBaseline ? undefined : "3 3"}
                  />
                  <text x={-8} y={4} textAnchor="end">
                    {text}
                  </text>
                </g>
              ))}
              {ticks.map(({ x, label: text }, index) => (
                <text
                  key={x}
                  x={toPercent(x)}
                  y={height + 18}
                  textAnchor="middle"
                  className={index % 2 && ticks.length > 4 ? "@max-[26rem]:hidden" : undefined}
                >
                  {text}
                </text>
              ))}
            </g>
            {children}
          </g>
        </svg>
        {tooltip && <Tooltip {...tooltip} top={top} />}
      </div>
    </figure>
  );
}

function Tooltip({ left, right, top, title, lines }: ChartTooltip & { top: number }): ReactNode {
  const isWide = right - left > 30;
  const position = isWide
    ? { left: toPercent(left) }
    : left >= 50
      ? { right: toPercent(100 - left) }
      : { left: toPercent(right) };
  return (
    <div
      aria-hidden
      className="popup pointer-events-none absolute z-20 mx-1 grid gap-1 whitespace-nowrap px-2.5 py-2 text-muted"
      style={{ ...position, top }}
    >
      <span className="font-medium text-ink">{title}</span>
      {lines.map(({ name, fill, value }) => (
        <span key={name} className="flex items-center gap-1.5">
          <svg aria-hidden className="size-2">
            <rect width="100%" height="100%" className={fill} />
          </svg>
          <span className="font-semibold text-ink">{value}</span> {name}
        </span>
      ))}
    </div>
  );
}
