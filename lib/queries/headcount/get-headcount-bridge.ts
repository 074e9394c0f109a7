import { z } from "zod";
import type { Field } from "#lib/catalog/catalog.ts";
import { defineQuery } from "#lib/clickhouse/query.ts";
import { FTE_UNITS } from "#lib/model/compensation.ts";
import { buildEventParams, eventParams, withGroupSource } from "../events/event-params.ts";
import { getTerminationType } from "../events/termination-types.ts";
import { collator } from "../field-order.ts";
import { type Period, toTimeRange } from "../periods.ts";
import type { QueryContext } from "../query-context.ts";

const NO_FLOWS = {
  hires: 0,
  rehires: 0,
  transfersIn: 0,
  transfersOut: 0,
  terminations: 0,
  fteChanges: 0,
  voluntary: 0,
  involuntary: 0,
  promotions: 0,
};
export type FlowColumn = keyof typeof NO_FLOWS;

/**
 * opening + hires + rehires + transfersIn − transfersOut − terminations + fteChanges = closing. `fteChanges` is 0 in
 * heads. `voluntary` and `involuntary` are parts of `terminations`.
 */
export type BridgeRow = Record<"opening" | FlowColumn | "closing", number>;

type Measure = "heads" | "fte";

export interface BridgeQuery {
  /** Both days are included. `resolveDates` returns a valid range. */
  dates: { from: string; to: string };
  /** Consecutive periods that cover `dates`. */
  periods?: readonly Period[];
  groupField?: Field;
  /** Limits the bridge to these values of `groupField`. */
  groups?: readonly string[];
  measure?: Measure;
  /** Set if the caller ignores termination types and promotions, so that their fields are not audited as read. */
  headcountOnly?: boolean;
}

export interface Bridge {
  total: BridgeRow;
  /** Sorted by name. */
  groups: (BridgeRow & { group: string })[];
  periods: (BridgeRow & Period)[];
}

const query = defineQuery("queries/count-headcount-flows", {
  params: eventParams.extend({ periodStarts: z.array(z.int()) }),
  row: z.object({
    periodStart: z.int(),
    flow: z.enum(["opening", "hires", "rehires", "terminations", "staying", "transfersIn", "transfersOut"]),
    group: z.string(),
    reason: z.string(),
    count: z.int(),
    oldFteUnits: z.int(),
    fteUnits: z.int(),
    promotionCount: z.int(),
    promotionFteUnits: z.int(),
  }),
});
type Transition = z.infer<typeof query.row>;

/** An amount in one column of the bridge, in heads or in FTE units. */
type Entry = [column: "opening" | FlowColumn, amount: number];

export async function getHeadcountBridge(context: QueryContext, bridgeQuery: BridgeQuery): Promise<Bridge> {
  const { dates, periods = [], measure = "heads", ...options } = bridgeQuery;
  const { since, until } = toTimeRange(dates);
  // A range that ends before history starts is empty.
  const openingAt = Math.min(since - 1, until);
  const params = await buildEventParams(context, { ...options, since: openingAt + 1, until });
  const transitions = await context.select(withGroupSource(context, query, options.groupField), {
    ...params,
    periodStarts: periods.length > 0 ? periods.map(({ from }) => Date.parse(from)) : [since],
  });
  const total = createRow();
  const rowsByGroup = new Map<string, BridgeRow>();
  const rowsByPeriod = new Map<number, BridgeRow>();
  for (const transition of transitions) {
    const rows = [
      total,
      rowsByGroup.getOrInsertComputed(transition.group, createRow),
      rowsByPeriod.getOrInsertComputed(transition.periodStart, createRow),
    ];
    for (const [column, amount] of toEntries(context, transition, measure))
      for (const row of rows) row[column] += amount;
  }

  let runningTotal = total.opening;
  return {
    total: closeRow(total, measure),
    groups: [...rowsByGroup]
      .sort(([a], [b]) => collator.compare(a, b))
      .map(([group, row]) => Object.assign(closeRow(row, measure), { group })),
    periods: periods.map((period) => {
      const row = { ...(rowsByPeriod.get(Date.parse(period.from)) ?? createRow()), opening: runningTotal };
      runningTotal = computeClosing(row);
      return { ...period, ...closeRow(row, measure) };
    }),
  };
}

/** A transfer leaves and enters with the old FTE, and a change of FTE counts in the new group. */
function toEntries(context: QueryContext, transition: Transition, measure: Measure): Entry[] {
  const { flow, count } = transition;
  const [before, after, promoted] =
    measure === "fte"
      ? [transition.oldFteUnits, transition.fteUnits, transition.promotionFteUnits]
      : [count, count, transition.promotionCount];
  if (flow === "opening" || flow === "hires" || flow === "rehires") return [[flow, after]];
  if (flow === "transfersOut") return [[flow, before]];
  if (flow === "terminations") {
    const type = getTerminationType(context, transition.reason);
    return [flow, ...(type ? [type] : [])].map((column) => [column, before]);
  }
  return [
    ["transfersIn", flow === "staying" ? 0 : before],
    ["fteChanges", after - before],
    ["promotions", promoted],
  ];
}

function createRow(): BridgeRow {
  return { opening: 0, ...NO_FLOWS, closing: 0 };
}

function computeClosing(row: BridgeRow): number {
  const inflow = row.hires + row.rehires + row.transfersIn + row.fteChanges;
  return row.opening + inflow - row.transfersOut - row.terminations;
}

/** Sums are in integer units until they are scaled here, so that every row balances exactly. */
function closeRow(sums: BridgeRow, measure: Measure): BridgeRow {
  const row = { ...sums, closing: computeClosing(sums) };
  if (measure === "fte")
    for (const column of Object.keys(row) as (keyof BridgeRow)[]) row[column] /= FTE_UNITS;
  return row;
}

/** Returns `count` as a share of the average of the opening and closing headcount, or null if that average is 0. */
export function computeRate(
  count: number,
  { opening, closing }: { opening: number; closing: number },
): number | null {
  return opening + closing > 0 ? count / ((opening + closing) / 2) : null;
}
