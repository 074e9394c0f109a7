/** Converts the states of one entity to rows of the table `assignments`. */
import { PRESENCE } from "#lib/catalog/catalog.ts";
import { isPositiveAmount, parseQuantity } from "#lib/catalog/equivalence.ts";
import { formatEntityName, type RoleIds } from "#lib/catalog/field-roles.ts";
import { isSameReference } from "#lib/catalog/manager-reference.ts";
import { MAX_TIME } from "#lib/clickhouse/query.ts";
import { expandUmlauts, normalizeSearchText } from "#lib/search-text.ts";
import { compareLevels, getPayField, isRaise, parseFteUnits } from "./compensation.ts";
import {
  type EntityState,
  getHireDate,
  getRoleValue,
  hasHandover,
  showsPastEmployment,
} from "./entity-state.ts";
import type { RoleChange } from "./role-changes.ts";

/** The keys are the table's columns, in order. sql/migrations/0013-assignments.sql describes them. */
export type AssignmentRow = ReturnType<typeof toAssignmentRows>[number];

export function toAssignmentRows(entity: number, id: string, states: readonly EntityState[], roles: RoleIds) {
  const { single } = roles;
  const last = states.at(-1) as EntityState;
  const shownNames = listShownNames(states, id, roles);
  const firstEmployment = states.find((state) => state.isEmployed || showsPastEmployment(state, roles));
  const terminationReasons = listTerminationReasons(states, roles);
  const hasSameNames = (a: EntityState, b: EntityState): boolean =>
    roles.searched.every((field) => getRoleValue(a, field) === getRoleValue(b, field));
  const firstFte = findLateFte(states, roles);
  const getFteUnits = (state: EntityState): number =>
    parseFteUnits(getRoleValue(firstFte && state.at < firstFte.at ? firstFte : state, single.fte));
  let leftAt = 0;
  // The state directly before the current one's local time. Several states can start at the same local time.
  let before: EntityState = { ...last, values: {}, isEmployed: false, isInferred: false };
  return states.map((state, index) => {
    const previous = states[index - 1];
    const { at, cause, isEmployed } = state;
    const { name, sortName } = shownNames[index] as ShownName;
    if (previous && previous.localAt < state.localAt) before = previous;
    const listings = state.changes.filter(({ field }) => field === PRESENCE);
    const listingMovements = listings.map(({ isOpening, value }) =>
      isOpening ? "joined" : value ? "returned" : "left",
    );
    if (listingMovements.includes("left")) leftAt = at;
    const changesEmployment = isEmployed !== (previous?.isEmployed ?? false);
    const movement = isEmployed ? (state === firstEmployment ? "joined" : "returned") : "left";
    // The end of a positive pay is a change of the pay, even if the second pay replaces it.
    const payField = isPositiveAmount(getRoleValue(before, single.pay))
      ? single.pay
      : getPayField(state, roles);
    const [oldPay, pay] = [getRoleValue(before, payField), getRoleValue(state, payField)];
    const [oldLevel, level] = [getRoleValue(before, single.level), getRoleValue(state, single.level)];
    const payQuantity = payField === single.pay ? parseQuantity(pay) : undefined;
    const names: Record<number, string> = {};
    for (const field of roles.searched) if (state.values[field]) names[field] = state.values[field];
    return {
      entity,
      entity_id: id,
      valid_from: state.localAt,
      valid_to: states[index + 1]?.localAt ?? MAX_TIME,
      changed_at: at,
      observed_at: state.observedAt,
      is_listed: Boolean(state.values[PRESENCE]),
      was_listed: Boolean(before.values[PRESENCE]),
      is_employed: isEmployed,
      was_employed: before.isEmployed,
      is_inferred: state.isInferred,
      completes_hire: before.isInferred && before.isEmployed,
      title: getRoleValue(state, single.title),
      old_title: getRoleValue(before, single.title),
      department: getRoleValue(state, single.department),
      old_department: getRoleValue(before, single.department),
      location: getRoleValue(state, single.location),
      old_location: getRoleValue(before, single.location),
      manager: getRoleValue(state, single.manager),
      old_manager: getOldManager(before, state, roles),
      status: getRoleValue(state, single.status),
      old_status: getRoleValue(before, single.status),
      fte_units: getFteUnits(state),
      old_fte_units: getFteUnits(before),
      hire_date: getHireDate(state, roles),
      termination_date: getRoleValue(state, single.terminationDate),
      termination_reason: terminationReasons[index],
      pay_amount: payQuantity ? Number(payQuantity.amount) : null,
      pay_symbol: payQuantity?.unit ?? "",
      currency: getRoleValue(state, single.currency),
      pay_period: getRoleValue(state, single.payPeriod),
      old_pay: oldPay === pay ? "" : oldPay,
      new_pay: oldPay === pay ? "" : pay,
      old_level: oldLevel === level ? "" : oldLevel,
      new_level: oldLevel === level ? "" : level,
      is_raise: oldPay !== pay && isRaise(before, state, roles),
      level_change: compareLevels(oldLevel, level),
      names,
      name,
      sort_name: sortName,
      search_text: previous && hasSameNames(state, previous) ? "" : formatSearchText(state, id, roles),
      has_latest_names: hasSameNames(state, last),
      remains_employed: last.isEmployed,
      listing_movements: listingMovements,
      employment_movements: changesEmployment ? [movement] : [],
      has_movement: changesEmployment || listings.length > 0,
      cause_field: cause.field === single.rehireDate ? (single.hireDate as number) : cause.field,
      cause_value: changesEmployment && cause.field !== PRESENCE ? cause.value : "",
      stated: cause.stated,
      recorded_at: cause.recordedAt,
      merged_into: listings.findLast(({ value }) => !value)?.changedBy ?? "",
      absence_ms: listingMovements.includes("returned") ? at - leftAt : 0,
    };
  });
}

