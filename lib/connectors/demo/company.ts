/** Generates the demo company. The output is deterministic for a given `loadedAt`. */

import { DAY_MS } from "#lib/time.ts";
import { addDataFaults } from "./data-faults.ts";
import { Organization, type Person, RANK, type Timing } from "./organization.ts";
import { addPayCorrections } from "./pay-corrections.ts";
import { Random } from "./random.ts";
import type { Records } from "./records.ts";
import { ARRANGEMENTS, DEPARTMENTS, type Department, LAST_NAMES, MERGER, PROJECTS } from "./seed-data.ts";

export interface CompanyOptions {
  loadedAt: number;
  /** The times of the syncs after the initial load. Each adds one round of changes. */
  rounds?: readonly number[];
}

const DAYS_PER_YEAR = 365;
const FOUNDING_DAY = -9 * DAYS_PER_YEAR;
/** The day, relative to the load date, on which the reorganization took effect and was entered. */
export const REORGANIZATION_DAY = -56;
/** Hires per week, by start day. */
const HIRING_RATES: readonly (readonly [from: number, perWeek: number])[] = [
  [FOUNDING_DAY, 1.2],
  [-7 * DAYS_PER_YEAR, 2.8],
  [-5 * DAYS_PER_YEAR, 6.5],
  [-4 * DAYS_PER_YEAR, 8],
  [-2.6 * DAYS_PER_YEAR, 1.5],
  [-2 * DAYS_PER_YEAR, 5],
  [-DAYS_PER_YEAR, 6.5],
];

class CompanyGenerator {
  readonly organization: Organization;
  private departments = DEPARTMENTS;
  private readonly random = new Random(1);

  constructor(records: Records) {
    this.organization = new Organization(records, this.random);
    const timing = { day: FOUNDING_DAY, entryDay: FOUNDING_DAY };
    const executive = {
      name: "Executive",
      division: "Executive",
      weight: 0,
      roles: [["", 120_000] as const],
    };
    this.organization.hireEmployee(timing, executive, RANK.chief);
    for (const department of DEPARTMENTS) this.organization.hireEmployee(timing, department, RANK.head);
  }

  /** Generates one week's events, all dated `day`, so that generation order equals effective order. */
  generateWeek(day: number): void {
    const { organization, random } = this;
    const toWeeklyCount = (yearlyRate: number): number => (organization.employees.length * yearlyRate) / 52;
    if (day === REORGANIZATION_DAY) this.mergeDepartments(day);

    const hireCount = random.generateCount(HIRING_RATES.findLast(([from]) => from <= day)?.[1] ?? 0);
    const createHireTiming = (): Timing => ({
      day,
      entryDay: Math.min(0, day - random.generateInteger(5, 30)),
    });
    for (let i = 0; i < hireCount; i++)
      organization.hireEmployee(createHireTiming(), random.pickWeightedItem(this.departments));
    if (day <= -5 * DAYS_PER_YEAR) {
      this.applyToRandomEmployees(toWeeklyCount(0.1), day, (person, timing) =>
        organization.promoteEmployee(person, timing),
      );
      return;
    }

    const isReviewWeek = Math.abs((day + 20) % 182) < 7;
    this.applyToRandomEmployees(toWeeklyCount(isReviewWeek ? 2.2 : 0.06), day, (person, timing) =>
      organization.promoteEmployee(person, timing),
    );
    this.applyToRandomEmployees(toWeeklyCount(0.04), day, (person, timing) =>
      organization.transferEmployee(person, timing, random.pickWeightedItem(this.departments)),
    );
    this.applyToRandomEmployees(toWeeklyCount(0.03), day, (person, timing) =>
      organization.relocateEmployee(person, timing),
    );
    this.applyToRandomEmployees(toWeeklyCount(0.11), day, (person, timing) =>
      organization.terminateEmployee(person, timing),
    );
    this.applyToRandomEmployees(toWeeklyCount(0.3), day, (person, timing) =>
      organization.recordPay(person, timing, 1.05, "Merit increase"),
    );
    this.applyToRandomEmployees(toWeeklyCount(0.02), day, (person, timing) => {
      person.employment = person.employment === "Full-Time" ? "Part-Time" : "Full-Time";
      organization.recordEmployment(person, timing);
    });
    if (random.generateBoolean(0.2)) this.rehireEmployee(createHireTiming());
    if (day <= 0) this.editProfiles(day, toWeeklyCount(day > -DAYS_PER_YEAR ? 0.8 : 0.1));
  }

