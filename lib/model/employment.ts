/** Decides when one entity is employed, from the changes to its role fields. */
import { PRESENCE } from "#lib/catalog/catalog.ts";
import { isEmployedStatus } from "#lib/catalog/employment-status.ts";
import type { RoleIds } from "#lib/catalog/field-roles.ts";
import { DAY_MS, toLocalTime } from "#lib/time.ts";
import {
  type EmploymentRules,
  type EntityState,
  getHireTime,
  getRoleValue,
  getStatus,
  getTerminationTime,
  isDecisive,
  isWithinDates,
  MAX_STATUS_LEAD_MS,
  parseDate,
  type RoleValues,
} from "./entity-state.ts";
import { backdateLateColumns } from "./late-columns.ts";
import { isDateField, type RoleChange, toRoleChanges } from "./role-changes.ts";
import { isStatusOutdated, listStatusGaps, type StatusGap } from "./status-gaps.ts";

/** Returns the states of the entity with `changes`, which must be in time order. */
export function listEntityStates(changes: RoleChange[], rules: EmploymentRules): EntityState[] {
  const roleChanges = toRoleChanges(changes, rules.roles, rules.timeZone);
  let states = listObservedStates(roleChanges, rules);
  const backdated = backdateLateColumns(states, rules);
  const statusGaps = listStatusGaps(states, rules);
  if (backdated.size > 0 || statusGaps.length > 0)
    states = listObservedStates(
      roleChanges.map((change) => backdated.get(change) ?? change),
      rules,
      statusGaps,
    );
  applyActiveFlag(states, rules.roles);
  const allStates: EntityState[] = [];
  for (const [index, state] of states.entries())
    allStates.push(...inferEarlierEvents(state, states[index - 1], rules), state);
  return allStates;
}

/**
 * Returns the changes that set a date in advance, by that date. A date is omitted if the first snapshot after it has
 * replaced it, as for a postponed start or an extended contract. A termination that a new hire date follows is kept.
 * A hire date is also omitted if that snapshot lacks the entity or terminates it by that date, as for a withdrawn offer.
 */
function listScheduledDates(
  changes: readonly RoleChange[],
  { roles, timeZone, snapshotTimes }: EmploymentRules,
): Map<number, RoleChange> {
  const scheduled = new Map<number, RoleChange>();
  for (const change of changes) {
    const date = isDateField(change.field, roles) ? parseDate(change.value) : NaN;
    if (!(date > toLocalTime(change.at, timeZone))) continue;
    const nextSnapshotAt = snapshotTimes.find((time) => time >= date);
    const revisions = changes.filter(
      ({ at, stated }) => !stated && toLocalTime(at, timeZone) === nextSnapshotAt,
    );
    const isRevised = revisions.some(({ field }) => field === change.field);
    const { terminationDate } = roles.single;
    const isOmitted =
      change.field === terminationDate
        ? isRevised &&
          !revisions.some(
            ({ field, value }) =>
              field !== terminationDate && isDateField(field, roles) && parseDate(value) > date,
          )
        : isRevised ||
          revisions.some(({ field, value }) =>
            field === PRESENCE ? !value : field === terminationDate && parseDate(value) <= date,
          );
    if (!isOmitted) scheduled.set(date, { ...change, stated: true });
  }
  return scheduled;
}

function listObservedStates(
  changes: readonly RoleChange[],
  rules: EmploymentRules,
  statusGaps: readonly StatusGap[] = [],
): EntityState[] {
  const { roles, timeZone } = rules;
  const { status, active } = roles.single;
  const changesByTime = Map.groupBy(changes, ({ at }) => at);
  // A date that is known in advance starts a state when it arrives.
  const dateCauses = listScheduledDates(changes, rules);
  const hasDatedStatus = Boolean(active) || changes.some(({ field, stated }) => field === status && stated);
  // A future hire is listed before their first status, which was entered ahead of its effective date.
  const firstDay = changes.find(
    ({ field, isOpening, stated, recordedAt, at, value }) =>
      field === status && isOpening && stated && recordedAt < at && isEmployedStatus(roles, value),
  );

  const states: EntityState[] = [];
  for (const at of [...new Set([...changesByTime.keys(), ...dateCauses.keys()])].sort((a, b) => a - b)) {
    const previous = states.at(-1);
    const changesAtTime = changesByTime.get(at) ?? [];
    const values = { ...previous?.values };
    for (const { field, value } of changesAtTime) values[field] = value;
    // A calendar date can sort before an earlier local time, so the maximum keeps the states in order.
    const localAt = Math.max(toLocalTime(at, timeZone), previous?.localAt ?? -Infinity);
    const state = { values, localAt };
    const statusValue = getStatus(state, roles);
    const isEmployed =
      Boolean(values[PRESENCE]) &&
      !(firstDay && at < firstDay.at) &&
      (!active &&
      (!isDecisive(statusValue, roles) || statusGaps.some((gap) => isStatusOutdated(state, gap, roles)))
        ? isWithinDates(state, roles)
        : isEmployedStatus(roles, statusValue) !==
          (!hasDatedStatus && isStatusEarly(state, previous, roles)));
    if (changesAtTime.length === 0 && isEmployed === previous?.isEmployed) continue;
    states.push({
      at,
      localAt,
      observedAt: localAt,
      values,
      changes: changesAtTime,
      cause: findCause(
        changesAtTime,
        getStatus(previous ?? { values: {} }, roles),
        roles,
        dateCauses.get(at),
      ),
      isEmployed,
      isInferred: false,
    });
  }
  return states;
}

