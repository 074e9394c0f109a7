/** Converts review rows to data table columns and rows. */

import type { ReactNode } from "react";
import { buildEntityCell } from "#components/data-table/cells.tsx";
import type { TableColumn, TableRow } from "#components/data-table/data-table.tsx";
import { getMovementLabel } from "#components/events/labels.ts";
import { Badge } from "#components/ui/badge.tsx";
import { Diff } from "#components/ui/diff.tsx";
import { formatFieldLabel } from "#components/ui/field-label.ts";
import { capitalize, formatChangeTime, formatDate, formatRate } from "#components/ui/format.ts";
import { KindBadge } from "#components/ui/kind-badge.tsx";
import { formatLineValue, Value } from "#components/ui/value.tsx";
import type { MovementKind } from "#lib/queries/movements/list-movements.ts";
import { formatNumericDifference } from "#lib/queries/numeric-difference.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import type { ReviewRow } from "#lib/queries/reviews/list-review-rows.ts";
import type { ReviewContext } from "#lib/queries/reviews/review-filter.ts";
import { toLocalTime } from "#lib/time.ts";
import { ApproveButton, RowCheckbox } from "./selection.tsx";

export function buildReviewColumns({ context, review }: ReviewContext): TableColumn[] {
  const selection = { id: "selection", header: <RowCheckbox label="Select all rows on this page" /> };
  return [
    ...(review.signOff ? [] : [selection]),
    { id: "name", header: capitalize(context.collection.noun.one), sort: "asc", className: "max-w-48" },
    { id: "field", header: "Field", holdsValues: true, className: "max-w-40" },
    { id: "change", header: "Change", className: "min-w-56 whitespace-normal! max-sm:w-full" },
    { id: "size", header: "Size", sort: "desc", numeric: true },
    {
      id: "time",
      header: "Effective",
      stackedLabel: "Effective",
      sort: "asc",
      className: "whitespace-normal! text-muted tabular-nums sm:min-w-28",
    },
    { id: "recorded", header: "Recorded", stackedLabel: "Recorded", className: "text-muted tabular-nums" },
    { id: "decision", header: "Decision", className: "sm:min-w-44 whitespace-normal!" },
  ];
}

export function buildReviewRow({ context, review }: ReviewContext, row: ReviewRow): TableRow {
  const { id, entity, field, percent, time } = row;
  const fieldLabel = field ? formatFieldLabel(field) : "Employment";
  const label = `${entity.name}, ${fieldLabel}`;
  const cells = {
    ...(!review.signOff && { selection: <RowCheckbox id={id} label={`Select ${label}`} /> }),
    name: buildEntityCell(context, entity),
    field: formatLineValue(fieldLabel),
    change: <RowChange context={context} row={row} />,
    size: percent !== null && `${percent < 0 ? "−" : "+"}${formatRate(Math.abs(percent) / 100)}`,
    time: formatChangeTime(time),
    recorded: formatDate(toLocalTime(row.recordedAt, time.timeZone)),
    decision:
      row.decision === "pending" ? (
        <ApproveButton id={id} label={`Approve ${label}`} />
      ) : (
        <RowDecision row={row} />
      ),
  };
  return { id: `${review.generation} ${id}`, cells };
}

function RowChange({ context, row }: { context: QueryContext; row: ReviewRow }): ReactNode {
  const { field, status, timing, changedBy } = row;
  const kind = row.newValue as MovementKind;
  // The Size column has the percentage. Amounts without one, such as those in two currencies, have no difference.
  const difference =
    field && row.percent !== null
      ? formatNumericDifference(row.oldValue, row.newValue, field)?.split(" ")[0]
      : undefined;
  return (
    <div className="flex flex-wrap items-center gap-x-2 gap-y-0.5">
      {status !== "new" && <Badge tone="bad">{capitalize(status)}</Badge>}
      {field ? (
        <Diff field={field} from={row.oldValue} to={row.newValue} difference={difference} />
      ) : (
        <KindBadge kind={kind} label={getMovementLabel(context, kind).one} />
      )}
      {status === "new" && timing === "backdated" && <Badge tone="warn">Back-dated</Badge>}
      {timing === "ahead" && <Badge tone="accent">Entered ahead</Badge>}
      {changedBy && (
        <span className="text-muted text-xs">
          by <Value line value={changedBy} />
        </span>
      )}
      {status === "corrected" && (
        <div className="flex basis-full gap-1.5 text-muted text-xs">
          <span className="shrink-0">Signed as</span>
          {field ? (
            <Diff field={field} from={row.signedOldValue} to={row.signedNewValue} />
          ) : (
            getMovementLabel(context, row.signedNewValue as MovementKind).one
          )}
        </div>
      )}
    </div>
  );
}

function RowDecision({ row: { decision, decidedBy, comment } }: { row: ReviewRow }): ReactNode {
  return (
    <div className="grid max-w-64 grid-cols-1 gap-0.5">
      <span className="flex items-center gap-1.5 text-muted text-xs">
        <Badge tone={decision === "approved" ? "good" : "warn"}>{capitalize(decision)}</Badge>
        <span className="truncate">{decidedBy}</span>
      </span>
      {comment && <Value value={comment} />}
    </div>
  );
}