/** Returns the first state with an FTE, if the entity was listed or hired in the gap of that column which precedes it. */
function findLateFte(states: readonly EntityState[], { single, gaps }: RoleIds): EntityState | undefined {
  const first = states.find((state) => getRoleValue(state, single.fte));
  const gap = first && gaps.find(({ field, until }) => field === single.fte && first.at <= until);
  const startsInGap = (state: EntityState, index: number): boolean =>
    state.at >= (gap?.from ?? Infinity) &&
    state.at <= (first?.at ?? 0) &&
    ((state.isEmployed && !states[index - 1]?.isEmployed) ||
      state.changes.some(({ field, value }) => field === PRESENCE && value));
  return gap && states.some(startsInGap) ? first : undefined;
}

/** Returns the new manager value if it only names the same person differently, so that this is no manager change. */
function getOldManager(before: EntityState, after: EntityState, { single }: RoleIds): string {
  const [oldValue, newValue] = [getRoleValue(before, single.manager), getRoleValue(after, single.manager)];
  if (!oldValue || !newValue || oldValue === newValue) return oldValue;
  return (isSameReference(oldValue, newValue) ?? hasHandover(after, single.manager)) ? newValue : oldValue;
}

/**
 * Returns the `termination_reason` of each state. A reason is often entered after the termination. Of the reasons for
 * actions, only the first that arrives with or after the termination counts.
 */
function listTerminationReasons(
  states: readonly EntityState[],
  { single, hasActionReasons }: RoleIds,
): string[] {
  let reason = "";
  return states
    .toReversed()
    .map((state) => {
      const value = getRoleValue(state, single.terminationReason);
      if (state.isEmployed) reason = "";
      else if (!hasActionReasons) reason ||= value;
      else if (state.changes.some(({ field }) => field === single.terminationReason))
        reason = value || reason;
      return reason;
    })
    .reverse();
}

interface ShownName {
  name: string;
  sortName: string;
}

/** Returns the name under which each state is listed: the latest, but never one that was then only scheduled. */
function listShownNames(states: readonly EntityState[], id: string, roles: RoleIds): ShownName[] {
  let shownName: ShownName | undefined;
  const isScheduledRename = ({ field, stated, at, recordedAt }: RoleChange): boolean =>
    stated && at > recordedAt && (roles.name.includes(field) || field === roles.single.email);
  const shownNames: ShownName[] = [];
  for (const state of states.toReversed()) {
    if (!shownName) {
      const name = formatName(state, id, roles);
      shownName = { name, sortName: normalizeSearchText(name) };
    }
    shownNames.push(shownName);
    if (state.changes.some(isScheduledRename)) shownName = undefined;
  }
  return shownNames.reverse();
}

function formatName({ values }: EntityState, id: string, roles: RoleIds): string {
  const { fullName = 0, email } = roles.single;
  return formatEntityName(values, id, roles.name, fullName && values[fullName] ? fullName : email);
}

/** Returns the name, the id and the other searched values, normalized, and each between tabs. */
function formatSearchText(state: EntityState, id: string, roles: RoleIds): string {
  const otherValues = roles.searched.flatMap(
    (field) => (!roles.name.includes(field) && state.values[field]) || [],
  );
  const name = formatName(state, id, roles);
  if (expandUmlauts(name) !== name) otherValues.push(expandUmlauts(name));
  return `\t${[name, id, ...otherValues].map(normalizeSearchText).join("\t")}\t`;
}
