/** Lists the joiners, returners and leavers of a previewed snapshot by name. */

import { isStored } from "#lib/catalog/catalog.ts";
import { formatEntityName, resolveRoleIds } from "#lib/catalog/field-roles.ts";
import type { Counts } from "#lib/ingest/result.ts";
import { getSnapshotEntities } from "#lib/ingest/snapshot-entities.ts";
import type { Write } from "#lib/storage/collection.ts";
import { getEntityIds } from "#lib/storage/entities.ts";
import { chunkEntityKeys, compareNumbers } from "#lib/storage/scope.ts";
import { getSnapshotTime } from "#lib/storage/state.ts";
import { EMPTY_HISTORY, getStateAt } from "#lib/storage/version.ts";
import { loadHistories } from "#lib/storage/version-store.ts";
import type { DisplayChoice } from "./registry.ts";

const MAX_NAMED_ENTITIES = 10;
const MAX_NAME_LENGTH = 80;
const KINDS = [
  ["joined", "Joined"],
  ["returned", "Returned"],
  ["left", "No longer listed"],
] as const;

/**
 * Returns one line per movement kind, such as "Joined: Ana Ruiz (1042), and 3 more". Returns none for the
 * first snapshot.
 */
export async function describeMovements(
  write: Write,
  givenTime: number,
  counts: Counts,
  choice?: DisplayChoice,
): Promise<string[]> {
  const { db, scope, state } = write;
  const at = getSnapshotTime(state, givenTime);
  if (!KINDS.some(([kind]) => counts[kind]) || !state.snapshots.some((snapshot) => snapshot.at < at))
    return [];
  const getListedBefore = async (time: number) => new Set((await getSnapshotEntities(write, time)).before);
  const [before, after] = await Promise.all([getListedBefore(at), getListedBefore(at + 1)]);
  const arrived = [...after].filter((entity) => !before.has(entity)).sort(compareNumbers);
  const departed = [...before].filter((entity) => !after.has(entity));
  // Entity keys are allocated in ascending order, so returners tend to sort first and joiners last.
  const sampledEntities = new Set([
    ...arrived.slice(0, MAX_NAMED_ENTITIES),
    ...arrived.slice(-MAX_NAMED_ENTITIES),
    ...departed.slice(0, MAX_NAMED_ENTITIES),
  ]);
  const [range] = chunkEntityKeys(sampledEntities);
  if (!range) return [];
  const [ids, histories] = await Promise.all([
    getEntityIds(db, scope, range),
    loadHistories(db, scope, range, at),
  ]);

  const fields = state.catalog.fields.filter(isStored);
  const roles = resolveRoleIds(fields, { isStaff: false, display: choice });
  const movements = range.entities.map((entity) => {
    const history = histories.get(entity) ?? EMPTY_HISTORY;
    const values = getStateAt(history, at);
    const name = formatEntityName(values as string[], "", roles.name);
    return {
      kind: before.has(entity) ? "left" : history.before.length > 0 ? "returned" : "joined",
      text: name ? `${name.slice(0, MAX_NAME_LENGTH)} (${ids.get(entity)})` : ids.get(entity),
    };
  });
  return KINDS.flatMap(([kind, label]) => {
    const named = movements.filter((movement) => movement.kind === kind).slice(0, MAX_NAMED_ENTITIES);
    const more = counts[kind] - named.length;
    const rest = more > 0 ? `, and ${more.toLocaleString("en")} more` : "";
    return named.length > 0 ? `${label}: ${named.map(({ text }) => text).join(", ")}${rest}` : [];
  });
}
