import type { Field } from "#lib/catalog/catalog.ts";
import { normalizeSearchText } from "#lib/search-text.ts";

export type LabelledField = Pick<Field, "valueLabels">;

/** Returns the source's label for `value`, or `value` itself. HubSpot joins multiple values with `;`. */
export function formatValueLabel(value: string, field?: LabelledField): string {
  const labels = field?.valueLabels;
  if (!labels) return value;
  const findLabel = (part: string): string | undefined =>
    Object.hasOwn(labels, part) ? labels[part] : undefined;
  if (!value.includes(";")) return findLabel(value) || value;
  const parts = value.split(";").map(findLabel);
  return findLabel(value) || (parts.every(Boolean) ? parts.join("; ") : value);
}

/**
 * Returns the stored values whose label contains `text`. Labels are not in the database, so searches pass
 * these values to SQL.
 */
export function findValuesByLabel({ valueLabels = {} }: LabelledField, text: string): string[] {
  const searchText = normalizeSearchText(text);
  return searchText
    ? Object.entries(valueLabels).flatMap(([value, label]) =>
        normalizeSearchText(label).includes(searchText) ? value : [],
      )
    : [];
}
