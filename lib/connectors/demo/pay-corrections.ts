/** Adds two wrong raises that are fixed after a payroll review has signed them: one is corrected, and one deleted. */
import type { Organization, Person } from "./organization.ts";
import type { PersonRecord } from "./records.ts";

const MISTAKE_DAY = -35;
const CORRECTION_DAY = -12;

export function addPayCorrections(organization: Organization): void {
  const [mistyped, misassigned] = organization.employees
    .filter(({ record }) => record.rows.every(({ entryDay }) => entryDay < MISTAKE_DAY - 100))
    .slice(-2) as [Person, Person];
  const addWrongRaise = (person: Person, factor: number): void => {
    // The copy leaves the employee's true salary unchanged.
    organization.recordPay(
      { ...person },
      { day: MISTAKE_DAY, entryDay: MISTAKE_DAY },
      factor,
      "Merit increase",
    );
    (person.record.rows.at(-1) as PersonRecord["rows"][number]).deletedOn = CORRECTION_DAY;
  };
  addWrongRaise(mistyped, 1.5);
  organization.recordPay(mistyped, { day: MISTAKE_DAY, entryDay: CORRECTION_DAY }, 1.05, "Merit increase");
  addWrongRaise(misassigned, 1.05);
}
