import { type Cell, createCell } from "#components/data-table/cell.tsx";
import { buildEntityCell, formatChange } from "#components/data-table/cells.tsx";
import type { TableRow } from "#components/data-table/data-table.tsx";
import { formatFieldLabel } from "#components/ui/field-label.ts";
import { formatChangeTime } from "#components/ui/format.ts";
import type { Kind } from "#components/ui/kind-badge.tsx";
import { formatLineValue } from "#components/ui/value.tsx";
import type { Field } from "#lib/catalog/catalog.ts";
import { isPositiveAmount } from "#lib/catalog/equivalence.ts";
import type { EntityEvent, EventKind } from "#lib/queries/events/list-events.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import { listAttributeFields } from "./attribute-fields.ts";
import { AttributesCell, EventKindsCell, MovementCell } from "./cells.tsx";
import { getEventLabels } from "./labels.ts";

const BADGE_KINDS: Partial<Record<EventKind, Kind>> = {
  hire: "joined",
  rehire: "returned",
  termination: "ended",
};

export function buildEventRow(
  context: QueryContext,
  event: EntityEvent,
  groupField?: Field,
  labelledManager?: Field,
): TableRow {
  const labels = getEventLabels(context);
  const { entity, kinds, before, after } = event;
  const cells = {
    name: buildEntityCell(context, entity),
    event: createCell(EventKindsCell, {
      badges: kinds.map((kind) => ({ kind: BADGE_KINDS[kind] ?? "changed", label: labels[kind].one })),
    }),
    details: buildDetailsCell(context, event, groupField, labelledManager),
    group: groupField && formatLineValue((kinds.includes("termination") ? before : after).group, groupField),
    when: formatChangeTime(event.time),
  };
  return { id: event.key, cells };
}

/** A hire or termination shows the title, or without one the level and manager. Returns null if nothing is known. */
function buildDetailsCell(
  context: QueryContext,
  event: EntityEvent,
  groupField?: Field,
  labelledManager?: Field,
): Cell {
  const { kinds, before, after, terminationReason, terminationType } = event;
  const attributeFields = listAttributeFields(context, groupField).map(
    ([attribute, field]) =>
      [attribute, (field === context.roles.manager && labelledManager) || field] as const,
  );
  if (kinds.some((kind) => kind in BADGE_KINDS)) {
    const values = kinds.includes("termination") ? before : after;
    const position =
      formatLineValue(values.title, context.roles.title) ||
      attributeFields
        .filter(([attribute]) => (attribute === "level" || attribute === "manager") && values[attribute])
        .map(
          ([attribute, field]) => `${formatFieldLabel(field)}: ${formatLineValue(values[attribute], field)}`,
        )
        .join(" · ");
    const reason = formatLineValue(terminationReason, context.roles.terminationReason);
    const type =
      terminationType && !terminationReason.toLowerCase().includes(terminationType) ? terminationType : "";
    return position || reason || type ? createCell(MovementCell, { position, reason, type }) : null;
  }
  const changes = attributeFields
    .filter(([attribute]) => before[attribute] !== after[attribute])
    // A first value is no event unless it is a transfer, and a pay of 0 is no amount.
    .filter(([attribute]) =>
      attribute === "pay"
        ? [before.pay, after.pay].every(isPositiveAmount)
        : attribute === "group" || before[attribute],
    )
    .map(([attribute, field]) => ({
      attribute,
      // The amounts can be those of either pay column.
      label: attribute === "pay" && context.roles.secondPay ? "Pay" : formatFieldLabel(field),
      ...formatChange(field, before[attribute], after[attribute], attribute === "pay" && event.hasNewUnit),
    }));
  return createCell(AttributesCell, { changes });
}
