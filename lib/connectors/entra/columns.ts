import type { FieldType } from "#lib/catalog/catalog.ts";
import type { Column } from "#lib/ingest/batch.ts";

const PROPERTIES: readonly (readonly [name: string, label: string, type?: FieldType])[] = [
  ["displayName", "Display name"],
  ["userPrincipalName", "User principal name"],
  ["mail", "Email"],
  ["employeeId", "Employee ID", "code"],
  ["employeeType", "Employee type"],
  ["employeeHireDate", "Hire date", "datetime"],
  ["jobTitle", "Job title"],
  ["department", "Department"],
  ["companyName", "Company"],
  ["officeLocation", "Office location"],
  ["manager", "Manager", "code"],
  ["accountEnabled", "Account enabled", "boolean"],
  ["userType", "User type"],
];

/** Each key is a property of Graph's `user` resource. `manager` holds the manager's user id. */
export const USER_COLUMNS: readonly Column[] = PROPERTIES.map(([name, label, type = "text"]) => ({
  key: name,
  name,
  label,
  type,
}));
