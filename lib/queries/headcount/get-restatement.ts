/** Explains why the headcount of a day differs from what was known earlier. */

import { z } from "zod";
import { defineQuery, uncheckedArray } from "#lib/clickhouse/query.ts";
import { chunkEntityKeys, compareNumbers } from "#lib/storage/scope.ts";
import { type ChangeTimeRange, getChangeTimeRange } from "../change-time-range.ts";
import { findEntity } from "../entities/find-entity.ts";
import { getAssignments, type NamedEntity } from "../entities/get-assignments.ts";
import { MOVEMENT_KINDS, type MovementKind } from "../movements/list-movements.ts";
import { getDayEnd } from "../periods.ts";
import type { QueryContext } from "../query-context.ts";

/** An entity that counts in only one of the two headcounts, with the movement that explains it. */
export interface RestatedEntity {
  entity: NamedEntity;
  /** 1 if it counts only now, and −1 if it counted only then. */
  effect: 1 | -1;
  kind: MovementKind;
  /** Whether the movement was known then and has since been deleted or postponed. Otherwise it was recorded since. */
  isWithdrawn: boolean;
  time: ChangeTimeRange;
  /** A UTC time. */
  recordedAt: number;
  department: string;
}

/** reported + the sum of the effects = current */
export interface Restatement {
  reported: number;
  current: number;
  /** In time order. */
  entities: RestatedEntity[];
}

const employedKeys = defineQuery("queries/list-employed-keys", {
  params: z.object({ asOf: z.int() }),
  row: z.object({ entities: uncheckedArray<number>() }),
});
const lastMovements = defineQuery("queries/get-last-movements", {
  params: z.object({ asOf: z.int(), entities: uncheckedArray<number>() }),
  row: z.object({
    entity: z.int(),
    entity_id: z.string(),
    changed_at: z.int(),
    kind: z.enum(MOVEMENT_KINDS),
    cause_field: z.int(),
    stated: z.boolean(),
    recorded_at: z.int(),
    shown_department: z.string(),
  }),
});

type LastMovement = Omit<RestatedEntity, "effect" | "isWithdrawn">;

async function listEmployedKeys(context: QueryContext, asOf: number): Promise<Set<number>> {
  return new Set((await context.select(employedKeys, { asOf }))[0]?.entities);
}

async function getLastMovements(
  context: QueryContext,
  entities: number[],
  asOf: number,
): Promise<Map<number, LastMovement>> {
  const [rows, assignments] = await Promise.all([
    context.select(lastMovements, { asOf, entities }),
    getAssignments(context, entities),
  ]);
  return new Map(
    rows.map((row) => [
      row.entity,
      {
        entity: {
          key: row.entity,
          id: row.entity_id,
          name: assignments.get(row.entity)?.name ?? row.entity_id,
        },
        kind: row.kind,
        time: getChangeTimeRange(context, {
          field: row.cause_field,
          utcAt: row.changed_at,
          stated: row.stated,
        }),
        recordedAt: row.recorded_at,
        department: row.shown_department,
      },
    ]),
  );
}

/** Omits each pair of entities that is one person, whose ids were merged or unmerged between the two contexts. */
async function omitMergedPairs(
  past: QueryContext,
  latest: QueryContext,
  entities: readonly RestatedEntity[],
): Promise<RestatedEntity[]> {
  const remaining = new Map(entities.map((restated) => [restated.entity.key, restated]));
  if (new Set(entities.map(({ effect }) => effect)).size < 2) return [...entities];
  const ids = entities.map(({ entity }) => entity.id);
  const groupedKeys = new Set(
    (await Promise.all([past, latest].map((context) => context.listGroupedKeys?.(ids)))).flat(),
  );
  for (const { entity, effect } of remaining.values()) {
    if (!groupedKeys.has(entity.key)) continue;
    const otherContext = effect < 0 ? latest : past;
    const otherKey = otherContext.listCandidateKeys && (await findEntity(otherContext, entity.id))?.key;
    if (!otherKey || remaining.get(otherKey)?.effect !== -effect) continue;
    for (const key of [entity.key, otherKey]) remaining.delete(key);
  }
  return [...remaining.values()];
}

/** Compares the headcount at the end of `day` in two contexts of one collection and viewer. */
export async function getRestatement(
  past: QueryContext,
  latest: QueryContext,
  day: string,
): Promise<Restatement> {
  const asOf = getDayEnd(day);
  const [reported, current] = await Promise.all([
    listEmployedKeys(past, asOf),
    listEmployedKeys(latest, asOf),
  ]);
  const entities: RestatedEntity[] = [];
  for (const { entities: keys } of chunkEntityKeys(
    [...reported.symmetricDifference(current)].sort(compareNumbers),
  )) {
    const [pastMovements, latestMovements] = await Promise.all([
      getLastMovements(past, keys, asOf),
      getLastMovements(latest, keys, asOf),
    ]);
    for (const key of keys) {
      const [before, after] = [pastMovements.get(key), latestMovements.get(key)];
      // The two last movements have opposite directions. The later one is the one that the other history lacks.
      const isWithdrawn = (before?.time.at ?? -Infinity) > (after?.time.at ?? -Infinity);
      entities.push({
        ...((isWithdrawn ? before : after) as LastMovement),
        effect: current.has(key) ? 1 : -1,
        isWithdrawn,
      });
    }
  }
  return {
    reported: reported.size,
    current: current.size,
    entities: (await omitMergedPairs(past, latest, entities)).sort((a, b) => a.time.at - b.time.at),
  };
}
