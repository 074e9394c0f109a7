"use client";

import { type ReactNode, useState } from "react";
import { SelectField, TextField } from "#components/ui/form-field.tsx";

const PRESETS = new Map([
  ["0 6 * * *", "Every day at 06:00"],
  ["0 6 * * 1-5", "Weekdays at 06:00"],
  ["0 6 * * 1", "Mondays at 06:00"],
  ["0 * * * *", "Every hour"],
  ["", "No schedule"],
]);
const CUSTOM = "custom";

/** Selecting a preset sets the cron expression, which is also editable. */
export function ScheduleFields({ initialCron }: { initialCron: string }): ReactNode {
  const [cron, setCron] = useState(initialCron);
  return (
    <>
      <SelectField
        label="Repeat"
        value={PRESETS.has(cron) ? cron : CUSTOM}
        onChange={({ target }) => setCron(target.value)}
      >
        {[...PRESETS].map(([value, label]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
        <option value={CUSTOM} disabled>
          Custom
        </option>
      </SelectField>
      <TextField
        name="cron"
        label="Cron expression"
        hint="Minute, hour, day, month, weekday"
        autoComplete="off"
        spellCheck={false}
        value={cron}
        onChange={({ target }) => setCron(target.value)}
      />
    </>
  );
}
