import { buildFeedPath, type FeedParams } from "#components/changes/params.ts";
import type { Cell } from "#components/data-table/cell.tsx";
import { buildCountCell, FieldLink } from "#components/data-table/cells.tsx";
import type { TableRow } from "#components/data-table/data-table.tsx";
import { formatFieldLabel } from "#components/ui/field-label.ts";
import { formatDate } from "#components/ui/format.ts";
import { Value } from "#components/ui/value.tsx";
import { normalizeName } from "#lib/catalog/catalog.ts";
import { CHANGE_KINDS } from "#lib/queries/changes/change-filter.ts";
import type { FieldSummary } from "#lib/queries/fields/list-field-summaries.ts";
import { RestrictionBadge } from "./restriction-badge.tsx";

export function buildFieldRow(collection: string, summary: FieldSummary): TableRow {
  const { field, last } = summary;
  const buildCell = (count: number, filter: Partial<FeedParams>): Cell =>
    buildCountCell(count, () => buildFeedPath(collection, { field: [field.name], ...filter }));
  const cells = {
    label: (
      <span className="flex items-center gap-2">
        <span className="min-w-0 font-medium">
          <FieldLink collection={collection} field={field} />
        </span>
        {normalizeName(formatFieldLabel(field)) !== normalizeName(field.name) && (
          <span className="text-muted text-xs max-sm:hidden">
            <Value line value={field.name} />
          </span>
        )}
        <RestrictionBadge field={field} />
      </span>
    ),
    changes: buildCell(summary.changes, {}),
    ...Object.fromEntries(CHANGE_KINDS.map((kind) => [kind, buildCell(summary[kind], { kind: [kind] })])),
    last: last === null ? "never" : formatDate(last),
  };
  return { id: field.name, cells };
}
