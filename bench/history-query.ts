import { buildModelParams } from "#lib/model/params.ts";
import type { Collection } from "#lib/storage/collection.ts";
import type { Model } from "#lib/storage/state.ts";
import { readBenchSql } from "./engine.ts";

/**
 * Returns the query and parameters that select a collection's live history with the reference model's
 * columns.
 */
export async function buildHistoryQuery(collection: Collection): Promise<[string, Record<string, unknown>]> {
  const state = await collection.getState();
  const fieldNames = state.catalog.fields.map(({ name }) => name);
  return [
    readBenchSql("sql/history-rows"),
    { ...buildModelParams(collection.id, state, state.model as Model), fieldNames },
  ];
}
