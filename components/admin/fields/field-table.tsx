"use client";

import { type ReactNode, useState } from "react";
import { unmergeField } from "#app/(app)/admin/c/[name]/fields/actions.ts";
import { ACTIONS_COLUMN } from "#components/data-table/columns.tsx";
import { DataTable, type TableColumn } from "#components/data-table/data-table.tsx";
import { ActionButton } from "#components/ui/action-button.tsx";
import { Badge } from "#components/ui/badge.tsx";
import { Button } from "#components/ui/button.tsx";
import { Empty } from "#components/ui/empty.tsx";
import { capitalize } from "#components/ui/format.ts";
import { Panel } from "#components/ui/panel.tsx";
import { SearchBox } from "#components/ui/search-box.tsx";
import type { FieldSummary } from "#lib/sources/fields.ts";
import { FieldDialog } from "./field-dialog.tsx";
import { POLICIES, SENSITIVITIES, TYPE_LABELS } from "./policies.ts";

const COLUMNS: TableColumn[] = [
  { id: "name", header: "Field", className: "max-w-xs truncate font-medium" },
  { id: "label", header: "Label", className: "max-w-xs truncate" },
  { id: "type", header: "Type" },
  { id: "policy", header: "Policy" },
  { id: "sensitivity", header: "Detected as", className: "text-muted" },
  { id: "mergedInto", header: "Merged into", stackedLabel: "Merged into", className: "max-w-xs truncate" },
  ACTIONS_COLUMN,
];

interface Props {
  collection: string;
  /** One page of the fields that match the filter. */
  fields: readonly FieldSummary[];
  /** The names of all fields that another can be merged into. */
  mergeTargets: readonly string[];
  emptyTitle: string;
  pager: ReactNode;
}

export function FieldTable({ collection, fields, mergeTargets, emptyTitle, pager }: Props): ReactNode {
  const [edited, setEdited] = useState<FieldSummary>();
  const rows = fields.map((field) => ({
    id: String(field.id),
    cells: {
      name: field.name,
      label: field.label !== field.name && field.label,
      type: TYPE_LABELS[field.type],
      policy: (
        <Badge tone={POLICIES[field.policy].tone}>
          {field.isPending ? "Pending review" : capitalize(field.policy)}
        </Badge>
      ),
      sensitivity: field.sensitivity && SENSITIVITIES[field.sensitivity],
      mergedInto: field.mergedInto,
      actions: (
        <>
          {field.mergedInto && (
            <ActionButton
              tone="ghost"
              aria-label={`Unmerge ${field.name}`}
              action={() => unmergeField({ collection, field: field.name })}
            >
              Unmerge
            </ActionButton>
          )}
          <Button tone="ghost" aria-label={`Edit ${field.name}`} onClick={() => setEdited(field)}>
            Edit
          </Button>
        </>
      ),
    },
  }));
  return (
    <Panel flush title="All fields" actions={<SearchBox label="Filter by name or policy" />}>
      <DataTable
        frameless
        stacked
        label="Fields"
        columns={COLUMNS}
        rows={rows}
        empty={<Empty title={emptyTitle} />}
        footer={pager}
      />
      {edited && (
        <FieldDialog
          collection={collection}
          field={edited}
          mergeTargets={mergeTargets}
          onClose={() => setEdited(undefined)}
        />
      )}
    </Panel>
  );
}
