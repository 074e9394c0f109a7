/**
 * Snapshots that lack the status or a date column count leavers and future hires as employed. When the column arrives,
 * its value moves back to the time from which it was true. docs/people-analytics.md has the rules.
 */
import { PRESENCE } from "#lib/catalog/catalog.ts";
import type { RoleIds } from "#lib/catalog/field-roles.ts";
import {
  type EmploymentRules,
  type EntityState,
  getHireTime,
  getLastReportTime,
  getRoleValue,
  getTerminationTime,
  MAX_STATUS_LEAD_MS,
  parseDate,
} from "./entity-state.ts";
import { isDateField, type RoleChange } from "./role-changes.ts";

/** A change in the snapshot that ends a gap of its column. */
interface LateValue {
  change: RoleChange;
  gap: RoleIds["gaps"][number];
  /** The local time of the last snapshot before the gap, which keeps the headcount that it reported. */
  reportedAt: number;
  /** All states of the entity, the first of them, and the one that `change` starts. */
  states: readonly EntityState[];
  first: EntityState;
  state: EntityState;
  /** The dates that `state` has, or NaN. */
  hiredAt: number;
  terminatedAt: number;
}

type ChangeTime = Pick<RoleChange, "at" | "stated">;

/** Returns a replacement with an earlier time for each change that applied before its column reported it. */
export function backdateLateColumns(
  states: readonly EntityState[],
  rules: EmploymentRules,
): Map<RoleChange, RoleChange> {
  const { roles } = rules;
  const replacements = new Map<RoleChange, RoleChange>();
  for (const gap of roles.gaps) {
    const state = states.find(({ at }) => at === gap.to);
    const change = state?.changes.find(({ field, stated }) => field === gap.field && !stated);
    if (!state || !change || gap.field === roles.single.fte) continue;
    const lateValue: LateValue = {
      change,
      gap,
      reportedAt: getLastReportTime(gap.from, rules),
      states,
      first: states[0] as EntityState,
      state,
      hiredAt: getHireTime(state, roles),
      terminatedAt: getTerminationTime(state, roles),
    };
    const time =
      backdateFirstHireDate(lateValue, rules) ??
      backdateRehireDates(lateValue, rules) ??
      (state.isEmployed ? backdateEmployedStatus(lateValue, roles) : backdateNonEmployment(lateValue, roles));
    if (time) replacements.set(change, { ...change, ...time });
  }
  return replacements;
}

/**
 * The hire date of an entity that was first listed in the gap applies from then. For an entity of the first snapshot,
 * or one that has left meanwhile, it can be the date of a rehire.
 */
function backdateFirstHireDate(
  { change, gap, states, first, state }: LateValue,
  { roles, snapshotTimes }: EmploymentRules,
): ChangeTime | undefined {
  if (change.field !== roles.single.hireDate || first.at < gap.from) return undefined;
  const date = parseDate(change.value);
  const isFirstHire =
    date > (snapshotTimes.findLast((time) => time < first.localAt) ?? Infinity) &&
    date <= first.localAt + MAX_STATUS_LEAD_MS &&
    states.every((other) => other.isEmployed || other.at >= state.at);
  return isFirstHire ? { at: first.at, stated: false } : undefined;
}

/** The date of a rehire in the gap applies from that date, and so does that of the termination before it. */
function backdateRehireDates(
  { change, gap, reportedAt, states, first, state, hiredAt, terminatedAt }: LateValue,
  { roles, snapshotTimes }: EmploymentRules,
): ChangeTime | undefined {
  const unreportedAt = Math.max(reportedAt, first.localAt);
  // `inferEarlierEvents` finds a termination and a rehire after the gap's last snapshot.
  const lastSnapshotAt = snapshotTimes.findLast((time) => time < state.localAt) ?? -Infinity;
  const isInferred = terminatedAt > lastSnapshotAt && terminatedAt < hiredAt;
  if (isInferred || !(hiredAt > unreportedAt && hiredAt <= state.localAt)) return undefined;

  if (isHireDateField(change.field, roles) && parseDate(change.value) === hiredAt) {
    // An entity that is not listed on its rehire date returns with the snapshot that lists it again.
    const index = states.findLastIndex(({ localAt }) => localAt < hiredAt);
    if (states[index]?.values[PRESENCE]) return { at: hiredAt, stated: true };
    return {
      at: (states.slice(index + 1).find(({ values }) => values[PRESENCE]) ?? state).at,
      stated: false,
    };
  }
  const hasLeftInGap = state.isEmployed && terminatedAt > unreportedAt && terminatedAt < hiredAt;
  return change.field === roles.single.terminationDate && hasLeftInGap && !hasStatusInGap(state, gap, roles)
    ? { at: terminatedAt, stated: true }
    : undefined;
}

/**
 * The status of an entity that was hired in the gap applies from the hire date, or from the later time at which it is
 * listed. A hire date that precedes the previous termination date is not that of a rehire.
 */
function backdateEmployedStatus(
  { change, reportedAt, states, state, hiredAt }: LateValue,
  roles: RoleIds,
): ChangeTime | undefined {
  if (isDateField(change.field, roles) || !(hiredAt > reportedAt)) return undefined;
  const start = states.findLastIndex(({ localAt }) => localAt <= hiredAt);
  const sinceHire = start < 0 ? [] : states.slice(start, states.indexOf(state));
  if (sinceHire.some((other) => other.isEmployed || getTerminationTime(other, roles) >= hiredAt))
    return undefined;
  const listed = sinceHire[sinceHire.findLastIndex(({ values }) => !values[PRESENCE]) + 1];
  return listed && { at: Math.max(listed.at, hiredAt), stated: listed.at <= hiredAt };
}

/** A leaver's status applies from the termination date. A date, and a future hire's status, apply from the start of the gap. */
function backdateNonEmployment(
  { change, gap, reportedAt, first, state, hiredAt, terminatedAt }: LateValue,
  roles: RoleIds,
): ChangeTime | undefined {
  const hasLeft = terminatedAt <= state.localAt && !(terminatedAt < hiredAt);
  // A leaver's hire date can be that of a rehire, which must not postpone the first employment.
  if (hasLeft && isHireDateField(change.field, roles)) return undefined;
  const isFutureHire = hiredAt > state.localAt && !terminatedAt;
  if (!(hasLeft ? terminatedAt > reportedAt : isFutureHire && first.localAt > reportedAt)) return undefined;
  const at = Math.max(hasLeft && !isDateField(change.field, roles) ? terminatedAt : gap.from, first.at);
  return { at, stated: at === terminatedAt && at > first.at };
}

function isHireDateField(field: number, { single }: RoleIds): boolean {
  return field === single.hireDate || field === single.rehireDate;
}

/** Whether a snapshot in `gap` reports a status, which then decides instead of the dates. */
function hasStatusInGap(state: EntityState, gap: LateValue["gap"], { single, gaps }: RoleIds): boolean {
  return [single.status, single.secondaryStatus].some(
    (status) =>
      getRoleValue(state, status) &&
      !gaps.some(({ field, from, to }) => field === status && from <= gap.from && to >= gap.to),
  );
}
