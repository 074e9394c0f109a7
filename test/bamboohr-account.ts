import { createStandardFields } from "#lib/connectors/bamboohr/simulator/account.ts";

let rowId = 900;

export const createJobRow = (date, cells = {}) => ({
  id: String(++rowId),
  date,
  location: "Oslo",
  department: "Sales",
  division: "",
  jobTitle: "Analyst",
  reportsTo: "Ada Okafor",
  ...cells,
});

export const createPayRow = (startDate, value) => ({
  id: String(++rowId),
  startDate,
  rate: { currency: "USD", value },
});

/** Creates an employee with one job since 2020. */
export function createEmployee(id, values = {}, tables = {}) {
  return {
    id: String(id),
    values: {
      firstName: `First${id}`,
      lastName: `Last${id}`,
      status: "Active",
      hireDate: "2020-02-03",
      ...values,
    },
    tables: {
      jobInfo: [createJobRow("2020-02-03")],
      employmentStatus: [{ id: String(++rowId), date: "2020-02-03", employmentStatus: "Full-Time" }],
      ...tables,
    },
  };
}

export const createEmployees = (count) => Array.from({ length: count }, (_, i) => createEmployee(i + 1));

/** Creates an account with the standard fields, a custom field "Desk", and `fields`. */
export function createAccount(employees, fields = []) {
  return {
    today: new Date().toISOString().slice(0, 10),
    fields: [...createStandardFields(), { id: 4711, name: "Desk", type: "list" }, ...fields],
    employees,
  };
}
