import type { Exporter } from "#lib/exports/exporter.ts";
import { createRecordStream } from "#lib/exports/row-stream.ts";
import { type BridgeRow, computeRate } from "#lib/queries/headcount/get-headcount-bridge.ts";
import { formatValueLabel } from "#lib/queries/value-labels.ts";
import { listBridgeColumns, listRateColumns } from "./columns.ts";
import { loadBridge } from "./load-bridge.ts";
import { loadHeadcountParams } from "./params.ts";

function toSnakeCase(text: string): string {
  return text.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}

export const exportHeadcount: Exporter = async (context, query) => {
  const bridge = await loadBridge(context, loadHeadcountParams(query));
  const { scope, isByPeriod, total } = bridge;
  const terms = listBridgeColumns(bridge, !isByPeriod || scope.group !== undefined).map(({ id }) => id);
  const rates = listRateColumns(context, total).map(({ id }) => id);
  const toRecord = (row: BridgeRow & { group?: string; from?: string; to?: string }) => {
    const { group = scope.group, from = scope.dates.from, to = scope.dates.to } = row;
    return {
      group: group === undefined ? "All" : formatValueLabel(group, scope.groupField),
      from,
      to,
      ...Object.fromEntries([...terms, ...rates].map((id) => [toSnakeCase(id), row[id]])),
      ...Object.fromEntries(
        rates.map((id) => [
          `${id === "terminations" ? "attrition" : id}_rate`,
          roundRate(computeRate(row[id], row)),
        ]),
      ),
    };
  };
  const records = (isByPeriod ? bridge.periods : bridge.groups).map(toRecord);
  return {
    ...createRecordStream(Object.keys(toRecord(total)), records),
    dates: [scope.dates.from, scope.dates.to],
  };
};

function roundRate(rate: number | null): number | null {
  return rate && Number(rate.toFixed(4));
}
