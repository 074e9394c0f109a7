import { z } from "zod";
import { type Catalog, catalogSchema } from "#lib/catalog/catalog.ts";
import type { SqlClient, Table } from "#lib/clickhouse/database.ts";
import { defineQuery, MAX_TIME } from "#lib/clickhouse/query.ts";
import {
  applyEvents,
  type CollectionState,
  type Commit,
  emptyState,
  eventSchema,
  MODEL_FORMAT,
  modelSchema,
} from "./state.ts";

const foldedCommits = defineQuery("store/commits", {
  params: z.object({ collection: z.int(), until: z.int() }),
  row: z.object({
    head: z.int(),
    captured: z.int(),
    edited: z.int(),
    last_catalog: z.string(),
    last_cursors: z.string(),
    last_model: z.string(),
    model_commits: z.array(z.int()),
    events: z.array(z.tuple([z.int(), z.int(), z.string()])),
  }),
});

const table: Table<[number, number, number, boolean, string, string, string, string]> = {
  name: "commits",
  columns: ["collection", "id", "run", "captures", "catalog", "cursors", "model", "event"],
};

const pastCatalogSchema = catalogSchema.pick({ entityMerges: true });

export function loadState(db: SqlClient, collection: number): Promise<CollectionState> {
  return foldCommits(db, { collection, until: MAX_TIME }, (json) =>
    json ? catalogSchema.parse(JSON.parse(json)) : emptyState.catalog,
  );
}

/**
 * Returns the state after the last commit up to `until`, with the current `catalog`. Only the entity merges are
 * those of that time, because they describe its versions.
 */
export function loadPastState(
  db: SqlClient,
  collection: number,
  until: number,
  catalog: Catalog,
): Promise<CollectionState> {
  return foldCommits(db, { collection, until }, (json) => ({
    ...catalog,
    entityMerges: undefined,
    ...pastCatalogSchema.parse(JSON.parse(json || "{}")),
  }));
}

async function foldCommits(
  db: SqlClient,
  params: { collection: number; until: number },
  parseCatalog: (json: string) => Catalog,
): Promise<CollectionState> {
  const [row] = await db.select(foldedCommits, params);
  if (!row?.head) return emptyState;
  const state = {
    ...emptyState,
    head: row.head,
    captured: row.captured,
    edited: row.edited,
    catalog: parseCatalog(row.last_catalog),
    ...(row.last_cursors && { cursors: JSON.parse(row.last_cursors) as Record<string, unknown> }),
  };
  const events = row.events.map(([commit, run, json]) => ({
    ...eventSchema.parse(JSON.parse(json)),
    commit,
    run,
  }));
  const storedModel = JSON.parse(row.last_model || "{}");
  if (storedModel.format !== MODEL_FORMAT) return applyEvents(state, events);

  const model = modelSchema.parse(storedModel);
  const { snapshots, datedFiles } = applyEvents(
    state,
    events.filter(({ commit }) => commit < model.commit),
  );
  const modelCommits = row.model_commits.filter((id) => id > model.generation);
  return applyEvents({ ...state, model, modelCommits, modelledImports: { snapshots, datedFiles } }, events);
}

/** Idempotent: a duplicate commit row changes nothing. */
export function insertCommit(db: SqlClient, collection: number, commit: Commit): Promise<void> {
  const toJson = (part: unknown): string => (part ? JSON.stringify(part) : "");
  const { id, run, captures = false, catalog, cursors, model, event } = commit;
  return db.insert(table, [
    [collection, id, run, captures, toJson(catalog), toJson(cursors), toJson(model), toJson(event)],
  ]);
}