/** Whether the status announces a hire or termination whose date has not arrived. */
function isStatusEarly(
  state: Pick<EntityState, "values" | "localAt">,
  previous: EntityState | undefined,
  roles: RoleIds,
): boolean {
  const hasEmployedStatus = (other: RoleValues): boolean => isEmployedStatus(roles, getStatus(other, roles));
  const isUpcoming = (date: number): boolean =>
    date > state.localAt && date <= state.localAt + MAX_STATUS_LEAD_MS;
  if (hasEmployedStatus(state)) return !previous?.isEmployed && isUpcoming(getHireTime(state, roles));
  const terminatedAt = getTerminationTime(state, roles);
  if (!previous?.isEmployed || !isUpcoming(terminatedAt)) return false;
  // A date that was set before the status can be the planned end of a contract that ended sooner.
  return !hasEmployedStatus(previous) || terminatedAt !== getTerminationTime(previous, roles);
}

function findCause(
  changes: readonly RoleChange[],
  previousStatus: string,
  roles: RoleIds,
  dateCause?: RoleChange,
): RoleChange {
  const { status, secondaryStatus, active } = roles.single;
  const isDecisiveStatus = ({ field, value }: RoleChange): boolean =>
    (field === status || (field === secondaryStatus && isDecisive(value, roles))) &&
    (!previousStatus || isEmployedStatus(roles, previousStatus) !== isEmployedStatus(roles, value));
  return (
    changes.findLast(({ field }) => field === PRESENCE) ??
    changes.findLast(isDecisiveStatus) ??
    changes.findLast(({ field }) => field === active) ??
    dateCause ??
    changes.findLast(({ field }) => isDateField(field, roles)) ??
    (changes[0] as RoleChange)
  );
}

/**
 * An Inactive in the undated `active` field ends employment, at most until the entity's first status. Syncs observe
 * that field late, so it is ignored if the dated status ends employment during the inactive period or the day before.
 */
function applyActiveFlag(states: EntityState[], roles: RoleIds): void {
  const { status, active } = roles.single;
  if (!active) return;
  const firstStatusAt = states.find((state) => getRoleValue(state, status))?.at ?? Infinity;
  const isInactive = (state?: EntityState): boolean =>
    state !== undefined && getRoleValue(state, active) === "Inactive";
  for (const [start, first] of states.entries()) {
    if (!isInactive(first) || isInactive(states[start - 1])) continue;
    const dayBefore = first.at - DAY_MS;
    const endsAt = firstStatusAt > dayBefore ? firstStatusAt : Infinity;
    let [from, end] = [start, start];
    while (isInactive(states[end]) && (states[end] as EntityState).at < endsAt) end++;
    while (from > 0 && (states[from] as EntityState).at > dayBefore) from--;
    if (states.slice(from, end).every((state) => isEmployedStatus(roles, getRoleValue(state, status))))
      for (const state of states.slice(start, end)) state.isEmployed = false;
  }
}

/**
 * If a snapshot shows a hire or a termination whose date lies after the previous snapshot, returns the states that
 * start at those dates. Between two snapshots, an entity can be hired and terminated, or terminated and rehired.
 */
function inferEarlierEvents(
  state: EntityState,
  previous: EntityState | undefined,
  rules: EmploymentRules,
): EntityState[] {
  const { hireDate, terminationDate, terminationReason } = rules.roles.single;
  if (state.cause.stated) return [];
  // Most states are those of a continuing employment, which need no search of the snapshots.
  if (previous?.isEmployed && state.isEmployed && !getRoleValue(state, terminationDate)) return [];
  const previousSnapshotAt = rules.snapshotTimes.findLast((time) => time < state.localAt);
  if (previousSnapshotAt === undefined) return [];
  const unchangedAt = Math.max(previousSnapshotAt, previous?.localAt ?? -Infinity);
  const [hiredAt, terminatedAt] = [getHireTime(state, rules.roles), getTerminationTime(state, rules.roles)];
  const createState = (at: number, isEmployed: boolean, valueSource = state): EntityState => ({
    at,
    localAt: at,
    observedAt: valueSource === state ? state.localAt : at,
    values: {
      ...valueSource.values,
      [PRESENCE]: previous?.values[PRESENCE] ?? "",
      ...(terminationReason && { [terminationReason]: getRoleValue(state, terminationReason) }),
    },
    changes: [],
    // The status that the snapshot showed, such as "Retired", can classify the termination.
    cause: {
      ...state.cause,
      field: (isEmployed ? hireDate : terminationDate) as number,
      value: isEmployed ? "" : getStatus(state, rules.roles),
      stated: true,
    },
    isEmployed,
    isInferred: true,
  });
  const isBetween = (time: number): boolean => time > unchangedAt && time < state.localAt;
  if (!previous?.isEmployed) {
    const hasLeft = terminatedAt > hiredAt && terminatedAt <= state.localAt;
    if (!state.values[PRESENCE] || !isBetween(hiredAt) || !(state.isEmployed || hasLeft)) return [];
    return [
      createState(hiredAt, true),
      ...(!state.isEmployed && isBetween(terminatedAt) ? [createState(terminatedAt, false)] : []),
    ];
  }
  // An export of someone's last day still shows them as employed, so the termination counts on the next day.
  const leftAt = terminatedAt <= unchangedAt ? terminatedAt + DAY_MS : terminatedAt;
  if (!isBetween(leftAt)) return [];
  if (!state.isEmployed) return [createState(leftAt, false, previous)];
  if (!(leftAt < hiredAt && hiredAt <= state.localAt)) return [];
  return [createState(leftAt, false, previous), ...(isBetween(hiredAt) ? [createState(hiredAt, true)] : [])];
}
