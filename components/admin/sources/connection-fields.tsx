import type { ReactNode } from "react";
import { CheckField, FormField, inputClass, TextField } from "#components/ui/form-field.tsx";
import { capitalize } from "#components/ui/format.ts";
import type { AuthenticationMethod, CredentialSpec, SettingDetails } from "#lib/connectors/manifest.ts";
import { getCheckboxName } from "./form-settings.ts";

const VERBATIM_INPUT = { autoComplete: "off", autoCapitalize: "none", spellCheck: false } as const;

/** The input of one setting, or nothing if only the operator may set it. */
export function SettingField({ setting, value }: { setting: SettingDetails; value?: unknown }): ReactNode {
  const { name, input, isRequired, defaultValue } = setting;
  if (!input) return null;
  const { label, hint, checkboxes } = input;
  const values = [value ?? defaultValue ?? checkboxes?.checked ?? []].flat().map(String);
  return (
    <>
      {checkboxes && (
        <fieldset>
          <legend className="mb-1 font-medium">{checkboxes.legend}</legend>
          <div className="grid grid-cols-2 gap-x-3">
            {Object.entries(checkboxes.labels).map(([option, optionLabel]) => (
              <CheckField
                key={option}
                name={getCheckboxName(name, option)}
                label={capitalize(optionLabel)}
                defaultChecked={values.includes(option)}
              />
            ))}
          </div>
        </fieldset>
      )}
      <TextField
        {...VERBATIM_INPUT}
        name={name}
        label={label}
        hint={hint}
        defaultValue={values.filter((option) => !Object.hasOwn(checkboxes?.labels ?? {}, option)).join(", ")}
        required={isRequired && !checkboxes}
      />
    </>
  );
}

/** The inputs of the first authentication method, followed by each alternative in a disclosure. */
export function CredentialFields({ methods }: { methods: readonly AuthenticationMethod[] }): ReactNode {
  return methods.map(({ title, credentials }, index) => {
    const fields = credentials.map((spec) => (
      <CredentialField key={spec.name} spec={spec} isRequired={methods.length === 1 && !spec.isOptional} />
    ));
    if (index === 0) return fields;
    return (
      <details key={title}>
        <summary className="w-fit cursor-pointer text-muted hover:text-ink">Use {title} instead</summary>
        <div className="mt-2 grid gap-3 border-l pl-3">{fields}</div>
      </details>
    );
  });
}

function CredentialField({ spec, isRequired }: { spec: CredentialSpec; isRequired: boolean }): ReactNode {
  const { name, label, hint, inputType = "password" } = spec;
  const props = { ...VERBATIM_INPUT, name, label, required: isRequired };
  if (inputType !== "multiline") return <TextField {...props} type={inputType} hint={hint} />;
  const className = `${inputClass} min-h-24 py-1.5 font-mono text-xs`;
  return <FormField tag="textarea" {...props} placeholder={hint} className={className} />;
}
