/** The data of a simulated BambooHR account. Tests mutate it between syncs. */

export interface SimulatedField {
  id: number | string;
  name: string;
  type: string;
  alias?: string;
  deprecated?: boolean;
  /**
   * The dataset name, if it is not the alias or `customField<id>`; `false` if the dataset lacks the field.
   */
  dataset?: string | false;
  /** Can be requested, but is not listed in `meta/fields`. */
  unlisted?: boolean;
  /** The table that contains the field, and the field's key in that table's rows. */
  table?: readonly [alias: string, column: string];
}

export type SimulatedRow = Record<string, unknown>;

export interface SimulatedEmployee {
  id: string;
  /** By `getFieldKey`. A missing value is blank. For a column of a dated table, this overrides the rows. */
  values: Record<string, unknown>;
  /** By table alias. */
  tables: Record<string, SimulatedRow[]>;
}

export interface SimulatedAccount {
  /** `YYYY-MM-DD` in the account's time zone. Rows with a later date are in the future. */
  today: string;
  fields: SimulatedField[];
  employees: SimulatedEmployee[];
}

export const DATE_COLUMNS: Readonly<Record<string, string>> = {
  jobInfo: "date",
  employmentStatus: "date",
  compensation: "startDate",
};

export function getFieldKey({ id, alias }: SimulatedField): string {
  return alias && !String(id).includes(".") ? alias : String(id);
}

/** Returns the value that BambooHR reports today, in table format. */
export function getCurrentValue(
  { today }: SimulatedAccount,
  employee: SimulatedEmployee,
  field: SimulatedField,
): unknown {
  const override = employee.values[getFieldKey(field)];
  if (override !== undefined || !field.table) return override ?? null;
  const [table, column] = field.table;
  const date = DATE_COLUMNS[table] ?? "";
  let currentRow: SimulatedRow | undefined;
  for (const row of employee.tables[table] ?? []) {
    const day = String(row[date]);
    if (day <= today && day >= String(currentRow?.[date] ?? "1")) currentRow = row;
  }
  return currentRow?.[column] ?? null;
}

const createJobField = (id: number, name: string, alias: string, type = "list"): SimulatedField => ({
  id,
  name,
  type,
  alias,
  dataset: `jobInformation${alias.replace(/^./, (first) => first.toUpperCase())}`,
  table: ["jobInfo", alias],
});

/** Returns the fields that every account has. */
export function createStandardFields(): SimulatedField[] {
  return [
    { id: 1, name: "First Name", type: "text", alias: "firstName" },
    { id: 2, name: "Last Name", type: "text", alias: "lastName" },
    { id: 1358, name: "Nickname", type: "text", alias: "nickname", deprecated: true, dataset: false },
    { id: 1358, name: "Preferred Name", type: "text", alias: "preferredName" },
    { id: 636, name: "Employee #", type: "employee_number", alias: "employeeNumber" },
    { id: 15, name: "Work Email", type: "email", alias: "workEmail", dataset: "email" },
    createJobField(17, "Job Title", "jobTitle"),
    createJobField(4, "Department", "department"),
    createJobField(1355, "Division", "division"),
    createJobField(18, "Location", "location"),
    createJobField(91, "Reporting to", "reportsTo", "employee"),
    { id: 387, name: "Status", type: "status", alias: "status" },
    {
      id: 16,
      name: "Employment Status",
      type: "list",
      alias: "employmentHistoryStatus",
      dataset: "employmentStatus",
      table: ["employmentStatus", "employmentStatus"],
    },
    { id: 3, name: "Hire Date", type: "date", alias: "hireDate" },
    { id: -38, name: "Termination Date", type: "date", alias: "terminationDate" },
    {
      id: 19,
      name: "Pay rate",
      type: "currency",
      alias: "payRate",
      dataset: "compensationPayRate",
      table: ["compensation", "rate"],
    },
    { id: "19.1", name: "Pay rate - Currency code", type: "text", alias: "payRate", dataset: false },
    {
      id: 4017,
      name: "Compensation Change Reason",
      type: "list",
      alias: "payChangeReason",
      dataset: "compensationChangeReason",
      table: ["compensation", "reason"],
    },
    { id: 6, name: "Birth Date", type: "date", alias: "dateOfBirth" },
    { id: 5, name: "Gender", type: "gender", alias: "gender" },
    { id: 7, name: "SSN", type: "ssn", alias: "ssn" },
    { id: 13, name: "Mobile Phone", type: "phone", alias: "mobilePhone" },
    { id: 1357, name: "Home Email", type: "email", alias: "homeEmail" },
    { id: 11, name: "State", type: "state", alias: "state" },
    { id: -1, name: "Age", type: "int", alias: "age", unlisted: true },
    { id: -2, name: "Last changed", type: "timestamp", alias: "lastChanged", unlisted: true },
  ];
}
