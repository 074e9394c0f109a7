import type { ComponentProps, ReactNode } from "react";
import { SelectField } from "#components/ui/form-field.tsx";
import { getTimeZoneName } from "#components/ui/format.ts";

type Props = Omit<ComponentProps<typeof SelectField>, "label">;

export function TimeZoneSelect(props: Props): ReactNode {
  const zones = new Set([
    "UTC",
    `${props.value ?? props.defaultValue}`,
    ...Intl.supportedValuesOf("timeZone"),
  ]);
  const getSortKey = (zone: string): string => (zone === "UTC" ? "" : getTimeZoneName(zone));
  return (
    <SelectField label="Time zone" name="timeZone" {...props}>
      {[...zones]
        .sort((a, b) => getSortKey(a).localeCompare(getSortKey(b), "en"))
        .map((zone) => (
          <option key={zone} value={zone}>
            {getTimeZoneName(zone)}
          </option>
        ))}
    </SelectField>
  );
}
