import type { ReactNode } from "react";
import { BarChart } from "#components/charts/bar-chart.tsx";
import { ChartPanel } from "#components/charts/chart-panel.tsx";
import { Figures } from "#components/charts/figures.tsx";
import { capitalize } from "#components/ui/format.ts";
import { ORG_CHANGE_KINDS } from "#lib/queries/org/get-org-chart.ts";
import { isUnresolved, type OrgPage } from "./load-org.ts";

/** The inclusive limits of each bar of the span chart. */
const SPAN_BINS = [
  [1, 1],
  [2, 2],
  [3, 4],
  [5, 6],
  [7, 8],
  [9, 10],
  [11, 15],
  [16, 25],
  [26, null],
] as const;
const MAX_LAYER_BARS = 30;

export function OrgFigures({ page }: { page: OrgPage }): ReactNode {
  const { chart, focus, people, summary, params, changes, buildPath } = page;
  const { managerCount, averageSpan, layers } = summary;
  const managersPath = buildPath({ view: "list", minSpan: 1, sort: "-direct" });
  const candidates = focus === undefined ? [...chart.problems.keys()] : people;
  const problemCount = candidates.filter((person) => isUnresolved(page, person)).length;
  return (
    <Figures
      label="Totals"
      figures={[
        { label: "People", count: people.length, href: buildPath({ view: "list" }) },
        { label: "Managers", count: managerCount, href: managersPath },
        { label: "Average span", count: averageSpan.toFixed(1), note: "direct reports", href: managersPath },
        {
          label: "Layers",
          count: layers.filter(Boolean).length,
          href: buildPath({ view: "list", sort: "-layer" }),
        },
        ...(problemCount > 0
          ? [
              {
                label: "Problems",
                note: "with their manager",
                count: problemCount,
                href: buildPath({ view: "list", only: "problems" }),
              },
            ]
          : []),
        ...(params.vs ? ORG_CHANGE_KINDS : []).map((change) => ({
          label: capitalize(change),
          count: changes.filter(({ kind }) => kind === change).length,
          note: change === "moved" ? "to another manager" : undefined,
          href: buildPath({ view: "changes", change }),
        })),
      ]}
    />
  );
}

/** Returns the number of managers among `people`, keyed by their number of direct reports. */
function countSpans({ chart: { directReports }, people }: OrgPage): [span: number, count: number][] {
  const counts = new Map<number, number>();
  for (const person of people) {
    const span = directReports[person] as number;
    if (span > 0) counts.set(span, (counts.get(span) ?? 0) + 1);
  }
  return [...counts];
}

export function OrgCharts({ page }: { page: OrgPage }): ReactNode {
  const { summary, buildPath } = page;
  if (summary.managerCount === 0) return null;
  const spanCounts = countSpans(page);
  const series = [{ name: "people", singularName: "person", fill: "fill-accent/35" }];
  const layers = [...summary.layers.entries()].filter(([, count]) => count).slice(0, MAX_LAYER_BARS);
  return (
    <div className="grid gap-4 lg:grid-cols-2">
      <ChartPanel title="Span of control" description="Managers by number of direct reports">
        <BarChart
          showValues
          label="Span of control"
          series={series}
          columns={SPAN_BINS.map(([minSpan, maxSpan]) => {
            const tick =
              maxSpan === minSpan ? `${minSpan}` : maxSpan ? `${minSpan}–${maxSpan}` : `${minSpan}+`;
            const value = spanCounts
              .filter(([span]) => span >= minSpan && span <= (maxSpan ?? Infinity))
              .reduce((sum, [, count]) => sum + count, 0);
            return {
              label: `Span of ${tick}`,
              tick,
              parts: [{ value, href: buildPath({ view: "list", minSpan, maxSpan }) }],
            };
          })}
        />
      </ChartPanel>
      <ChartPanel title="Layers" description="People by distance from the top">
        <BarChart
          showValues
          label="Layers"
          series={series}
          columns={layers.map(([depth, value]) => ({
            label: `Layer ${depth + 1}`,
            tick: `${depth + 1}`,
            parts: [{ value, href: buildPath({ view: "list", layer: depth + 1 }) }],
          }))}
        />
      </ChartPanel>
    </div>
  );
}
