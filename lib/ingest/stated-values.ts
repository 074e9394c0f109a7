import { z } from "zod";
import { isStored } from "#lib/catalog/catalog.ts";
import type { CatalogDraft } from "#lib/catalog/catalog-draft.ts";
import type { Table } from "#lib/clickhouse/database.ts";
import { defineQuery, uncheckedArray } from "#lib/clickhouse/query.ts";
import type { Write } from "#lib/storage/collection.ts";
import type { EntityKeyAllocator } from "#lib/storage/entities.ts";
import { type CommitScope, chunkEntityKeys, rangeScope } from "#lib/storage/scope.ts";
import type { Chunks, EntityStatedValues } from "./batch.ts";
import { type RowMapper, sanitizeText, validateRowId } from "./row-mapper.ts";
import { estimateByteSize, WriteBuffer } from "./write-buffer.ts";

const selectActiveStatedValues = defineQuery("ingest/active-stated-values", {
  params: rangeScope,
  row: z.object({
    entity: z.int(),
    active: uncheckedArray<[field: number, effectiveAt: number, value: string, by: string]>(),
  }),
});

type Row = [number, number, number, number, number, number, string, string, boolean];
const table: Table<Row> = {
  name: "statements",
  // biome-ignore format: reads as a row
  columns: ["collection", "commit", "revision", "entity", "field", "effective_at", "value", "changed_by", "retracted"],
};

/** The objects, map entries and JSON that one value needs until it is stored. */
const BYTES_PER_STATED_VALUE = 200;

interface StoredStatedValue {
  field: number;
  effectiveAt: number;
  value: string;
  by?: string;
}

/** One entity's unretracted stated values, by field and effective time. */
type ActiveStatedValues = Map<string, StoredStatedValue>;

const getStatedValueKey = ({ field, effectiveAt }: StoredStatedValue): string => `${field}@${effectiveAt}`;

/** Stores stated values that are new, corrected or retracted. */
export class StatedValueStore {
  private readonly write: Write;
  private readonly draft: CatalogDraft;
  private readonly keyAllocator: EntityKeyAllocator;
  private readonly rowMapper: RowMapper;
  private revision = 0;
  private rowCount = 0;

  constructor(write: Write, rowMapper: RowMapper, draft: CatalogDraft, keyAllocator: EntityKeyAllocator) {
    this.write = write;
    this.rowMapper = rowMapper;
    this.draft = draft;
    this.keyAllocator = keyAllocator;
  }

  /** Returns the number of rows stored. */
  async storeValues(batches: Chunks<EntityStatedValues>, isErased: (id: string) => boolean): Promise<number> {
    await WriteBuffer.runBuffered<EntityStatedValues>(
      (batch) => this.storeChunk(batch),
      async (buffer) => {
        for await (const batch of batches) {
          this.write.job.signal.throwIfAborted();
          for (const entityValues of batch) {
            const { id } = validateRowId({ id: entityValues.id, reason: "" });
            if (!id || isErased(id)) continue;
            const texts = entityValues.values.map(({ value }) => value);
            const byteSize = estimateByteSize(texts) * 4 + texts.length * BYTES_PER_STATED_VALUE;
            if (buffer.add({ ...entityValues, id }, byteSize)) await buffer.flushIfFull();
          }
        }
      },
    );
    return this.rowCount;
  }

  private async storeChunk(batch: readonly EntityStatedValues[]): Promise<void> {
    const { db, scope } = this.write;
    const entityKeys = await this.keyAllocator.allocateKeys(new Set(batch.map(({ id }) => id)));
    const stored = await loadActiveValues(
      db,
      scope,
      [...entityKeys.values()].filter((entity) => !this.keyAllocator.newKeys.has(entity)),
    );
    const expected = new Map<number, ActiveStatedValues>();
    for (const entityValues of batch) {
      const entity = entityKeys.get(entityValues.id) as number;
      expected.set(
        entity,
        this.applyStatedValues(entityValues, expected.get(entity) ?? new Map(stored.get(entity))),
      );
    }
    this.rowCount += await storeDifferences(this.write, ++this.revision, stored, expected);
  }

  private applyStatedValues(
    { values, complete = [] }: EntityStatedValues,
    active: ActiveStatedValues,
  ): ActiveStatedValues {
    const replaced = complete.map((column) => this.draft.resolveField(column)).filter(isStored);
    for (const [key, { field }] of active) if (replaced.some(({ id }) => id === field)) active.delete(key);
    for (const { column, effectiveAt, value, by } of values) {
      const field = this.draft.resolveField(column);
      const statedValue = {
        field: field.id,
        effectiveAt,
        value: this.rowMapper.maskValue(sanitizeText(value), field.id),
        by: by && this.rowMapper.maskValue(by),
      };
      if (isStored(field) && !this.draft.dropsValue(field.id, statedValue.value))
        active.set(getStatedValueKey(statedValue), statedValue);
    }
    return active;
  }
}

export async function loadActiveValues(
  db: Write["db"],
  scope: CommitScope,
  entities: readonly number[],
): Promise<Map<number, ActiveStatedValues>> {
  const stored = new Map<number, ActiveStatedValues>();
  for (const range of chunkEntityKeys(entities)) {
    for (const row of await db.select(selectActiveStatedValues, { ...scope, ...range })) {
      const values = row.active.map(([field, effectiveAt, value, by]) => ({ field, effectiveAt, value, by }));
      stored.set(row.entity, new Map(values.map((value) => [getStatedValueKey(value), value])));
    }
  }
  return stored;
}

/** Stores the rows that turn `stored` into `expected`, for the entities in `expected`. Returns their count. */
export async function storeDifferences(
  { db, scope, id: commit }: Write,
  revision: number,
  stored: ReadonlyMap<number, ActiveStatedValues>,
  expected: ReadonlyMap<number, ActiveStatedValues>,
): Promise<number> {
  const rows: Row[] = [];
  for (const [entity, after] of expected) {
    const before = stored.get(entity);
    const rowPrefix = [scope.collection, commit, revision, entity] as const;
    for (const [key, { field, effectiveAt, value, by = "" }] of after) {
      if (before?.get(key)?.value !== value)
        rows.push([...rowPrefix, field, effectiveAt, value, sanitizeText(by), false]);
    }
    for (const [key, { field, effectiveAt }] of before ?? []) {
      if (!after.has(key)) rows.push([...rowPrefix, field, effectiveAt, "", "", true]);
    }
  }
  await db.insert(table, rows);
  return rows.length;
}
