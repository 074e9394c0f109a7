/** The names of BambooHR's standard fields in each API. Fieldtrail uses the report's aliases. */

export const MANAGER_KEY = "reportsTo";

/** Dataset names that differ from the report's alias. */
export const ALIAS_BY_DATASET_NAME: ReadonlyMap<string, string> = new Map(
  Object.entries({
    jobInformationDepartment: "department",
    jobInformationDivision: "division",
    jobInformationLocation: "location",
    jobInformationJobTitle: "jobTitle",
    jobInformationReportsTo: MANAGER_KEY,
    supervisorName: MANAGER_KEY,
    supervisorEid: "supervisorEId",
    employmentStatus: "employmentHistoryStatus",
    email: "workEmail",
    compensationPayRate: "payRate",
    compensationPayType: "payType",
    compensationPaidPer: "payPer",
    compensationPaySchedule: "paySchedule",
    compensationChangeReason: "payChangeReason",
    compensationOvertimeStatus: "exempt",
  }),
);

/** Aliases by standard field id, for accounts that list a standard field without its alias. */
export const ALIAS_BY_ID: ReadonlyMap<string, string> = new Map(
  Object.entries({
    1: "firstName",
    2: "lastName",
    3: "hireDate",
    4: "department",
    6: "dateOfBirth",
    7: "ssn",
    15: "workEmail",
    16: "employmentHistoryStatus",
    17: "jobTitle",
    18: "location",
    19: "payRate",
    91: MANAGER_KEY,
    387: "status",
    636: "employeeNumber",
    1355: "division",
  }),
);

/** Fields that a report accepts although no metadata endpoint lists them. */
export const UNLISTED_LABELS: ReadonlyMap<string, string> = new Map([
  [MANAGER_KEY, "Reporting to"],
  ["supervisorEId", "Manager's ID"],
]);

/** The dataset entities with one row per employee. Requesting any other entity would multiply rows. */
export const ONE_ROW_ENTITIES =
  /^(personal|job|jobInformation|employmentStatus|compensation|defaultStatus|calculated|custom|)$/;

/** The alias of the table behind each dataset entity. Its fields are named like `employmentStatusComment`. */
export const TABLE_BY_ENTITY: ReadonlyMap<string, string> = new Map([
  ["jobInformation", "jobInfo"],
  ["employmentStatus", "employmentStatus"],
  ["compensation", "compensation"],
]);

interface DatedTable {
  /** The column that holds a row's effective date. */
  date: string;
  /**
   * Rows are returned with all columns, so the table is requested only if this sensitive field is enabled.
   */
  requiredField?: string;
  /** Field keys by standard column name. */
  columns: Readonly<Record<string, string>>;
}

export const DATED_TABLES: ReadonlyMap<string, DatedTable> = new Map(
  Object.entries<DatedTable>({
    jobInfo: {
      date: "date",
      columns: {
        location: "location",
        department: "department",
        division: "division",
        jobTitle: "jobTitle",
        reportsTo: MANAGER_KEY,
      },
    },
    employmentStatus: { date: "date", columns: { employmentStatus: "employmentHistoryStatus" } },
    compensation: {
      date: "startDate",
      requiredField: "payRate",
      columns: {
        rate: "payRate",
        type: "payType",
        exempt: "exempt",
        reason: "payChangeReason",
        paidPer: "payPer",
        paySchedule: "paySchedule",
      },
    },
  }),
);
