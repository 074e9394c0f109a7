import type { ReactElement } from "react";
import { BarChart } from "#components/charts/bar-chart.tsx";
import { ChartPanel } from "#components/charts/chart-panel.tsx";
import { StepChart } from "#components/charts/step-chart.tsx";
import { formatDay, formatNumber } from "#components/ui/format.ts";
import {
  getHistogram,
  type NumberScope,
  type NumberSummary,
  summarizeNumbers,
} from "#lib/queries/fields/summarize-numbers.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import { DAY_MS } from "#lib/time.ts";
import { buildPeoplePath, type PathBuilder, roundStatistic } from "./statistics.ts";

const compactNumbers = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 4 });

/** Renders the histogram of `total`, and the trend over `days`. */
export async function renderCharts(
  context: QueryContext,
  scope: NumberScope,
  total: NumberSummary,
  days: readonly string[],
  descriptions: { distribution: string; trend: string },
  buildPath: PathBuilder,
): Promise<ReactElement> {
  const [bins, summaries] = await Promise.all([
    getHistogram(context, scope, total),
    summarizeNumbers(context, { ...scope, unit: total.unit }, days),
  ]);
  const steps = summaries.map(({ day, median, lowerQuartile, upperQuartile }) => {
    const index = days.indexOf(day);
    const [to, nextTo] = [Date.parse(day), Date.parse(days[index + 1] ?? "") || Date.parse(day) + DAY_MS];
    // A step covers the period that ends on its day. The first is drawn as long as the second.
    const from = index > 0 ? Date.parse(days[index - 1] as string) : 2 * to - nextTo;
    const band: [number, number] = [roundStatistic(lowerQuartile), roundStatistic(upperQuartile)];
    return {
      from,
      to,
      value: roundStatistic(median),
      band,
      label: formatDay(day),
      href: buildPath({ on: day }),
    };
  });
  const hasTrend = steps.length > 1;
  return (
    <div className={`grid gap-4 ${hasTrend ? "lg:grid-cols-2" : ""}`}>
      <ChartPanel title="Distribution" description={descriptions.distribution}>
        <BarChart
          histogram
          label="Distribution"
          series={[
            {
              name: context.collection.noun.many,
              singularName: context.collection.noun.one,
              fill: "fill-accent/60",
            },
          ]}
          columns={bins.map(({ from, to, count, min, max }) => ({
            label:
              total.isInteger && to - from === 1 && min === from && max === from
                ? formatNumber(from)
                : `${formatNumber(Math.min(from, min))} – ${formatNumber(Math.max(to, max))}`,
            tick: compactNumbers.format(from),
            parts: [{ value: count, href: buildPeoplePath(context, scope, total, min, max) }],
          }))}
        />
      </ChartPanel>
      {hasTrend && (
        <ChartPanel title="Trend" description={descriptions.trend}>
          <StepChart label="Trend" valueName="Median" bandName="Middle half" steps={steps} />
        </ChartPanel>
      )}
    </div>
  );
}
