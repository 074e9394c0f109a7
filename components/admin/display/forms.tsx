import type { ReactNode } from "react";
import {
  saveFields,
  saveNoun,
  saveStatuses,
  saveTimeZone,
} from "#app/(app)/admin/c/[name]/display/actions.ts";
import { Badge } from "#components/ui/badge.tsx";
import { listFieldChoices } from "#components/ui/field-choices.ts";
import { CheckField, TextField } from "#components/ui/form-field.tsx";
import { formatCount } from "#components/ui/format.ts";
import { truncateText, Value } from "#components/ui/value.tsx";
import { type Field, getFieldLabel } from "#lib/catalog/catalog.ts";
import { classifyStatus, isEmployedStatus } from "#lib/catalog/employment-status.ts";
import {
  resolveRoleIds,
  SINGLE_ROLES,
  type SingleRole,
  STAFF_ROLES,
  selectFieldRoles,
} from "#lib/catalog/field-roles.ts";
import { countStatuses } from "#lib/queries/entities/count-entities-by-value.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import { TimeZoneSelect } from "../time-zone-select.tsx";
import { FieldSelect } from "./field-select.tsx";
import { SettingsForm } from "./settings-form.tsx";

const NAME_PARTS = ["Name", "Second part of the name", "Third part of the name"];
const ROLE_LABELS: Record<SingleRole, [label: string, hint: string]> = {
  title: ["Title", "Shown beside the name in search."],
  department: ["Department", "A change is a transfer."],
  location: ["Location", "Changes can be filtered by it."],
  manager: ["Manager", "Holds an id, number, email or name."],
  status: ["Status", "Determines who counts as employed."],
  hireDate: ["Hire date", "Dates a hire between two snapshots."],
  terminationDate: ["Termination date", "Dates a termination between two snapshots."],
  terminationReason: ["Termination reason", "Tells voluntary from involuntary attrition."],
  fte: ["FTE", "As 0.8, 80 or 80%."],
  level: ["Level", "A higher number is a promotion."],
  pay: ["Pay", "An increase is a raise."],
  secondPay: ["Second pay", "Such as an hourly rate, where pay is empty or 0."],
  currency: ["Currency", "If amounts do not include it."],
  payPeriod: ["Pay period", "Such as Year or Hour."],
};

export function NounForm({ context }: { context: QueryContext }): ReactNode {
  const { noun, isStaff } = context.collection;
  return (
    <SettingsForm context={context} action={saveNoun} submitLabel="Save wording">
      <div className="grid items-start gap-4 sm:grid-cols-3">
        <TextField
          required
          label="Singular"
          hint="Such as employee or company."
          name="one"
          defaultValue={noun.one}
        />
        <TextField
          required
          label="Plural"
          hint="Such as employees or companies."
          name="many"
          defaultValue={noun.many}
        />
      </div>
      <CheckField
        name="staff"
        defaultChecked={isStaff}
        label="They are staff, with a headcount of those employed"
      />
    </SettingsForm>
  );
}

export function TimeZoneForm({ context }: { context: QueryContext }): ReactNode {
  const { display: { timeZone = "UTC" } = {} } = context.collection;
  return (
    <SettingsForm context={context} action={saveTimeZone} submitLabel="Save time zone">
      <div className="grid sm:grid-cols-3">
        <TimeZoneSelect key={timeZone} defaultValue={timeZone} />
      </div>
    </SettingsForm>
  );
}

export function FieldsForm({ context }: { context: QueryContext }): ReactNode {
  const { display: choice = {} } = context.collection;
  const defaultRoles = selectFieldRoles(
    resolveRoleIds(context.fields, { ...context.collection, display: {} }),
    context.fields,
  );
  const formatAutomaticLabel = (...fields: (Field | undefined)[]): string =>
    truncateText(
      `Automatic: ${fields.flatMap((field) => (field ? getFieldLabel(field) : [])).join(" + ") || "none"}`,
      80,
    );
  const choices = listFieldChoices(context).map(({ key, label }) => ({
    key,
    label: truncateText(label, 80),
  }));
  return (
    <SettingsForm context={context} action={saveFields} submitLabel="Save roles">
      <div className="grid items-start gap-4 sm:grid-cols-3">
        {NAME_PARTS.map((label, i) => (
          <FieldSelect
            choices={choices}
            key={label}
            label={label}
            name={`name${i}`}
            defaultValue={choice.name?.[i] ?? ""}
          >
            <option value="">{i === 0 ? formatAutomaticLabel(...defaultRoles.name) : "Nothing"}</option>
          </FieldSelect>
        ))}
        {SINGLE_ROLES.filter((role) => context.collection.isStaff || !STAFF_ROLES.includes(role)).map(
          (role) => (
            <FieldSelect
              choices={choices}
              key={role}
              label={ROLE_LABELS[role][0]}
              hint={ROLE_LABELS[role][1]}
              name={role}
              defaultValue={choice[role] ?? ""}
            >
              <option value="">
                {formatAutomaticLabel((choice[role] === undefined ? context.roles : defaultRoles)[role])}
              </option>
              <option value="0">None</option>
            </FieldSelect>
          ),
        )}
      </div>
    </SettingsForm>
  );
}

export async function StatusForm({
  context,
  status,
}: {
  context: QueryContext;
  status: Field;
}): Promise<ReactNode> {
  return (
    <SettingsForm context={context} action={saveStatuses} submitLabel="Save statuses">
      <div className="grid gap-x-4 gap-y-1 sm:grid-cols-3">
        {(await countStatuses(context)).map(({ value, count }) => {
          const label = (
            <>
              <Value line value={value} field={status} />{" "}
              <span className="text-muted tabular-nums">{formatCount(count)}</span>
              {classifyStatus(context.roles, value) === "unknown" && !context.roles.active && (
                <Badge tone="warn">Not understood</Badge>
              )}
            </>
          );
          return (
            <div key={value} className="min-w-0">
              <input type="hidden" name="offered" value={value} />
              <CheckField
                name="employed"
                value={value}
                defaultChecked={isEmployedStatus(context.roles, value)}
                label={label}
              />
            </div>
          );
        })}
      </div>
    </SettingsForm>
  );
}
