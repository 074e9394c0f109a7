/** Finds everyone below a manager, for a row scope. Unlike the org chart, it includes those who have left. */
import { z } from "zod";
import { defineQuery, noParams, uncheckedArray } from "#lib/clickhouse/query.ts";
import { matchManagers } from "./match-managers.ts";
import type { SpellingSource } from "./spellings.ts";

/** A value that matches more entities identifies nobody, which bounds the time. */
const MAX_CANDIDATE_COUNT = 10;

const query = defineQuery("queries/list-manager-periods", {
  params: noParams,
  row: z.object({
    entities: uncheckedArray<number>(),
    starts: uncheckedArray<number>(),
    ends: uncheckedArray<number>(),
    valueIndexes: uncheckedArray<number>(),
    managerValues: uncheckedArray<string>(),
  }),
  readRow: (reader) => ({
    entities: reader.readArray(() => reader.readUInt32()),
    starts: reader.readArray(() => reader.readInt64()),
    ends: reader.readArray(() => reader.readInt64()),
    valueIndexes: reader.readArray(() => reader.readUInt32()),
    managerValues: reader.readStringArray(),
  }),
});

/** Lists `managers` and everyone whose chain of managers reaches one of them, now or when they left. */
export async function listSubordinates(
  source: SpellingSource & { effectiveUntil: number },
  managers: number[],
): Promise<number[]> {
  const [periods] = await source.select(query, {});
  if (!periods) return [];
  const { entities, starts, ends, valueIndexes, managerValues } = periods;
  // A variant of a name can be another person's name, so it must not grant access.
  const matches = await matchManagers(source, managerValues, { allowsVariants: false });
  const candidatesByValue = managerValues.map((value) => matches.get(value)?.candidates ?? []);
  const lastPeriods = new Int32Array((entities.at(-1) ?? 0) + 1).fill(-1);
  for (let period = 0; period < entities.length; period++) lastPeriods[entities[period] as number] = period;

  const findPeriod = (entity: number, at: number): number | undefined => {
    for (let period = lastPeriods[entity] ?? -1; period >= 0 && entities[period] === entity; period--)
      if ((starts[period] as number) <= at && at < (ends[period] as number)) return period;
    return undefined;
  };
  const findManager = (entity: number, at: number): number | undefined => {
    const period = findPeriod(entity, at);
    if (period === undefined) return undefined;
    const candidates = candidatesByValue[(valueIndexes[period] as number) - 1] as number[];
    if (candidates.length > MAX_CANDIDATE_COUNT) return undefined;
    const employed = candidates.filter((other) => other !== entity && findPeriod(other, at) !== undefined);
    // An ambiguous manager gives nobody access.
    return employed.length === 1 ? employed[0] : undefined;
  };
  const entitiesByLastTime = Map.groupBy(
    entities.filter((entity, period) => lastPeriods[entity] === period),
    (entity) => Math.min(source.effectiveUntil, (ends[lastPeriods[entity] as number] as number) - 1),
  );
  return [...entitiesByLastTime].flatMap(([at, group]) =>
    selectSubordinates(group, managers, (entity) => findManager(entity, at)),
  );
}

/** Returns those of `entities` that are in `managers`, or reach one of them. Each entity's manager is looked up once. */
function selectSubordinates(
  entities: readonly number[],
  managers: readonly number[],
  findManager: (entity: number) => number | undefined,
): number[] {
  const isInLine = new Map(managers.map((manager) => [manager, true]));
  return entities.filter((entity) => {
    const chain: number[] = [];
    let current: number | undefined = entity;
    // An entity is outside until its chain is resolved, which also ends a cycle.
    for (; current !== undefined && !isInLine.has(current); current = findManager(current)) {
      isInLine.set(current, false);
      chain.push(current);
    }
    if (current === undefined || !isInLine.get(current)) return false;
    for (const member of chain) isInLine.set(member, true);
    return true;
  });
}
