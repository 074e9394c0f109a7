import type { ReactNode } from "react";
import type { TableColumn } from "#components/data-table/data-table.tsx";
import { Badge } from "#components/ui/badge.tsx";
import { EntityLink } from "#components/ui/entity-link.tsx";
import { formatDate, formatQuantity } from "#components/ui/format.ts";
import { Value } from "#components/ui/value.tsx";
import { AUDIT_ACTIONS } from "#lib/audit/actions.ts";
import type { AuditEntry } from "#lib/queries/list-audit-entries.ts";

export const AUDIT_COLUMNS: TableColumn[] = [
  { id: "at", header: "When (UTC)", className: "min-w-28 text-muted tabular-nums max-xl:whitespace-normal!" },
  { id: "actor", header: "Who", className: "max-w-44" },
  { id: "action", header: "What", className: "md:min-w-36 md:whitespace-normal!" },
  { id: "target", header: "Source" },
  { id: "record", header: "Record", className: "max-w-44" },
  {
    id: "detail",
    header: "Detail",
    className: "min-w-40 whitespace-normal! wrap-anywhere text-muted md:w-1/4",
  },
  {
    id: "fields",
    header: "Restricted fields",
    stackedLabel: "Restricted fields",
    className: "min-w-36 whitespace-normal! wrap-anywhere md:w-1/4",
  },
];

const MAX_INLINE_FIELDS = 5;

function renderFieldLabels(labels: readonly string[]): ReactNode {
  if (labels.length <= MAX_INLINE_FIELDS) return labels.join(", ");
  return (
    <details>
      <summary className="w-fit cursor-pointer">{formatQuantity(labels.length, "field")}</summary>
      {labels.join(", ")}
    </details>
  );
}

export function buildAuditCells(
  { at, actor, action, target, subject, record, detail, fields }: AuditEntry,
  getLabel: (fieldName: string, target: string) => string,
): Record<string, ReactNode> {
  const label = AUDIT_ACTIONS[action];
  return {
    at: `${formatDate(at)}, ${new Date(at).toISOString().slice(11, 19)}`,
    actor: <Value line value={actor} />,
    action: action === "erase" || action === "sign-in-failed" ? <Badge tone="warn">{label}</Badge> : label,
    target,
    record: record ? (
      <EntityLink collection={target} {...record} />
    ) : (
      subject && (
        <span className="block min-w-24 whitespace-normal text-muted">
          No longer stored ({subject.slice(0, 6)})
        </span>
      )
    ),
    // The details of a field change quote the field's name.
    detail: detail && <Value value={detail.replace(/(?<=")[^"]+(?=")/g, (name) => getLabel(name, target))} />,
    fields: renderFieldLabels(fields.map((name) => getLabel(name, target))),
  };
}