  /** Generates the changes since the previous sync, with at least one of each kind. */
  generateRound(day: number): void {
    const { organization, random } = this;
    const timing = { day, entryDay: day };
    const pickEmployee = (): Person =>
      this.pickEligibleEmployee(day) ?? random.pickItem(organization.employees.slice(DEPARTMENTS.length + 1));
    organization.hireEmployee(timing, random.pickWeightedItem(this.departments));
    for (let i = 0; i < 3; i++) organization.promoteEmployee(pickEmployee(), timing);
    organization.transferEmployee(
      pickEmployee(),
      { day: day - 14, entryDay: day },
      random.pickWeightedItem(this.departments),
    );
    organization.relocateEmployee(pickEmployee(), { day: day + 21, entryDay: day });
    organization.terminateEmployee(pickEmployee(), timing);
    this.editProfiles(day, 8);
  }

  /** Adds hires who never started and whose records were deleted on `days`. */
  addNoShows(days: readonly number[]): void {
    const { organization, random } = this;
    for (const day of days) {
      const person = organization.hireEmployee(
        { day: day + 400, entryDay: day - 60 },
        random.pickWeightedItem(this.departments),
        RANK.member,
      );
      organization.employees.pop();
      person.manager?.reports.delete(person);
      Object.assign(person.record, { deletedOn: day, rows: [] });
    }
  }

  private mergeDepartments(day: number): void {
    const from = DEPARTMENTS.filter(({ name }) => MERGER.from.includes(name));
    const into: Department = {
      ...MERGER,
      weight: from.reduce((sum, { weight }) => sum + weight, 0),
      roles: from.flatMap(({ roles }) => roles),
    };
    this.organization.mergeDepartments(from, into, { day, entryDay: day });
    this.departments = [...DEPARTMENTS.filter((department) => !from.includes(department)), into];
  }

  private rehireEmployee(timing: Timing): void {
    const { organization, random } = this;
    const person = random.pickItem(organization.formerEmployees);
    if (!person || person.lastJobChangeDay > timing.entryDay - 120) return;
    organization.formerEmployees.splice(organization.formerEmployees.indexOf(person), 1);
    organization.startEmployment(person, timing);
  }

  /** Edits fields that are not effective-dated, which only a sync can observe. */
  private editProfiles(day: number, mean: number): void {
    const { organization, random } = this;
    for (let i = random.generateCount(mean); i > 0; i--) {
      const person = this.pickEligibleEmployee(day);
      if (!person) continue;
      const arrangement = random.pickItem(ARRANGEMENTS);
      const values = random.pickItem<Record<string, string | null>>([
        { customProject: random.pickItem(PROJECTS) },
        { customProject: random.pickItem(PROJECTS) },
        { customProject: null },
        { customDesk: organization.generateDesk(person) },
        {
          customWorkArrangement: arrangement,
          customDesk: arrangement === "Remote" ? null : organization.generateDesk(person),
        },
      ]);
      const hasNameChange =
        day > -DAYS_PER_YEAR &&
        person.rank === RANK.member &&
        person.level === 0 &&
        random.generateBoolean(0.1);
      organization.editRecord(
        person,
        day,
        hasNameChange ? { lastName: random.pickItem(LAST_NAMES) } : values,
      );
    }
  }

  /**
   * Applies `applyEvent` to about `mean` random employees. Most changes are entered a few days early, some
   * weeks late.
   */
  private applyToRandomEmployees(
    mean: number,
    day: number,
    applyEvent: (person: Person, timing: Timing) => void,
  ): void {
    const { random } = this;
    for (let i = random.generateCount(mean); i > 0; i--) {
      const person = this.pickEligibleEmployee(day);
      const entered =
        day + (random.generateBoolean(0.12) ? random.generateInteger(10, 40) : -random.generateInteger(0, 6));
      if (person) applyEvent(person, { day, entryDay: Math.min(0, entered) });
    }
  }

  /** Picks an employee below department head whose job is unchanged for 90 days. */
  private pickEligibleEmployee(day: number): Person | undefined {
    for (let attempt = 0; attempt < 20; attempt++) {
      const person = this.random.pickItem(this.organization.employees);
      if (person.rank < RANK.head && person.lastJobChangeDay < day - 90) return person;
    }
    return undefined;
  }
}

export function generateCompany({ loadedAt, rounds = [] }: CompanyOptions): Records {
  const records: Records = { today: Math.floor(loadedAt / DAY_MS) * DAY_MS, people: [] };
  const company = new CompanyGenerator(records);
  // The last three weeks are in the future: future hires and scheduled changes.
  for (let day = Math.ceil(FOUNDING_DAY / 7) * 7; day <= 21; day += 7) company.generateWeek(day);
  addPayCorrections(company.organization);
  company.addNoShows([-100, -40, -10]);
  addDataFaults(company.organization);
  for (const at of rounds) company.generateRound(Math.floor((at - records.today) / DAY_MS));
  return records;
}
