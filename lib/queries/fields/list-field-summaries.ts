import { type Field, getFieldLabel } from "#lib/catalog/catalog.ts";
import { normalizeSearchText } from "#lib/search-text.ts";
import { countChangesByField } from "../changes/count-changes.ts";
import { sortFieldsByLabel } from "../field-order.ts";
import type { QueryContext } from "../query-context.ts";

export const FIELD_ORDERS = ["label", "changes", "initial", "changed", "removed", "last"] as const;

/** A field's change counts, without opening values. */
export interface FieldSummary {
  field: Field;
  changes: number;
  initial: number;
  changed: number;
  removed: number;
  /** The day of its latest change. */
  last: number | null;
}

export interface FieldsQuery {
  /** Part of a field's name or label. */
  text: string;
  sort: { by: (typeof FIELD_ORDERS)[number]; desc: boolean };
}

export async function listFieldSummaries(
  context: QueryContext,
  { text, sort: { by, desc } }: FieldsQuery,
): Promise<FieldSummary[]> {
  const searchText = normalizeSearchText(text.trim()) || text.trim();
  const counts = new Map((await countChangesByField(context, {})).map((count) => [count.field, count]));
  const summaries = sortFieldsByLabel(context)
    .filter((field) =>
      [field.name, getFieldLabel(field)].some((name) => normalizeSearchText(name).includes(searchText)),
    )
    .map((field) => {
      const { changes = 0, initial = 0, removed = 0, lastDay = null } = counts.get(field.id) ?? {};
      return { field, changes, initial, changed: changes - initial - removed, removed, last: lastDay };
    });
  if (by === "label") return desc ? summaries.reverse() : summaries;
  // A field that never changed sorts last in both directions. Ties stay in label order.
  return summaries.sort(
    (a, b) =>
      Number(a[by] === null) - Number(b[by] === null) || (Number(a[by]) - Number(b[by])) * (desc ? -1 : 1),
  );
}
