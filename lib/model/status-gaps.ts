/** While snapshots lack the status column, hire and termination dates that are newer than the last status decide. */
import { isEmployedStatus } from "#lib/catalog/employment-status.ts";
import type { RoleIds } from "#lib/catalog/field-roles.ts";
import { MAX_TIME, MIN_TIME } from "#lib/clickhouse/query.ts";
import { DAY_MS, toLocalTime } from "#lib/time.ts";
import {
  type EmploymentRules,
  type EntityState,
  getHireTime,
  getLastReportTime,
  getStatus,
  getTerminationTime,
  isWithinDates,
} from "./entity-state.ts";

/** The local times of the two snapshots between which none reports an entity's status. */
export interface StatusGap {
  after: number;
  before: number;
  /** A later termination date is newer than the status. One that the last status was reported with is not. */
  terminatedAfter: number;
}

/** A status can follow its termination date by this long, for example after the final payroll. */
const MAX_STATUS_LAG_MS = 31 * DAY_MS;

/** Lists the gaps in which newer dates override the last status. One is omitted if its closing status contradicts them. */
export function listStatusGaps(states: readonly EntityState[], rules: EmploymentRules): StatusGap[] {
  const { roles, timeZone } = rules;
  return roles.gaps.flatMap(({ field, from, to }) => {
    if (from < MIN_TIME || (field !== roles.single.status && field !== roles.single.secondaryStatus))
      return [];
    const values = states.findLast(({ at }) => at <= to)?.values ?? {};
    const closing = { values, localAt: to < MAX_TIME ? toLocalTime(to, timeZone) : Infinity };
    const status = getStatus(closing, roles);
    const isContradicted = to < MAX_TIME && isEmployedStatus(roles, status) !== isWithinDates(closing, roles);
    if (!status || status !== values[field] || isContradicted) return [];
    const after = getLastReportTime(from, rules);
    const reportedTermination = getTerminationTime(
      states.findLast(({ at }) => at < from) ?? { values: {} },
      roles,
    );
    const terminatedAfter = Math.max(
      after - MAX_STATUS_LAG_MS,
      reportedTermination <= after ? reportedTermination : -Infinity,
    );
    const hasNewerDate = states.some(
      (state) => getHireTime(state, roles) > after || getTerminationTime(state, roles) > terminatedAfter,
    );
    return hasNewerDate ? { after, before: closing.localAt, terminatedAfter } : [];
  });
}

/** Whether `state` is in `gap`, and has a hire or termination date that has arrived since the status was last reported. */
export function isStatusOutdated(
  state: Pick<EntityState, "values" | "localAt">,
  { after, before, terminatedAfter }: StatusGap,
  roles: RoleIds,
): boolean {
  const { localAt } = state;
  const hasArrived = (date: number, since: number): boolean => date > since && date <= localAt;
  return (
    localAt > after &&
    localAt < before &&
    (hasArrived(getHireTime(state, roles), after) ||
      hasArrived(getTerminationTime(state, roles), terminatedAfter))
  );
}
