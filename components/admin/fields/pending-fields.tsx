"use client";

import { type ReactNode, useState } from "react";
import { approveFields } from "#app/(app)/admin/c/[name]/fields/actions.ts";
import { ActionButton } from "#components/ui/action-button.tsx";
import { Button } from "#components/ui/button.tsx";
import { ConfirmButton } from "#components/ui/confirm-button.tsx";
import { CheckField } from "#components/ui/form-field.tsx";
import { formatCount, formatQuantity } from "#components/ui/format.ts";
import { Panel } from "#components/ui/panel.tsx";
import { truncateText } from "#components/ui/value.tsx";
import { MAX_LISTED_PENDING_FIELDS } from "./policies.ts";

export interface PendingField {
  name: string;
  examples: readonly string[];
}

interface ChecklistProps {
  /** The first `MAX_LISTED_PENDING_FIELDS` are listed. */
  fields: readonly PendingField[];
  selected: readonly string[];
  onSelect(names: string[]): void;
  /** Says what selecting a field does. */
  instruction: string;
  actions?: ReactNode;
}

/** The fields that await review, each with sample values. */
export function PendingChecklist({
  fields,
  selected,
  onSelect,
  instruction,
  actions,
}: ChecklistProps): ReactNode {
  const isAllSelected = fields.every(({ name }) => selected.includes(name));
  const toggleField = (name: string, isChecked: boolean): void =>
    onSelect(isChecked ? [...selected, name] : selected.filter((other) => other !== name));
  return (
    <Panel
      flush
      title={`${formatQuantity(fields.length, "field")} pending review`}
      description={`Unrecognized fields are stored, but hidden from analysts in case they are sensitive. ${instruction}`}
      actions={
        <>
          <Button onClick={() => onSelect(isAllSelected ? [] : fields.map(({ name }) => name))}>
            {isAllSelected ? "Select none" : "Select all"}
          </Button>
          {actions}
        </>
      }
    >
      <ul aria-label="Fields pending review" className="max-h-80 divide-y overflow-y-auto">
        {fields.slice(0, MAX_LISTED_PENDING_FIELDS).map(({ name, examples }) => (
          <li
            key={name}
            className="grid grid-cols-1 items-center gap-x-3 px-3 py-1 sm:grid-cols-[16rem_minmax(0,1fr)]"
          >
            <CheckField
              label={truncateText(name, 60)}
              checked={selected.includes(name)}
              onChange={(event) => toggleField(name, event.target.checked)}
            />
            <span className="truncate text-muted">
              {examples.map((value) => truncateText(value, 40)).join(" · ") || "No sample values"}
            </span>
          </li>
        ))}
        {fields.length > MAX_LISTED_PENDING_FIELDS && (
          <li className="px-3 py-2 text-muted">
            And {formatCount(fields.length - MAX_LISTED_PENDING_FIELDS)} more
          </li>
        )}
      </ul>
    </Panel>
  );
}

export function PendingFields({
  collection,
  names,
  examples,
}: {
  collection: string;
  names: readonly string[];
  /** By index in `names`, for the listed fields only. */
  examples: readonly (readonly string[])[];
}): ReactNode {
  const [selection, setSelection] = useState<string[]>([]);
  const fields = names.map((name, index) => ({ name, examples: examples[index] ?? [] }));
  const selected = [...new Set(selection).intersection(new Set(names))];
  if (fields.length === 0) return null;
  return (
    <PendingChecklist
      fields={fields}
      selected={selected}
      onSelect={setSelection}
      instruction="Approve those that every analyst may see."
      actions={
        selected.length > 0 ? (
          <ActionButton tone="primary" action={() => approveFields({ collection, fields: selected })}>
            Approve {formatQuantity(selected.length, "field")}
          </ActionButton>
        ) : (
          <ConfirmButton
            verb="Approve"
            object="all pending fields"
            label="Approve all"
            tone="primary"
            action={() => approveFields({ collection, fields: [...names] })}
          >
            Every analyst who may read {collection} will see their values and history. Check that none of them
            holds pay, health or other sensitive data.
          </ConfirmButton>
        )
      }
    />
  );
}
