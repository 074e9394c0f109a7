import type { ReactNode } from "react";
import { BarChart } from "#components/charts/bar-chart.tsx";
import { ChartPanel } from "#components/charts/chart-panel.tsx";
import { getPeriodLabels } from "#components/charts/time.tsx";
import { getEventLabels } from "#components/events/labels.ts";
import { formatDay } from "#components/ui/format.ts";
import { getCountLabels, getPopulationLabel } from "#components/ui/labels.ts";
import { formatDisplayValue } from "#components/ui/value.tsx";
import type { BridgeRow } from "#lib/queries/headcount/get-headcount-bridge.ts";
import type { Period } from "#lib/queries/periods.ts";
import { buildBridgeLink } from "./links.ts";
import type { BridgeScope } from "./load-bridge.ts";

interface Props {
  scope: BridgeScope;
  periods: readonly (Period &
    Pick<BridgeRow, "hires" | "rehires" | "terminations" | "closing"> &
    Partial<BridgeRow>)[];
  isFte?: boolean;
  /** Rendered in the header of the first chart. */
  actions?: ReactNode;
}

/** The closing headcount of each period, and the flows in and out. */
export function HeadcountCharts({ scope, periods, isFte, actions }: Props): ReactNode {
  const { context, group } = scope;
  const { total, all, movements } = getCountLabels(context);
  const { hire, rehire, transfer, termination } = getEventLabels(context);
  const unit = periods[0]?.unit;
  const flows = [
    { column: "hires", label: hire, fill: "fill-initial/80" },
    { column: "rehires", label: rehire, fill: "fill-changed" },
    { column: "transfersIn", label: { one: "In", many: "In" }, fill: "fill-initial/35" },
    { column: "terminations", label: termination, fill: "fill-removed/70", below: true },
    { column: "transfersOut", label: { one: "Out", many: "Out" }, fill: "fill-removed/30", below: true },
  ] as const;
  const series = flows.filter(({ column }) => group !== undefined || !column.startsWith("transfers"));
  const buildPart = (period: (typeof periods)[number], column: keyof BridgeRow) => ({
    value: period[column] ?? 0,
    href: buildBridgeLink({ ...scope, dates: period }, column),
  });
  return (
    <>
      <ChartPanel
        title={isFte ? "FTE" : total}
        description={`${group === undefined ? all : `${formatDisplayValue(group, scope.groupField) || "Empty"}:`} ${getPopulationLabel(context)} at the end of each ${unit}`}
        actions={actions}
      >
        <BarChart
          showValues
          label={`${total} over time`}
          series={[{ name: isFte ? "FTE" : getPopulationLabel(context), fill: "fill-accent/35" }]}
          columns={periods.map((period) => ({
            label: formatDay(period.to),
            tick: getPeriodLabels(period).tick,
            parts: [buildPart(period, "closing")],
          }))}
        />
      </ChartPanel>
      <ChartPanel
        title={movements}
        description={`Each ${unit}${group === undefined ? "" : `, with ${transfer.many.toLowerCase()} in and out`}`}
      >
        <BarChart
          label={`${movements} over time`}
          series={series.map(({ column: _column, label, ...item }) => ({
            ...item,
            name: label.many.toLowerCase(),
            singularName: label.one.toLowerCase(),
          }))}
          columns={periods.map((period) => ({
            ...getPeriodLabels(period),
            parts: series.map(({ column }) => buildPart(period, column)),
          }))}
        />
      </ChartPanel>
    </>
  );
}
