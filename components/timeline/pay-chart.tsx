import type { ReactNode } from "react";
import { ChartPanel } from "#components/charts/chart-panel.tsx";
import { type Step, StepChart } from "#components/charts/step-chart.tsx";
import { formatFieldLabel } from "#components/ui/field-label.ts";
import { capitalize, formatChangeTime } from "#components/ui/format.ts";
import { isPositiveAmount, parseQuantity } from "#lib/catalog/equivalence.ts";
import { findChangeAt, type TimelineChange } from "#lib/queries/timeline/get-entity-history.ts";
import { listValuePeriods } from "#lib/queries/timeline/get-value-duration.ts";
import { hasHiddenUnit } from "#lib/queries/unit-changes.ts";
import { DAY_MS, formatIsoDate } from "#lib/time.ts";
import type { EntityPageData } from "./entity-page.ts";
import { getChartEnd } from "./query.ts";

const MAX_STEP_COUNT = 100;

/** Draws the pay that is in the latest currency and pay period, while the entity was employed. */
export function PayChart({
  entityPage: { context, history, query, buildPath },
}: {
  entityPage: EntityPageData;
}): ReactNode {
  const { currency, payPeriod } = context.roles;
  const pay =
    [context.roles.pay, context.roles.secondPay].find(
      (field) => field && isPositiveAmount(findChangeAt(history.fields.get(field))?.newValue ?? ""),
    ) ?? context.roles.pay;
  const changes = ((pay && history.fields.get(pay)) ?? []).filter(
    ({ isScheduled, newValue }) => !isScheduled && isPositiveAmount(newValue),
  );
  const formatUnit = ({ newValue, time }: TimelineChange): string =>
    [
      parseQuantity(newValue)?.unit,
      ...[currency, payPeriod].map(
        (field) => field && findChangeAt(history.fields.get(field), time.at)?.newValue,
      ),
    ]
      .filter(Boolean)
      .join(" · ");
  const latest = changes.at(-1);
  if (!pay || !latest || changes.length < 2 || hasHiddenUnit(context, pay)) return null;

  const unit = formatUnit(latest);
  // A change on the last day still gets a visible step.
  const end = Math.max(
    getChartEnd(context),
    latest.time.at + Math.max(DAY_MS, (latest.time.at - (changes[0]?.time.at ?? 0)) / 50),
  );
  const unitChanges = changes.filter((change) => formatUnit(change) === unit);
  const steps = unitChanges
    .slice(-MAX_STEP_COUNT)
    .flatMap((change) =>
      listValuePeriods(context, history, change).map(
        ({ from, to }): Step => ({
          from: Math.max(from.at, query.since ?? from.at),
          to: Math.min(to?.at ?? end, end, query.until ?? end),
          value: Number(parseQuantity(change.newValue)?.amount),
          label: capitalize(formatChangeTime(change.time)),
          href: buildPath({ on: formatIsoDate(from.at) }),
        }),
      ),
    )
    .filter(({ from, to }) => from < to);
  if (steps.length === 0) return null;
  const hasOtherUnits = unitChanges.length < changes.length;
  return (
    <ChartPanel
      title={formatFieldLabel(pay)}
      description={
        hasOtherUnits
          ? `${unit || "Amounts without a unit"} only. The list below has the amounts in other units.`
          : unit
      }
    >
      <StepChart label="Pay over time" valueName={unit} steps={steps} height={88} />
    </ChartPanel>
  );
}
