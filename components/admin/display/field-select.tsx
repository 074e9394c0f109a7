"use client";

import { type ComponentProps, type ReactNode, useState } from "react";
import { SelectField } from "#components/ui/form-field.tsx";

/** The form has a select for every role, so longer lists are rendered only when one is about to be used. */
const MAX_EAGER_OPTION_COUNT = 300;

type Props = ComponentProps<typeof SelectField> & { choices: readonly { key: string; label: string }[] };

/** A select with an option for each field after `children`. */
export function FieldSelect({ choices, children, ...props }: Props): ReactNode {
  const [hasAllOptions, setHasAllOptions] = useState(choices.length <= MAX_EAGER_OPTION_COUNT);
  const renderAllOptions = (): void => setHasAllOptions(true);
  return (
    <SelectField {...props} onFocus={renderAllOptions} onPointerEnter={renderAllOptions}>
      {children}
      {choices
        .filter(({ key }) => hasAllOptions || key === String(props.defaultValue))
        .map(({ key, label }) => (
          <option key={key} value={key}>
            {label}
          </option>
        ))}
    </SelectField>
  );
}
