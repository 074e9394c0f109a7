/** Converts the changes to one entity's fields to the changes to its roles. */
import { PRESENCE } from "#lib/catalog/catalog.ts";
import { classifyStatus, translateStatus } from "#lib/catalog/employment-status.ts";
import type { RoleIds } from "#lib/catalog/field-roles.ts";
import { getSuccessorId, type Succession } from "#lib/catalog/role-successions.ts";
import { formatIsoDate, parseIsoTime, toLocalTime } from "#lib/time.ts";

export interface RoleChange {
  /** A UTC time. */
  at: number;
  field: number;
  value: string;
  isOpening: boolean;
  stated: boolean;
  recordedAt: number;
  changedBy: string;
  /** The previous value came from another column. */
  isHandover?: boolean;
}

export function isDateField(field: number, { single }: RoleIds): boolean {
  return field === single.hireDate || field === single.rehireDate || field === single.terminationDate;
}

/** `changes` must be in time order. */
export function toRoleChanges(changes: RoleChange[], roles: RoleIds, timeZone: string): RoleChange[] {
  const normalizedChanges = changes.flatMap((change) => {
    const value =
      timeZone !== "UTC" && isDateField(getSuccessorId(roles, change.field), roles)
        ? toLocalDate(change.value, timeZone)
        : translateStatus(roles, change.field, change.value);
    // Dated rows list every action, so a termination lasts until a hire. A snapshot can have missed the hire.
    if (value === undefined && change.stated) return [];
    return value === change.value ? change : { ...change, value: value ?? "" };
  });
  return roles.successions.reduce(
    (result, succession) => followSuccession(result, succession, roles),
    normalizedChanges,
  );
}

/** Converts a UTC timestamp. Any other `text` already starts with the date that its source means. */
function toLocalDate(text: string, timeZone: string): string {
  const time = /(Z|\+00:?00)$/.test(text) ? parseIsoTime(text) : undefined;
  return time ? formatIsoDate(toLocalTime(time.at, timeZone)) : text;
}

/**
 * Replaces the changes to `field` by those to the column that has the role at each time. A handover can change the
 * role without a change to any column, for example if the new column is empty.
 */
function followSuccession(
  changes: RoleChange[],
  { field, columns, handovers }: Succession,
  roles: RoleIds,
): RoleChange[] {
  const changesByTime = Map.groupBy(changes, ({ at }) => at);
  const times = new Set([...changesByTime.keys(), ...handovers.map(({ at }) => at)]);
  const values: Record<number, string> = {};
  const result: RoleChange[] = [];
  let [column, columnValue, roleValue] = [field, "", ""];
  for (const at of [...times].sort((a, b) => a - b)) {
    const changesAtTime = changesByTime.get(at) ?? [];
    for (const change of changesAtTime) values[change.field] = change.value;
    result.push(...changesAtTime.filter((change) => change.field !== field));

    const previousColumn = column;
    const handover = handovers.findLast((other) => other.at <= at);
    const observation = changesAtTime.find(({ stated }) => !stated);
    if (handover && values[PRESENCE] && (observation || handover.at === at)) column = handover.column;
    // Dated rows have no handovers, because their files can overlap.
    else
      column =
        changesAtTime.findLast((change) => change.value && columns.includes(change.field))?.field ?? column;
    const value = values[column] ?? "";
    if (value === columnValue) continue;
    columnValue = value;
    const isHandover = column !== previousColumn;
    // The new column can hold a type, and "Full-time" after "Terminated" is then no rehire.
    const keepsStatus =
      isHandover &&
      field === roles.single.status &&
      classifyStatus(roles, value) === "neutral" &&
      classifyStatus(roles, roleValue) === "not-employed" &&
      !changesAtTime.some((change) => change.field === PRESENCE);
    if (keepsStatus) continue;
    const cause = changesAtTime.findLast((change) => change.field === column) ??
      observation ?? { isOpening: false, stated: false, recordedAt: handover?.commit ?? 0, changedBy: "" };
    result.push({ ...cause, at, field, value, isHandover });
    roleValue = value;
  }
  return result;
}
