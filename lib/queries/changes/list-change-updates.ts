import { hash } from "node:crypto";
import { z } from "zod";
import { defineQuery, MIN_TIME } from "#lib/clickhouse/query.ts";
import { FieldtrailError } from "#lib/errors.ts";
import { formatUtcTimestamp } from "#lib/time.ts";
import { decodeCursor, encodeCursor } from "../listing.ts";
import type { QueryContext } from "../query-context.ts";
import { CHANGE_KINDS } from "./change-filter.ts";
import { listChanges } from "./list-changes.ts";

export const changeUpdateSchema = z.object({
  operation: z.enum(["add", "retract"]),
  ...listChanges.record.shape,
});

const stateSchema = z.object({ commit: z.int().min(0), time: z.int(), maxField: z.int().min(0).max(65_535) });
type HistoryState = z.infer<typeof stateSchema>;

/** The reader has history as of `from`, plus the updates towards `to` up to the sort key `after`. */
const cursorSchema = z.object({
  basis: z.string(),
  /** The sum of the hashes of the reader's rows, modulo 2^64. */
  checksum: z.string().regex(/^\d{1,20}$/),
  from: stateSchema,
  to: stateSchema.optional(),
  after: z.array(z.int()),
});

const EMPTY_STATE: HistoryState = { commit: 0, time: MIN_TIME, maxField: 0 };
/** A row's key is its field id times this, plus its entity. */
const KEYS_PER_FIELD = 2 ** 32;
const KEY_COUNT = 2 ** 16 * KEYS_PER_FIELD;

const checksumQuery = defineQuery("queries/checksum-change-state", {
  params: z.object({ fromCommit: z.int(), fromTime: z.int(), fromMaxField: z.int() }),
  row: z.object({ checksum: z.string() }),
});
const query = defineQuery("queries/list-change-updates", {
  params: z.object({
    fromCommit: z.int(),
    fromTime: z.int(),
    fromMaxField: z.int(),
    toCommit: z.int(),
    toTime: z.int(),
    toMaxField: z.int(),
    since: z.int(),
    firstKey: z.int(),
    lastKey: z.int(),
    after: z.array(z.int()),
    limit: z.int(),
  }),
  row: z.object({
    entity_id: z.string(),
    field: z.int(),
    changed_at: z.int(),
    kind: z.enum(CHANGE_KINDS),
    old_value: z.string(),
    new_value: z.string(),
    stated: z.boolean(),
    recorded_at: z.int(),
    changed_by: z.string(),
    sign: z.int(),
    row_hash: z.string(),
    sort_key: z.array(z.int()),
  }),
});

/** Identifies the generation, and the viewer's access to the rows and fields of a state. */
function computeBasis({ collection, version, fields }: QueryContext, { maxField }: HistoryState): string {
  const fieldIds = fields.map(({ id }) => id).filter((id) => id <= maxField);
  return hash("sha256", JSON.stringify([collection.id, version.basis, fieldIds]), "base64url").slice(0, 16);
}

/** After a rebuild or a change of access, a cursor remains valid if its `from` state still has exactly the reader's rows. */
async function resolveCursor(context: QueryContext, cursor: string): Promise<z.infer<typeof cursorSchema>> {
  const position = decodeCursor(cursor, cursorSchema);
  const { from, to = from } = position;
  if (position.basis === computeBasis(context, to)) return position;
  const [row] = await context.select(checksumQuery, {
    fromCommit: from.commit,
    fromTime: from.time,
    fromMaxField: from.maxField,
  });
  if (row?.checksum === position.checksum) return { ...position, to: undefined, after: [] };
  throw new FieldtrailError(
    "expired",
    "A rebuild, an erasure or a change of your access altered rows that you have read. Discard your copy and request the updates without a cursor.",
  );
}

/**
 * Lists what to add to and retract from a copy of the changes to bring it up to date. Without a cursor, the copy is empty.
 * `cursor` continues from this page, also later, when `hasMore` was false and history has changed since.
 */
export async function listChangeUpdates(
  context: QueryContext,
  { cursor, limit }: { cursor?: string; limit: number },
): Promise<{ rows: z.infer<typeof changeUpdateSchema>[]; cursor: string; hasMore: boolean }> {
  const current = {
    commit: context.version.commit,
    time: context.effectiveUntil,
    maxField: Math.max(0, ...context.fields.map(({ id }) => id)),
  };
  const position = cursor ? await resolveCursor(context, cursor) : undefined;
  const { from = EMPTY_STATE, to = current, after = [], checksum = "0" } = position ?? {};

  const params = {
    fromCommit: from.commit,
    fromTime: from.time,
    fromMaxField: from.maxField,
    toCommit: to.commit,
    toTime: to.time,
    toMaxField: to.maxField,
    // Without a new commit or field, only scheduled changes can have taken effect.
    since:
      from.commit === to.commit && from.maxField === to.maxField ? Math.min(from.time, to.time) : MIN_TIME,
    after,
  };
  const found: z.infer<typeof query.row>[] = [];
  let firstKey = Math.max(0, Math.min((after[0] ?? 1) * KEYS_PER_FIELD + (after[1] ?? 0), KEY_COUNT));
  // A first load fills a page from a few entities of one field, while later updates are sparse.
  const spans = from.commit === 0 ? [2 * limit, KEYS_PER_FIELD] : [];
  for (const span of [...spans, KEY_COUNT]) {
    if (found.length > limit) break;
    const range = { firstKey, lastKey: firstKey + span, limit: limit + 1 - found.length };
    found.push(...(await context.select(query, { ...params, ...range })));
    firstKey += span + 1;
  }
  const rows = found.slice(0, limit);
  const hasMore = found.length > limit;
  const hashSum = rows.reduce((sum, row) => sum + BigInt(row.sign) * BigInt(row.row_hash), BigInt(checksum));
  return {
    rows: rows.map((row) => ({
      operation: row.sign > 0 ? "add" : "retract",
      entity_id: row.entity_id,
      field_name: context.getField(row.field).name,
      kind: row.kind,
      old_value: row.old_value,
      new_value: row.new_value,
      changed_at: formatUtcTimestamp(row.changed_at),
      time: row.stated ? "stated" : "observed",
      recorded_at: formatUtcTimestamp(row.recorded_at),
      changed_by: row.changed_by,
    })),
    cursor: encodeCursor({
      basis: computeBasis(context, to),
      checksum: `${BigInt.asUintN(64, hashSum)}`,
      ...(hasMore ? { from, to, after: rows.at(-1)?.sort_key } : { from: to, after: [] }),
    }),
    hasMore,
  };
}
