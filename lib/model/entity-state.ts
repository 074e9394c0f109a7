/** An entity's state in one period, and the status and dates that its role fields hold. */
import { classifyStatus } from "#lib/catalog/employment-status.ts";
import type { RoleIds } from "#lib/catalog/field-roles.ts";
import { MIN_TIME } from "#lib/clickhouse/query.ts";
import { DAY_MS, toLocalTime } from "#lib/time.ts";
import type { RoleChange } from "./role-changes.ts";

export interface EmploymentRules {
  roles: RoleIds;
  timeZone: string;
  /** The local times of all snapshots, in ascending order. */
  snapshotTimes: readonly number[];
}

/** An entity's state from one time until the next state. */
export interface EntityState {
  at: number;
  localAt: number;
  /** The local time at which `values` were observed. It is later than `localAt` if a hire was inferred. */
  observedAt: number;
  /** The values of the role fields, by field id. */
  values: Readonly<Record<number, string>>;
  /** The changes at `at`. It is empty if the state starts because a hire or termination date arrives. */
  changes: RoleChange[];
  /** The change that best explains a movement at `at`. */
  cause: RoleChange;
  isEmployed: boolean;
  /** The state starts at a hire or termination date before the snapshot that showed the event. */
  isInferred: boolean;
}

/** A date that is further ahead than this is more likely a typing error than a notice period. */
export const MAX_STATUS_LEAD_MS = 366 * DAY_MS;

export function getRoleValue({ values }: Pick<EntityState, "values">, field: number | undefined): string {
  return (field !== undefined && values[field]) || "";
}

/** Whether `state` starts with a new value of `field` that comes from another column than the previous value. */
export function hasHandover({ changes }: EntityState, field: number | undefined): boolean {
  return changes.some((change) => change.isHandover && change.field === field);
}

/** Years outside this range are placeholders for "no date", such as 9999-12-31 and 1900-01-01. */
const PLAUSIBLE_DATE = /^(?!1900)(?:19|2[01])\d\d-\d\d-\d\d/;

/** Returns NaN, which fails every comparison, unless `text` starts with a plausible ISO date. */
export function parseDate(text: string): number {
  return text ? Date.parse(PLAUSIBLE_DATE.exec(text)?.[0] ?? "") : NaN;
}

export type RoleValues = Pick<EntityState, "values">;

/** Returns the start of the latest employment: the hire date, or a later rehire date. */
export function getHireDate(state: RoleValues, { single }: RoleIds): string {
  const [hireDate, rehireDate] = [
    getRoleValue(state, single.hireDate),
    getRoleValue(state, single.rehireDate),
  ];
  return rehireDate && parseDate(rehireDate) > (parseDate(hireDate) || -Infinity) ? rehireDate : hireDate;
}

export function getHireTime(state: RoleValues, roles: RoleIds): number {
  return parseDate(getHireDate(state, roles));
}

export function isDecisive(status: string, roles: RoleIds): boolean {
  const meaning = classifyStatus(roles, status);
  return meaning === "employed" || meaning === "not-employed";
}

/** Returns the status, or the secondary status if the first, such as "Full-time", says nothing about employment. */
export function getStatus(state: RoleValues, roles: RoleIds): string {
  const status = getRoleValue(state, roles.single.status);
  return isDecisive(status, roles) ? status : getRoleValue(state, roles.single.secondaryStatus) || status;
}

export function getTerminationTime(state: RoleValues, { single }: RoleIds): number {
  return parseDate(getRoleValue(state, single.terminationDate));
}

export function isWithinDates(state: Pick<EntityState, "values" | "localAt">, roles: RoleIds): boolean {
  const [hiredAt, terminatedAt] = [getHireTime(state, roles), getTerminationTime(state, roles)];
  // A termination date before the hire date belongs to an earlier employment.
  return !(hiredAt > state.localAt || (terminatedAt <= state.localAt && !(terminatedAt < hiredAt)));
}

/** Whether `state` is not employed and has the termination date of an employment that has ended. */
export function showsPastEmployment(state: EntityState, roles: RoleIds): boolean {
  const terminatedAt = getTerminationTime(state, roles);
  return !state.isEmployed && terminatedAt <= state.localAt && terminatedAt !== getHireTime(state, roles);
}

/** Returns the local time of the last snapshot before the gap of a column that starts at `from`. */
export function getLastReportTime(from: number, { timeZone, snapshotTimes }: EmploymentRules): number {
  return snapshotTimes.findLast((time) => from > MIN_TIME && time < toLocalTime(from, timeZone)) ?? -Infinity;
}
