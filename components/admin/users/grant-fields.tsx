"use client";

import { type ReactNode, useState } from "react";
import { CheckField, SelectField } from "#components/ui/form-field.tsx";
import {
  buildRestrictedGrant,
  type Grants,
  listCategories,
  RESTRICTED_CATEGORIES,
  type RestrictedCategory,
} from "#lib/auth/grants.ts";
import type { ScopeInput } from "#lib/auth/scopes.ts";
import { readScopes, type ScopeChoices, ScopeFields } from "./scope-fields.tsx";

export function readGrants(data: FormData): Grants & { scopes?: ScopeInput[] } {
  const role = data.get("role") === "admin" ? "admin" : "analyst";
  const sources = role === "admin" || data.has("all") ? "all" : data.getAll("source").map(String);
  return {
    role,
    sources,
    restricted: buildRestrictedGrant((category) => data.getAll("restricted").includes(category)),
    scopes: readScopes(data),
  };
}

const CATEGORY_LABELS: Record<RestrictedCategory, string> = {
  pay: "Pay",
  demographics: "Demographics, such as gender and birth date",
  contact: "Personal contact details",
  other: "Other restricted fields, including health data and fields pending review",
};

export interface GrantChoices {
  sources: readonly string[];
  scopeChoices: ScopeChoices;
}

export function GrantFields({
  grants,
  scopes,
  sources,
  scopeChoices,
}: GrantChoices & { grants: Grants; scopes: readonly ScopeInput[] }): ReactNode {
  const [role, setRole] = useState<string>(grants.role);
  const [hasAllSources, setHasAllSources] = useState(grants.sources === "all");
  return (
    <>
      <SelectField
        label="Role"
        name="role"
        value={role}
        onChange={(event) => setRole(event.currentTarget.value)}
        hint={
          role === "admin"
            ? "Sees every source and field, and can sync, import, erase and manage users."
            : "Browses and exports the sources chosen below."
        }
      >
        <option value="analyst">Analyst</option>
        <option value="admin">Admin</option>
      </SelectField>
      {role === "analyst" && (
        <>
          <fieldset className="min-w-0">
            <legend className="mb-1 font-medium">Sources</legend>
            <CheckField
              label="All sources, including any added later"
              name="all"
              checked={hasAllSources}
              onChange={(event) => setHasAllSources(event.currentTarget.checked)}
            />
            {!hasAllSources &&
              sources.map((source) => (
                <CheckField
                  key={source}
                  label={source}
                  name="source"
                  value={source}
                  defaultChecked={grants.sources !== "all" && grants.sources.includes(source)}
                />
              ))}
          </fieldset>
          <fieldset>
            <legend className="mb-1 font-medium">Restricted fields</legend>
            {RESTRICTED_CATEGORIES.map((category) => (
              <CheckField
                key={category}
                label={CATEGORY_LABELS[category]}
                name="restricted"
                value={category}
                defaultChecked={listCategories(grants.restricted).includes(category)}
              />
            ))}
          </fieldset>
          <ScopeFields initial={scopes} choices={scopeChoices} />
        </>
      )}
    </>
  );
}
