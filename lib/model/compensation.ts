/** Interprets the pay, level and FTE of an entity's consecutive states. docs/people-analytics.md defines the events. */
import { isPositiveAmount, parseQuantity } from "#lib/catalog/equivalence.ts";
import { isHourly, type RoleIds } from "#lib/catalog/field-roles.ts";
import { type EntityState, getRoleValue, hasHandover } from "./entity-state.ts";

/** The number of units in one FTE. */
export const FTE_UNITS = 10_000;

/** A number above 2 is a percentage, and text that is not a plausible number is full time. */
export function parseFteUnits(text: string): number {
  const quantity = parseQuantity(text);
  const amount = Number(quantity?.amount);
  if (!(amount >= 0 && amount <= 1000)) return FTE_UNITS;
  return Math.round(amount * (amount > 2 || quantity?.unit === "%" ? FTE_UNITS / 100 : FTE_UNITS));
}

/** Allows for the rounding of prorated pay. */
const PRORATION_TOLERANCE = 0.001;

/** Returns the field that holds the pay in `state`: the second pay if it is positive and the pay is not. */
export function getPayField(state: EntityState, { single }: RoleIds): number | undefined {
  const isPositive = (field?: number): boolean => isPositiveAmount(getRoleValue(state, field));
  return isPositive(single.secondPay) && !isPositive(single.pay) ? single.secondPay : single.pay;
}

/** Whether a positive amount increases in the same field and unit, and not merely in proportion to the FTE. */
export function isRaise(before: EntityState, after: EntityState, roles: RoleIds): boolean {
  const { single } = roles;
  const field = getPayField(after, roles);
  const [oldPay, newPay] = [before, after].map((state) => parseQuantity(getRoleValue(state, field)));
  if (!oldPay || !newPay || field !== getPayField(before, roles)) return false;
  const ratio = Number(newPay.amount) / Number(oldPay.amount);
  if (!(Number(oldPay.amount) > 0 && ratio > 1)) return false;
  // A column that replaces another can have a longer pay period, as "Annual Salary" after "Salary".
  if (ratio > 2 && hasHandover(after, field)) return false;
  const fteRatio =
    parseFteUnits(getRoleValue(after, single.fte)) / parseFteUnits(getRoleValue(before, single.fte));
  const isProrated =
    field === single.pay &&
    !roles.hasHourlyPay &&
    !isHourly(`${newPay.unit} ${getRoleValue(after, single.payPeriod)}`);
  if (isProrated && fteRatio !== 1 && Math.abs(ratio / fteRatio - 1) < PRORATION_TOLERANCE) return false;
  const hasPeriod = `${oldPay.unit}${newPay.unit}`.includes("/");
  const keepsValue = (unitField?: number): boolean =>
    ["", getRoleValue(after, unitField)].includes(getRoleValue(before, unitField));
  return (
    (oldPay.unit === newPay.unit || (!(oldPay.unit && newPay.unit) && !hasPeriod)) &&
    keepsValue(single.currency) &&
    keepsValue(single.payPeriod)
  );
}

/** Compares the numbers in two levels from left to right, so that `L10` is higher than `L9`. */
export function compareLevels(oldLevel: string, newLevel: string): "none" | "higher" | "unnumbered" {
  if (!oldLevel || !newLevel || oldLevel === newLevel) return "none";
  const [oldNumbers, newNumbers] = [oldLevel, newLevel].map((level) => level.match(/\d+/g)?.map(Number));
  if (!oldNumbers || !newNumbers) return "unnumbered";
  // The numbers of two career tracks, such as M1 and IC4, are not comparable. A track precedes the number.
  const [oldPrefix = "", newPrefix = ""] = [oldLevel, newLevel].map(
    (level) => /^\p{L}*/u.exec(level.toLowerCase())?.[0],
  );
  const isSameTrack = oldPrefix.startsWith(newPrefix) || newPrefix.startsWith(oldPrefix);
  const differences = newNumbers.map((number, index) => number - (oldNumbers[index] ?? -1));
  if (isSameTrack && (differences.find((difference) => difference !== 0) ?? 0) > 0) return "higher";
  // A lower number under another name can be more senior, as "6 Supervisor" after "7 Individual Contributor".
  const [oldTrack, newTrack] = [oldLevel, newLevel].map((level) =>
    level.replace(/\P{L}/gu, "").toLowerCase(),
  );
  return oldTrack && newTrack && oldTrack !== newTrack && String(oldNumbers) !== String(newNumbers)
    ? "unnumbered"
    : "none";
}
