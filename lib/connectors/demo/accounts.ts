/** The demo company's directory of user accounts, which is reconciled with its employees. */
import { getCurrentValue, type SimulatedAccount } from "#lib/connectors/bamboohr/simulator/account.ts";
import { USER_COLUMNS } from "#lib/connectors/entra/columns.ts";
import type { SnapshotBatch } from "#lib/ingest/batch.ts";
import { DAY_MS } from "#lib/time.ts";
import { buildAccountAt, type Records } from "./records.ts";

/** One account in this many is not updated after `STALE_DAY`, which causes the discrepancies. */
const STALE_INTERVAL = 30;
const STALE_DAY = -150;
const PROPERTIES = ["displayName", "mail", "jobTitle", "department", "accountEnabled"];
const columns = USER_COLUMNS.filter(({ key }) => PROPERTIES.includes(key));

function listUsers(account: SimulatedAccount, isStale: boolean): { id: string; values: string[] }[] {
  const fields = ["jobTitle", "department", "employmentHistoryStatus"].flatMap((name) =>
    account.fields.filter(({ alias }) => alias === name),
  );
  return account.employees.flatMap((employee) => {
    const [title, department, status] = fields.map((field) => getCurrentValue(account, employee, field));
    if (!status || (Number(employee.id) % STALE_INTERVAL === 0) !== isStale) return [];
    const { firstName, lastName, workEmail } = employee.values;
    const values = [`${firstName} ${lastName}`, workEmail, title, department, status !== "Terminated"];
    return { id: `u${employee.id}`, values: values.map(String) };
  });
}

export function buildAccountsBatch(records: Records, at: number): SnapshotBatch {
  const users = [
    ...listUsers(buildAccountAt(records, at), false),
    ...listUsers(buildAccountAt(records, records.today + STALE_DAY * DAY_MS), true),
    { id: "u1", values: ["Reception Printer", "printer@larkspur.example", "", "", "true"] },
  ];
  const rows = [users.map((user) => ({ ...user, columns }))];
  return { type: "snapshot", at: "now", label: "Accounts", columns, rows };
}
