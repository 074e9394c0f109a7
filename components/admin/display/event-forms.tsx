/** The display settings that affect events and the headcount bridge. */
import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";
import { saveDepartmentMappings, saveTerminationTypes } from "#app/(app)/admin/c/[name]/display/actions.ts";
import { inputClass, SelectField } from "#components/ui/form-field.tsx";
import { formatCount } from "#components/ui/format.ts";
import { truncateText } from "#components/ui/value.tsx";
import type { Field } from "#lib/catalog/catalog.ts";
import { countEntitiesByValue } from "#lib/queries/entities/count-entities-by-value.ts";
import { listDepartments } from "#lib/queries/events/list-departments.ts";
import { detectTerminationType } from "#lib/queries/events/termination-types.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import { SettingsForm } from "./settings-form.tsx";

interface Props {
  context: QueryContext;
  field: Field;
}

const MAX_SUGGESTIONS = 30;

/** Has a row for each mapping, each department that is now empty, and one more department. */
export async function DepartmentMappingForm({ context, field }: Props): Promise<ReactNode> {
  const departments = await listDepartments(context, field);
  const mappings = new Map(context.collection.display?.departmentMappings?.map(({ from, to }) => [from, to]));
  const emptyDepartments = departments.filter(
    ({ headcount, transferCount }) => headcount === 0 && transferCount > 0,
  );
  const names = new Set([
    ...mappings.keys(),
    ...emptyDepartments.slice(0, MAX_SUGGESTIONS).map(({ name }) => name),
    "",
  ]);
  const inputProps = { list: "department-names", autoComplete: "off", className: inputClass };
  return (
    <SettingsForm context={context} action={saveDepartmentMappings} submitLabel="Save mappings">
      <datalist id="department-names">
        {departments.map(({ name }) => (
          <option key={name} value={name} />
        ))}
      </datalist>
      {[...names].map((name) => {
        const department = emptyDepartments.find((other) => other.name === name);
        return (
          // The key of the blank row changes with the count, so that it is cleared after it was saved.
          <div
            key={name || names.size}
            className="grid grid-cols-[1fr_auto_1fr] items-center gap-x-2 gap-y-1 md:grid-cols-[14rem_auto_14rem_1fr]"
          >
            <input
              {...inputProps}
              name="from"
              aria-label="Old name"
              placeholder="Old name"
              defaultValue={name}
              readOnly={name !== ""}
            />
            <ArrowRight aria-hidden className="size-3.5 text-muted" />
            <input
              {...inputProps}
              name="to"
              aria-label={`${name || "It"} counts as`}
              placeholder="Not mapped"
              defaultValue={mappings.get(name)}
            />
            {department && (
              <p className="wrap-anywhere text-muted text-xs max-md:col-span-3">
                {formatCount(department.successorCount)} of {formatCount(department.transferCount)} transfers
                went to {truncateText(department.successor, 60)}
              </p>
            )}
          </div>
        );
      })}
    </SettingsForm>
  );
}

export async function TerminationTypeForm({ context, field }: Props): Promise<ReactNode> {
  const overrides = new Map(
    context.collection.display?.terminationTypes?.map(({ reason, type }) => [reason, type]),
  );
  const counts = await countEntitiesByValue(context, { population: "all" }, field);
  const reasons = [...new Set([...counts.map(({ value }) => value), ...overrides.keys()])].filter(Boolean);
  if (reasons.length === 0) return <p className="text-muted">Nobody has a termination reason yet.</p>;
  return (
    <SettingsForm context={context} action={saveTerminationTypes} submitLabel="Save termination types">
      <div className="grid items-end gap-4 sm:grid-cols-3">
        {reasons.map((reason) => (
          <div key={reason} className="wrap-anywhere">
            <input type="hidden" name="reason" value={reason} />
            <SelectField
              label={truncateText(reason, 80)}
              name="type"
              defaultValue={overrides.get(reason) ?? detectTerminationType(reason)}
            >
              <option value="voluntary">Voluntary</option>
              <option value="involuntary">Involuntary</option>
              <option value="unclassified">Neither</option>
            </SelectField>
          </div>
        ))}
      </div>
    </SettingsForm>
  );
}
