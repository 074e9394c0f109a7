"use client";

import { Plus, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "#components/ui/button.tsx";
import { inputClass } from "#components/ui/form-field.tsx";
import type { ScopeInput } from "#lib/auth/scopes.ts";
import { ScopeValueField } from "./scope-value-field.tsx";

/** Each collection's fields, by collection name. */
export type ScopeChoices = Record<
  string,
  readonly { id: number; name: string; label: string; isManager: boolean }[]
>;

/** Returns undefined if the scopes were not edited, so that saving does not revert another admin's change. */
export function readScopes(data: FormData): ScopeInput[] | undefined {
  return data.has("scopes") ? JSON.parse(String(data.get("scopes"))) : undefined;
}

export function ScopeFields({
  initial,
  choices,
}: {
  initial: readonly ScopeInput[];
  choices: ScopeChoices;
}): ReactNode {
  const [scopes, setScopes] = useState(initial);
  const collections = Object.keys(choices);
  const updateScope = (index: number, change: Partial<ScopeInput>): void =>
    setScopes(scopes.map((scope, other) => (other === index ? { ...scope, ...change } : scope)));
  const hasManager = (collection: string): boolean =>
    choices[collection]?.some(({ isManager }) => isManager) ?? false;
  const createScope = (collection = collections[0] ?? ""): ScopeInput => ({
    collection,
    field: hasManager(collection) ? undefined : choices[collection]?.[0]?.name,
    value: "",
  });
  const addScope = (): void => setScopes([...scopes, { ...(scopes.at(-1) ?? createScope()), value: "" }]);
  const findField = (collection: string, name: string): ScopeChoices[string][number] | undefined =>
    choices[collection]?.find((field) => field.name === name);
  return (
    <fieldset className="grid min-w-0 gap-2">
      <legend className="mb-1 font-medium">People</legend>
      <p className="text-muted text-xs">
        {scopes.length === 0
          ? "Everyone in those sources."
          : "Only people who match now, or did when they left. Values of one field are alternatives; different fields must all match. With “All sources”, they read only the sources named here. Any other source that you select shows everyone."}
      </p>
      {scopes !== initial && <input type="hidden" name="scopes" value={JSON.stringify(scopes)} />}
      {scopes.map(({ collection, field, value }, index) => (
        <div
          // biome-ignore lint/suspicious/noArrayIndexKey: the inputs are controlled, and rows have no other identity
          key={index}
          className="grid grid-cols-[repeat(2,minmax(0,1fr))_auto] gap-1.5 max-sm:mb-2 sm:grid-cols-[repeat(3,minmax(0,1fr))_auto]"
        >
          <select
            aria-label="Collection"
            className={inputClass}
            value={collection}
            onChange={({ currentTarget }) => updateScope(index, createScope(currentTarget.value))}
          >
            {[...new Set([...collections, collection])].map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
          <select
            aria-label="Condition"
            className={`${inputClass} max-sm:col-span-2`}
            value={field ?? ""}
            onChange={({ currentTarget }) =>
              updateScope(index, { field: currentTarget.value || undefined, value: "" })
            }
          >
            {(!field || hasManager(collection)) && <option value="">Reporting line of</option>}
            {choices[collection]?.map(({ name, label }) => (
              <option key={name} value={name}>
                {label} is
              </option>
            ))}
            {field && !findField(collection, field) && <option value={field}>{field} is</option>}
          </select>
          <ScopeValueField
            key={`${collection} ${field}`}
            collection={collection}
            fieldId={field ? (findField(collection, field)?.id ?? 0) : undefined}
            value={value}
            onChange={(entered) => updateScope(index, { value: entered })}
          />
          <Button
            tone="ghost"
            aria-label="Remove this limit"
            onClick={() => setScopes(scopes.toSpliced(index, 1))}
          >
            <X />
          </Button>
        </div>
      ))}
      {collections.length > 0 && (
        <Button className="justify-self-start" onClick={addScope}>
          <Plus /> Add a limit
        </Button>
      )}
    </fieldset>
  );
}
