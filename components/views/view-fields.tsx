import type { ReactNode } from "react";
import { SelectField, TextField } from "#components/ui/form-field.tsx";

interface ViewSettings {
  name: string;
  isShared: boolean;
}

export function ViewFields({ name, isShared }: Partial<ViewSettings>): ReactNode {
  return (
    <>
      <TextField label="Name" name="name" defaultValue={name} maxLength={100} autoComplete="off" required />
      <SelectField
        label="Who sees it"
        name="audience"
        defaultValue={isShared ? "team" : "private"}
        hint="Sharing a view gives nobody more access. Colleagues who are limited to some people see it under a generic name, or not at all if it filters on a value."
      >
        <option value="private">Only me</option>
        <option value="team">The team</option>
      </SelectField>
    </>
  );
}

export function readViewSettings(data: FormData): ViewSettings {
  return { name: String(data.get("name")), isShared: data.get("audience") === "team" };
}
