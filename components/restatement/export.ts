import {
  createCountColumn,
  createRoleColumns,
  ENTITY_COLUMNS,
  RECORDED_AT_COLUMN,
  TIME_COLUMNS,
} from "#lib/exports/columns.ts";
import type { Exporter } from "#lib/exports/exporter.ts";
import { type Column, createRowStream } from "#lib/exports/row-stream.ts";
import type { RestatedEntity } from "#lib/queries/headcount/get-restatement.ts";
import { describeCause } from "./describe.ts";
import { loadRestatement } from "./load-restatement.ts";
import { loadRestatementParams } from "./params.ts";

export const exportRestatement: Exporter = async (context, query, { services }) => {
  const { dates, restatement } = await loadRestatement(services, context, loadRestatementParams(query));
  const columns: Column<RestatedEntity>[] = [
    ...ENTITY_COLUMNS,
    ...createRoleColumns(context, ["department"]),
    { header: "cause", getValue: (entity) => describeCause(entity, dates, context.collection.isStaff) },
    createCountColumn("counted_then", ({ effect }) => Number(effect < 0)),
    createCountColumn("counts_now", ({ effect }) => Number(effect > 0)),
    ...TIME_COLUMNS,
    RECORDED_AT_COLUMN,
  ];
  return {
    ...createRowStream(columns, () => [restatement?.entities ?? []]),
    keyColumns: ["entity_id", "cause"],
    dates: [dates.on, `reported ${dates.reported}`],
  };
};
