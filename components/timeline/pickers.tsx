"use client";

import { CalendarRange, ListFilter, Shapes } from "lucide-react";
import type { ReactNode } from "react";
import { DateControl } from "#components/ui/date-control.tsx";
import { CheckField } from "#components/ui/form-field.tsx";
import { type Choice, PickList, toggleItem } from "#components/ui/pick-list.tsx";
import { Popover } from "#components/ui/popover.tsx";
import { useUrlState } from "#components/ui/url-state.tsx";
import { entityParams, KIND_FILTERS, type KindFilter } from "./params.ts";

export function FieldPicker({ fields }: { fields: Choice[] }): ReactNode {
  const [{ field }, setUrl] = useUrlState(entityParams);
  return (
    <Popover label="Field" icon={ListFilter}>
      <PickList
        label="Find a field"
        choices={fields.map((choice) => ({ ...choice, checked: field.includes(Number(choice.key)) }))}
        onPick={(key) => setUrl({ field: toggleItem(field, Number(key)) })}
      />
    </Popover>
  );
}

export function KindPicker(): ReactNode {
  const [{ kind }, setUrl] = useUrlState(entityParams);
  return (
    <Popover label="Kind" icon={Shapes}>
      <div className="grid gap-1 px-3 py-2">
        {(Object.entries(KIND_FILTERS) as [KindFilter, string][]).map(([key, label]) => (
          <CheckField
            key={key}
            label={label}
            checked={kind.includes(key)}
            onChange={() => setUrl({ kind: toggleItem(kind, key) })}
          />
        ))}
      </div>
    </Popover>
  );
}

export function DatesPicker(): ReactNode {
  return (
    <Popover label="Dates" icon={CalendarRange}>
      <div className="grid justify-items-start gap-2 p-3">
        <DateControl label="Since" param="since" />
        <DateControl label="Until" param="until" />
      </div>
    </Popover>
  );
}

export function DifferencesOnly(): ReactNode {
  const [{ only }, setUrl] = useUrlState(entityParams);
  return (
    <CheckField
      label="Differences only"
      checked={only !== null}
      onChange={() => setUrl({ only: only ? null : "differences" })}
    />
  );
}
