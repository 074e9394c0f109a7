import { z } from "zod";
import { defineQuery } from "#lib/clickhouse/query.ts";
import type { Collection } from "#lib/storage/collection.ts";
import type { CollectionState, Model } from "#lib/storage/state.ts";
import { buildModelParams, modelParams } from "./params.ts";

const irregularFieldsQuery = defineQuery("model/irregular-fields", {
  params: modelParams,
  row: z.object({ field: z.int() }),
});

/** Returns `model.irregularFields`, plus the fields with an irregular value that was stored after `model.modelled`. */
export async function listIrregularFields(
  { db, id }: Collection,
  state: CollectionState,
  model: Model,
): Promise<number[]> {
  const { modelled, irregularFields } = model;
  if (state.captured <= modelled) return irregularFields;
  const rows = await db.select(irregularFieldsQuery, { ...buildModelParams(id, state, model), modelled });
  return [...new Set([...irregularFields, ...rows.map(({ field }) => field)])];
}
