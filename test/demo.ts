import { getCurrentValue, getFieldKey } from "#lib/connectors/bamboohr/simulator/account.ts";
import { generateCompany } from "#lib/connectors/demo/company.ts";
import { buildAccountAt } from "#lib/connectors/demo/records.ts";

/**
 * Lists the generated employees of a demo loaded at `loadedAt` and not synced since. Each has `rows` (dated
 * rows by table, including future ones) and `fields` (non-empty values by field name). `day` selects the
 * effective date of dated fields; `knownAt` excludes later entries.
 */
export function listDemoEmployees({ loadedAt = Date.now(), day = undefined, knownAt = loadedAt } = {}) {
  const account = buildAccountAt(generateCompany({ loadedAt }), knownAt);
  const asOf = { ...account, today: day ?? account.today };
  return account.employees.map((employee) => {
    const values = account.fields.map((field) => [
      getFieldKey(field),
      getCurrentValue(asOf, employee, field),
    ]);
    const fields = values
      .filter(([, value]) => value)
      .map(([name, value]) => [name, value.currency ? `${value.value} ${value.currency}` : value]);
    const { firstName, lastName } = employee.values;
    return {
      id: employee.id,
      name: `${firstName} ${lastName}`,
      fields: Object.fromEntries(fields),
      rows: employee.tables,
    };
  });
}
