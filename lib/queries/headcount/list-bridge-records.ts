import type { Field } from "#lib/catalog/catalog.ts";
import { resolveGroupField } from "../events/group-mapping.ts";
import { getHistorySpan, resolveDates } from "../movements/get-history-span.ts";
import { addDays } from "../periods.ts";
import type { QueryContext } from "../query-context.ts";
import { type BridgeRow, getHeadcountBridge } from "./get-headcount-bridge.ts";

/** The public name of each column of the bridge in heads. */
export const BRIDGE_COLUMN_NAMES = {
  opening: "opening",
  hires: "hires",
  rehires: "rehires",
  transfersIn: "transfers_in",
  transfersOut: "transfers_out",
  terminations: "terminations",
  closing: "closing",
} satisfies Partial<Record<keyof BridgeRow, string>>;

export const BRIDGE_RECORD_KEYS = ["group", ...Object.values(BRIDGE_COLUMN_NAMES)];

/**
 * Returns the bridge from the end of `from` to the end of `to`, with one record per group, or without `groupField` a
 * single record named "All". `openingDay` is later than `from` if history starts with a later snapshot.
 */
export async function listBridgeRecords(
  context: QueryContext,
  { from, to }: { from: string; to: string },
  groupField?: Field,
): Promise<{ records: Record<string, string | number>[]; openingDay: string }> {
  const dates = resolveDates(await getHistorySpan(context), { from: addDays(from), to }, "all");
  const { total, groups } = await getHeadcountBridge(context, {
    dates,
    groupField: groupField && resolveGroupField(context, groupField.name),
    headcountOnly: true,
  });
  const records = (groupField ? groups : [{ group: "All", ...total }]).map((row) => ({
    group: row.group,
    ...Object.fromEntries(
      Object.entries(BRIDGE_COLUMN_NAMES).map(([column, name]) => [name, row[column as keyof BridgeRow]]),
    ),
  }));
  return { records, openingDay: addDays(dates.from, -1) };
}
