import type { Exporter } from "#lib/exports/exporter.ts";
import { createRecordStream } from "#lib/exports/row-stream.ts";
import { getOverview } from "#lib/queries/get-overview.ts";
import { loadOverviewParams } from "./params.ts";

export const exportOverview: Exporter = async (context, query) => {
  const { periods, dates } = await getOverview(context, loadOverviewParams(query).range);
  const header = ["from", "to", "opening", "joined", "returned", "left", "closing", "changes"];
  const records = periods.map((period) => ({ ...period }));
  return { ...createRecordStream(header, records), dates: [dates.from, dates.to] };
};
