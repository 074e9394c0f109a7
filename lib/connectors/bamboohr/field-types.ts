import type { FieldType } from "#lib/catalog/catalog.ts";
import { type AccountField, isListField } from "./discover.ts";

/** By the type in `meta/fields`. BambooHR's `list` is a single choice; its `multilist` is several. */
const FIELD_TYPES: Readonly<Record<string, FieldType>> = {
  bool: "boolean",
  checkbox: "boolean",
  currency: "money",
  date: "date",
  decimal: "number",
  employee_number: "code",
  int: "number",
  integer: "number",
  multilist: "list",
  percentage: "percent",
  timestamp: "datetime",
};

export function getFieldType(field: AccountField): FieldType {
  if (isListField(field)) return "list";
  const [entry] = field.entries;
  if (entry) return FIELD_TYPES[entry.type] ?? "text";
  // The dataset's metadata has no types.
  return /Date$/.test(field.name) ? "date" : "text";
}
