import { type ReactNode, useState } from "react";
import { saveField } from "#app/(app)/admin/c/[name]/fields/actions.ts";
import type { ActionResult } from "#components/ui/action-result.ts";
import { FormDialog } from "#components/ui/form-dialog.tsx";
import { CheckField, SelectField, TextField } from "#components/ui/form-field.tsx";
import { capitalize } from "#components/ui/format.ts";
import { type FieldType, isStored, type Policy } from "#lib/catalog/catalog.ts";
import type { FieldSummary } from "#lib/sources/fields.ts";
import { POLICIES, TYPE_LABELS } from "./policies.ts";

interface Props {
  collection: string;
  field: FieldSummary;
  mergeTargets: readonly string[];
  onClose(): void;
}

export function FieldDialog({ collection, field, mergeTargets, onClose }: Props): ReactNode {
  const [policy, setPolicy] = useState<Policy | undefined>(field.isPending ? undefined : field.policy);
  const initialType = field.hasAdminType ? field.type : "auto";
  const [type, setType] = useState<FieldType | "auto">(initialType);
  const label = field.label === field.name ? "" : field.label;
  const targets = mergeTargets.filter((name) => name !== field.name);
  const submitForm = (data: FormData): Promise<ActionResult> => {
    const enteredLabel = String(data.get("label")).trim();
    return saveField({
      collection,
      field: field.name,
      policy: policy === field.policy && !field.isPending ? undefined : policy,
      type: type === initialType ? undefined : type,
      label: enteredLabel === label ? undefined : enteredLabel,
      into: data.get("into")?.toString(),
      purge: data.has("purge"),
    });
  };
  return (
    <FormDialog title={`Edit ${field.name}`} submitLabel="Save" action={submitForm} onClose={onClose}>
      <TextField
        label="Label"
        name="label"
        hint="What pages call it."
        placeholder={field.name}
        defaultValue={label}
        maxLength={200}
      />
      <SelectField
        label="Type"
        hint="Values that differ only in formatting, such as 12.50 and 12.5, are not a change. Text and codes compare exactly."
        value={type}
        onChange={(event) => setType(event.target.value as FieldType | "auto")}
      >
        <option value="auto">Automatic{field.hasAdminType ? "" : `: ${TYPE_LABELS[field.type]}`}</option>
        {Object.entries(TYPE_LABELS).map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </SelectField>
      <fieldset className="grid gap-1.5">
        <legend className="mb-1 font-medium">Policy</legend>
        {Object.entries(POLICIES).map(([policyName, { description }]) => (
          <label key={policyName} className="grid min-h-6 grid-cols-[auto_5rem_1fr] items-center gap-2">
            <input
              type="radio"
              name="policy"
              className="size-4 accent-accent"
              checked={policy === policyName}
              onChange={() => setPolicy(policyName as Policy)}
            />
            {capitalize(policyName)}
            <span className="text-muted">{description}</span>
          </label>
        ))}
      </fieldset>
      {policy && !isStored({ policy }) && field.everStored && (
        <div className="rounded-md bg-raised px-3 py-2">
          <CheckField name="purge" label="Also purge the values that are already stored" />
          <p className="text-muted text-xs">
            Purged values are deleted from the disk permanently. Otherwise they are only hidden.
          </p>
        </div>
      )}
      {isStored({ policy: policy ?? field.policy }) && !field.mergedInto && targets.length > 0 && (
        <SelectField
          label="Merge into"
          name="into"
          hint="If this column was renamed, choose its new name. No file may have both."
        >
          <option value="">Keep its own timeline</option>
          {targets.map((name) => (
            <option key={name} value={name}>
              {name}
            </option>
          ))}
        </SelectField>
      )}
    </FormDialog>
  );
}
