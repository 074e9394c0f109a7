import { z } from "zod";
import type { Field } from "#lib/catalog/catalog.ts";
import { defineQuery, uncheckedArray } from "#lib/clickhouse/query.ts";
import { getAssignments, type NamedEntity } from "../entities/get-assignments.ts";
import type { QueryContext } from "../query-context.ts";
import type { QueryServices } from "../services.ts";
import { type OpenSide, openLinks } from "./open-links.ts";

const query = defineQuery("links/keys", {
  params: z.object({ field: z.int(), entity: z.int(), linkKey: z.string() }),
  row: z.object({ entities: uncheckedArray<number>(), keys: uncheckedArray<string>() }),
});

/** Returns the entities that have a link key, and their normalized keys. `entity` or `linkKey` selects only that one. */
export async function getLinkKeys(
  { context, keyField }: OpenSide,
  { entity = 0, linkKey = "" } = {},
): Promise<z.infer<typeof query.row>> {
  const [row] = await context.select(query, { field: keyField?.id ?? 0, entity, linkKey });
  return row ?? { entities: [], keys: [] };
}

/** A shared mailbox can be the key of any number of records. */
const MAX_LINKED_ENTITIES = 10;

export interface LinkedEntity {
  context: QueryContext;
  entity: NamedEntity;
  /** The fields of that record which the link compares. */
  fields: Field[];
}

/** Lists the records of linked collections that have the same key as `entity`. */
export async function listLinkedEntities(
  services: QueryServices,
  context: QueryContext,
  entity: NamedEntity,
): Promise<LinkedEntity[]> {
  const linkedEntities: LinkedEntity[] = [];
  for (const { own, other, pairs } of await openLinks(services, context)) {
    const [linkKey] = (await getLinkKeys(own, { entity: entity.key })).keys;
    if (!linkKey) continue;
    const fields = [other.enabledField ?? [], ...pairs.map((pair) => pair.other)].flat();
    const keys = (await getLinkKeys(other, { linkKey })).entities.sort((a, b) => a - b);
    for (const match of (await getAssignments(other.context, keys.slice(0, MAX_LINKED_ENTITIES))).values())
      linkedEntities.push({ context: other.context, entity: match, fields });
  }
  return linkedEntities;
}
