import { getEventLabels } from "#components/events/labels.ts";
import { listAvailableEventKinds } from "#lib/queries/events/list-events.ts";
import type { BridgeRow, FlowColumn } from "#lib/queries/headcount/get-headcount-bridge.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import type { BridgePage } from "./load-bridge.ts";

export interface BridgeColumn {
  id: keyof BridgeRow;
  label: string;
  /** The sign with which it enters the sum. */
  operator?: string;
}

export interface RateColumn {
  /** The numerator. */
  id: FlowColumn;
  label: string;
  numeratorNoun: string;
}

/** Returns the terms of the bridge. Transfers cancel out in a total over all groups, so they are optional. */
export function listBridgeColumns({ scope, measure }: BridgePage, withTransfers: boolean): BridgeColumn[] {
  const { hire, rehire, transfer, termination, fte_change } = getEventLabels(scope.context);
  const columns: (BridgeColumn | false)[] = [
    { id: "opening", label: "Opening" },
    { id: "hires", label: hire.many, operator: "+" },
    { id: "rehires", label: rehire.many, operator: "+" },
    withTransfers && { id: "transfersIn", label: `${transfer.many} in`, operator: "+" },
    withTransfers && { id: "transfersOut", label: `${transfer.many} out`, operator: "−" },
    { id: "terminations", label: termination.many, operator: "−" },
    measure === "fte" && { id: "fteChanges", label: fte_change.many, operator: "+" },
    { id: "closing", label: "Closing", operator: "=" },
  ];
  return columns.filter((column) => column !== false);
}

/** Returns the rates that the data supports. `total` is the bridge over all rows. */
export function listRateColumns(context: QueryContext, total: BridgeRow): RateColumn[] {
  if (!context.collection.isStaff) return [];
  const hasTypes = total.voluntary + total.involuntary > 0;
  const hasPromotions = listAvailableEventKinds(context).includes("promotion");
  const columns: (RateColumn | false)[] = [
    { id: "terminations", label: "Attrition", numeratorNoun: "termination" },
    hasTypes && { id: "voluntary", label: "Voluntary", numeratorNoun: "voluntary termination" },
    hasTypes && { id: "involuntary", label: "Involuntary", numeratorNoun: "involuntary termination" },
    hasPromotions && { id: "promotions", label: "Promotion rate", numeratorNoun: "promotion" },
  ];
  return columns.filter((column) => column !== false);
}
