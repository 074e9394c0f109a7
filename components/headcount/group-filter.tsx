/** The "Group by" filter that the bridge and the statistics of a numeric field share. */
import type { ReactNode } from "react";
import type { Chip } from "#components/ui/chips.tsx";
import { formatFieldLabel } from "#components/ui/field-label.ts";
import { SelectControl } from "#components/ui/select-control.tsx";
import { formatDisplayValue } from "#components/ui/value.tsx";
import type { Field } from "#lib/catalog/catalog.ts";
import { sortFieldsByRole } from "#lib/queries/field-order.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";

interface Props {
  context: QueryContext;
  groupField?: Field;
  /** The field that is measured, which is not offered. */
  excludedField?: Field;
  dependentParams: string[];
}

export function GroupSelect({ context, groupField, excludedField, dependentParams }: Props): ReactNode {
  const options = sortFieldsByRole(context)
    .filter((field) => field !== excludedField)
    .map((field) => [field.name, formatFieldLabel(field)] as const);
  return (
    <SelectControl
      label="Group by"
      param="by"
      shortcut="/"
      fallback={groupField?.name}
      dependentParams={dependentParams}
      options={context.roles.department ? options : [["", "None"], ...options]}
    />
  );
}

/** Returns the chip of the selected group, if there is one. `href` is the URL without it. */
export function buildGroupChips(
  { groupField, group }: { groupField?: Field; group?: string },
  href: string,
): Chip[] {
  if (!groupField || group === undefined) return [];
  return [
    { label: formatFieldLabel(groupField), value: formatDisplayValue(group, groupField) || "empty", href },
  ];
}
