"use client";

import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { saveLink } from "#app/(app)/admin/c/[name]/links/actions.ts";
import { ActionForm } from "#components/ui/action-form.tsx";
import type { ActionResult } from "#components/ui/action-result.ts";
import { Button } from "#components/ui/button.tsx";
import { inputClass } from "#components/ui/form-field.tsx";
import type { Choice } from "#components/ui/pick-list.tsx";
import type { LinkInput } from "#lib/sources/manage-links.ts";

type SideName = keyof LinkInput;
export type FormSide = LinkInput["own"] & { fields: Choice[] };
type Props = Record<SideName, FormSide>;

const SIDE_NAMES = ["own", "other"] as const;

function readLink(sides: Props, data: FormData): LinkInput {
  const readIds = (side: SideName, name: string): number[] => data.getAll(`${side}.${name}`).map(Number);
  const readSide = (side: SideName): LinkInput["own"] => ({
    collection: sides[side].collection,
    keyField: Number(data.get(`${side}.key`)),
    enabledField: Number(data.get(`${side}.enabled`)),
    comparedFields: readIds(side, "compared").filter((_, index) =>
      SIDE_NAMES.some((name) => readIds(name, "compared")[index]),
    ),
  });
  return { own: readSide("own"), other: readSide("other") };
}

function Group({ legend, hint, children }: { legend: string; hint: string; children: ReactNode }): ReactNode {
  return (
    <fieldset className="grid min-w-0 grid-cols-2 gap-x-3 gap-y-1.5">
      <legend className="font-medium">{legend}</legend>
      <p className="col-span-2 text-muted text-xs">{hint}</p>
      {children}
    </fieldset>
  );
}

export function LinkForm(sides: Props): ReactNode {
  const [pairCount, setPairCount] = useState(Math.max(1, sides.own.comparedFields.length));
  const submitForm = (data: FormData): Promise<ActionResult> => saveLink(readLink(sides, data));
  const renderSelects = (
    name: string,
    label: string,
    noneLabel: string,
    getId: (side: FormSide) => number | undefined,
  ): ReactNode =>
    SIDE_NAMES.map((side) => (
      <select
        key={`${side} ${label}`}
        name={`${side}.${name}`}
        aria-label={`${label} in ${sides[side].collection}`}
        defaultValue={getId(sides[side])}
        className={inputClass}
      >
        <option value={0}>{noneLabel}</option>
        {sides[side].fields.map((field) => (
          <option key={field.key} value={field.key}>
            {field.label}
          </option>
        ))}
      </select>
    ));
  return (
    <ActionForm action={submitForm} className="grid gap-4" submitLabel="Save link" tone="primary">
      <div aria-hidden className="grid grid-cols-2 gap-3 border-b pb-2 font-semibold">
        {SIDE_NAMES.map((side) => (
          <span key={side} className="truncate">
            {sides[side].collection}
          </span>
        ))}
      </div>
      <Group
        legend="Key"
        hint="Records with the same value are one person, such as by work email or employee number."
      >
        {renderSelects("key", "Key", "The record's id", (side) => side.keyField)}
      </Group>
      <Group
        legend="Enabled"
        hint="For accounts, the field that says whether one is enabled. With none, employment decides."
      >
        {renderSelects("enabled", "Enabled field", "None", (side) => side.enabledField)}
      </Group>
      <Group legend="Compared fields" hint="The two fields of a row should have the same value.">
        {Array.from({ length: pairCount }, (_, index) =>
          renderSelects("compared", `Field ${index + 1}`, "None", (side) => side.comparedFields[index]),
        )}
        <Button tone="ghost" className="justify-self-start" onClick={() => setPairCount(pairCount + 1)}>
          <Plus /> Add a pair
        </Button>
      </Group>
    </ActionForm>
  );
}
