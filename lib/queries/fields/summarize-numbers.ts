/** Statistics of a numeric field among the employed. Amounts in different currencies or pay periods are never combined. */
import { z } from "zod";
import type { Field } from "#lib/catalog/catalog.ts";
import { defineQuery } from "#lib/clickhouse/query.ts";
import { buildGroupParams, groupParams } from "../events/group-mapping.ts";
import { resolveAsOf } from "../inputs.ts";
import type { QueryContext } from "../query-context.ts";
import { hasHiddenUnit, listUnitRoles } from "../unit-changes.ts";

/** The value's own currency or percent sign, and the values of the currency and pay period fields. Each can be empty. */
export type Unit = [symbol: string, currency: string, period: string];

export interface NumberScope {
  field: Field;
  groupField?: Field;
  /** Limits the statistics to one value of `groupField`. */
  group?: string;
  /** Limits the statistics to one unit. */
  unit?: Unit;
}

export interface NumberSummary {
  day: string;
  unit: Unit;
  /** Undefined for the total over all groups. */
  group?: string;
  count: number;
  /** Whether every value is an integer. */
  isInteger: boolean;
  mean: number;
  min: number;
  lowerQuartile: number;
  median: number;
  upperQuartile: number;
  max: number;
}

export interface HistogramBin {
  /** The bin holds [`from`, `to`). The first and last bins also hold the outliers beyond them. */
  from: number;
  to: number;
  count: number;
  /** The extreme values in the bin. */
  min: number;
  max: number;
}

const sampleParams = groupParams.extend({
  dayEnds: z.array(z.int()),
  valueField: z.int(),
  isPay: z.boolean(),
  hasCurrency: z.boolean(),
  omitsZero: z.boolean(),
  unit: z.array(z.string()),
});

const summaryQuery = defineQuery("queries/summarize-numbers", {
  params: sampleParams.extend({ byGroup: z.boolean() }),
  row: z.object({
    dayEnd: z.int(),
    unitParts: z.tuple([z.string(), z.string(), z.string()]),
    isTotal: z.boolean(),
    group: z.string(),
    count: z.int(),
    isInteger: z.boolean(),
    mean: z.number(),
    quartiles: z.tuple([z.number(), z.number(), z.number(), z.number(), z.number()]),
  }),
});

const binQuery = defineQuery("queries/count-numbers-by-bin", {
  params: sampleParams.extend({
    start: z.number(),
    binWidth: z.number(),
    binCount: z.int(),
  }),
  row: z.object({ index: z.int(), count: z.int(), min: z.number(), max: z.number() }),
});

const MAX_BIN_COUNT = 20;
/** Values more than this many interquartile ranges beyond a quartile share the outermost bin. */
const OUTLIER_DISTANCE = 3;

async function buildSampleParams(
  context: QueryContext,
  { field, groupField, group, unit }: NumberScope,
  days: readonly string[],
): Promise<z.infer<typeof sampleParams>> {
  return {
    ...(await buildGroupParams(
      context,
      groupField,
      group === undefined ? [] : [group],
      Date.parse(days[0] as string),
    )),
    dayEnds: [...new Set(days.map((day) => resolveAsOf(context, day)))],
    valueField: field.id,
    isPay: field === context.roles.pay,
    hasCurrency: listUnitRoles(context, field).includes("currency"),
    // Exports write 0 for someone who is paid in another way.
    omitsZero: field === context.roles.pay || field === context.roles.secondPay,
    unit: unit ?? [],
  };
}

/**
 * Returns the statistics at the end of each of `days` (ascending) for each unit, the most frequent first.
 * The result is empty if the unit is hidden from the viewer.
 */
export async function summarizeNumbers(
  context: QueryContext,
  scope: NumberScope,
  days: readonly string[],
  { byGroup = false } = {},
): Promise<NumberSummary[]> {
  if (hasHiddenUnit(context, scope.field)) return [];
  const rows = await context.select(summaryQuery, {
    ...(await buildSampleParams(context, scope, days)),
    byGroup,
  });
  return rows.map(({ dayEnd, unitParts, isTotal, group, quartiles, ...statistics }) => {
    const [min, lowerQuartile, median, upperQuartile, max] = quartiles;
    const day = days.find((other) => resolveAsOf(context, other) === dayEnd) as string;
    return {
      day,
      unit: unitParts,
      group: isTotal ? undefined : group,
      ...statistics,
      min,
      lowerQuartile,
      median,
      upperQuartile,
      max,
    };
  });
}

/** Returns bins of equal, round width for the values that `summary` describes. */
export async function getHistogram(
  context: QueryContext,
  scope: NumberScope,
  summary: NumberSummary,
): Promise<HistogramBin[]> {
  const { day, unit, lowerQuartile, upperQuartile } = summary;
  const margin = OUTLIER_DISTANCE * (upperQuartile - lowerQuartile) || Infinity;
  const [low, high] = [
    Math.max(summary.min, lowerQuartile - margin),
    Math.min(summary.max, upperQuartile + margin),
  ];
  const minWidth = Math.max((high - low || Math.abs(high)) / MAX_BIN_COUNT, summary.isInteger ? 1 : 0.01);
  const power = 10 ** Math.floor(Math.log10(minWidth));
  const binWidth = power * ([1, 2, 5].find((step) => step * power >= minWidth) ?? 10);
  const start = Math.floor(low / binWidth) * binWidth;
  const binCount = Math.floor((high - start) / binWidth + 1e-9) + 1;
  const rows = await context.select(binQuery, {
    ...(await buildSampleParams(context, { ...scope, unit }, [day])),
    start,
    binWidth,
    binCount,
  });
  return Array.from({ length: binCount }, (_, index) => {
    const from = start + index * binWidth;
    const { count = 0, min = from, max = from } = rows.find((row) => row.index === index) ?? {};
    return { from, to: from + binWidth, count, min, max };
  });
}
