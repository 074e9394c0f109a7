import { z } from "zod";
import type { SqlClient } from "#lib/clickhouse/database.ts";
import type { TableColumns } from "#lib/clickhouse/engine.ts";
import { InsertBuffer } from "#lib/clickhouse/insert-buffer.ts";
import { chunkParameters, defineQuery, uncheckedArray } from "#lib/clickhouse/query.ts";
import { RowBinaryReader } from "#lib/clickhouse/row-binary.ts";
import type { Write } from "./collection.ts";
import { type CommitScope, commitScope, type EntityRange, rangeScope } from "./scope.ts";

const row = z.object({ entity_id: z.string(), entity: z.int() });
const readRow = (reader: RowBinaryReader) => ({
  entity_id: reader.readString(),
  entity: reader.readUInt32(),
});
const entityKeysQuery = defineQuery("ingest/entity-keys", {
  params: commitScope.extend({ ids: uncheckedArray<string>() }),
  row,
  readRow,
});
const entityIdsQuery = defineQuery("ingest/entity-ids", { params: rangeScope, row, readRow });
const maxEntityKeyQuery = defineQuery("ingest/max-entity-key", {
  params: z.object({ collection: z.int() }),
  row: z.object({ last: z.int() }),
});
const table: TableColumns = {
  name: "entities",
  columns: ["collection", "entity_id", "entity", "commit"],
};

/** Returns the entity key of each of `ids` that has one. */
export async function findEntityKeys(
  db: SqlClient,
  scope: CommitScope,
  ids: Iterable<string>,
): Promise<Map<string, number>> {
  // Sorted, so that each statement reads one range of the table's index instead of all of it.
  const pages = await Promise.all(
    [...chunkParameters([...ids].sort())].map((page) => db.select(entityKeysQuery, { ...scope, ids: page })),
  );
  return new Map(pages.flat().map(({ entity_id, entity }) => [entity_id, entity]));
}

export async function getEntityIds(
  db: SqlClient,
  scope: CommitScope,
  range: EntityRange,
): Promise<Map<number, string>> {
  const rows = await db.select(entityIdsQuery, { ...scope, ...range });
  return new Map(rows.map(({ entity, entity_id }) => [entity, entity_id]));
}

/** Must be called with ascending keys. */
export type EntityIdLookup = (entity: number) => string | undefined;

/** Like `getEntityIds`, but decodes each id only when it is looked up, so that a wide `range` needs little memory. */
export async function createEntityIdLookup(
  db: SqlClient,
  scope: CommitScope,
  range: EntityRange,
): Promise<EntityIdLookup> {
  const reader = new RowBinaryReader(await db.selectBinary(entityIdsQuery, { ...scope, ...range }));
  let current = { entity_id: "", entity: -1 };
  return (entity) => {
    while (current.entity < entity && reader.hasMoreRows) current = readRow(reader);
    return current.entity === entity ? current.entity_id : undefined;
  };
}

export async function getMaxEntityKey(db: SqlClient, collection: number): Promise<number> {
  return (await db.select(maxEntityKeyQuery, { collection }))[0]?.last ?? 0;
}

/** Allocates a numeric key for each new entity id in a write. */
export class EntityKeyAllocator {
  private readonly write: Write;
  /** The keys allocated by the latest call. These entities have no history to read. */
  newKeys = new Set<number>();
  hasWritten = false;
  readonly insertBuffer: InsertBuffer;
  private last?: number;

  constructor(write: Write) {
    this.write = write;
    this.insertBuffer = new InsertBuffer(write.db, table);
  }

  async allocateKeys(ids: ReadonlySet<string>): Promise<Map<string, number>> {
    await this.insertBuffer.flush();
    const keys = await findEntityKeys(this.write.db, this.write.scope, ids);
    for (const [id, entity] of await this.allocateNewKeys(ids.difference(keys))) keys.set(id, entity);
    await this.insertBuffer.flush();
    return keys;
  }

  /** None of `ids` may have a key yet. No statement reads the new keys until the caller flushes `insertBuffer`. */
  async allocateNewKeys(ids: ReadonlySet<string>): Promise<Map<string, number>> {
    const { db, scope, id: commit } = this.write;
    const { writer } = this.insertBuffer;
    const keys = new Map<string, number>();
    for (const id of ids) {
      this.last = (this.last ?? (await getMaxEntityKey(db, scope.collection))) + 1;
      keys.set(id, this.last);
      writer.writeUInt32(scope.collection);
      writer.writeString(id);
      writer.writeUInt32(this.last);
      writer.writeInt64(commit);
    }
    this.newKeys = new Set(keys.values());
    this.hasWritten ||= keys.size > 0;
    await this.insertBuffer.flushIfFull();
    return keys;
  }
}
