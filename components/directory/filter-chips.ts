import type { Chip } from "#components/ui/chips.tsx";
import { formatFieldLabel } from "#components/ui/field-label.ts";
import { formatDisplayValue } from "#components/ui/value.tsx";
import type { Field } from "#lib/catalog/catalog.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import { addManagerFilterLabels } from "#lib/queries/search/label-managers.ts";
import { parseConditions } from "./conditions.ts";
import { buildDirectoryPath, type DirectoryParams, OPERATOR_LABELS, toFilterKey } from "./params.ts";
import { listValueFilters } from "./query.ts";

/** Returns one chip per element of `is` and `where`. Its link removes that element. */
export async function listFilterChips(
  context: QueryContext,
  params: DirectoryParams,
  unknownFields: ReadonlyMap<Field, number>,
): Promise<Chip[]> {
  const filters = listValueFilters(context, params);
  const conditions = parseConditions(context, params.where);
  const { manager } = context.roles;
  const managerValues = [...filters, ...conditions].flatMap(({ field, value }) =>
    field === manager && value ? value : [],
  );
  const labelledManager = manager && (await addManagerFilterLabels(context, manager, managerValues));
  const formatValue = (field: Field, value = ""): string =>
    formatDisplayValue(value, field === manager ? labelledManager : field);
  const buildPathWithout = (param: "is" | "where", key: string): string =>
    buildDirectoryPath(context.collection.name, {
      ...params,
      page: 1,
      [param]: params[param].filter((other) => other !== key),
    });
  return [
    ...filters.map(({ field, value }) => ({
      label: formatFieldLabel(field),
      value: formatValue(field, value) || (unknownFields.has(field) ? "not known" : "empty"),
      href: buildPathWithout("is", toFilterKey(field.id, value)),
    })),
    ...conditions.map(({ key, field, operator, value, text }) => ({
      label: `${formatFieldLabel(field)} ${operator === "range" ? "is" : OPERATOR_LABELS[operator]}`,
      value: text ?? (formatValue(field, value) || "empty"),
      href: buildPathWithout("where", key),
    })),
  ];
}
