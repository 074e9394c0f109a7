/** The columns that several exports share. */
import { type Field, getFieldLabel } from "#lib/catalog/catalog.ts";
import type { RoleColumn } from "#lib/catalog/field-roles.ts";
import type { ChangeTimeRange } from "#lib/queries/change-time-range.ts";
import type { NamedEntity } from "#lib/queries/entities/get-assignments.ts";
import { formatNumericDifference } from "#lib/queries/numeric-difference.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import { formatValueLabel } from "#lib/queries/value-labels.ts";
import { formatUtcTimestamp } from "#lib/time.ts";
import type { CellType, Column } from "./row-stream.ts";

const CELL_TYPES: Partial<Record<Field["type"], CellType>> = {
  number: "number",
  money: "number",
  percent: "number",
  date: "datetime",
  datetime: "datetime",
};

export const ENTITY_COLUMNS: Column<{ entity: NamedEntity }>[] = [
  { header: "entity_id", getValue: ({ entity }) => entity.id },
  { header: "name", getValue: ({ entity }) => entity.name },
];

export const FIELD_COLUMNS: Column<{ field: Field }>[] = [
  { header: "field_name", getValue: ({ field }) => field.name },
  { header: "field_label", getValue: ({ field }) => getFieldLabel(field) },
];

export const TIME_COLUMNS: Column<{ time: ChangeTimeRange }>[] = [
  createTimeColumn("changed_after", ({ time }) => time.utcAfter),
  createTimeColumn("changed_at", ({ time }) => time.utcAt),
  { header: "time", getValue: ({ time }) => (time.stated ? "stated" : "observed") },
];

export const RECORDED_AT_COLUMN = createTimeColumn<{ recordedAt: number }>(
  "recorded_at",
  (row) => row.recordedAt,
);

/** A change without `field` is a movement. */
type ValueChange = { field?: Field; oldValue: string; newValue: string; hasNewUnit?: boolean };

/** The size of a change to an amount, as pages show it. */
export const DIFFERENCE_COLUMN: Column<ValueChange> = {
  header: "difference",
  getValue: ({ field, oldValue, newValue, hasNewUnit }) =>
    (field && !hasNewUnit && formatNumericDifference(oldValue, newValue, field)) || "",
};

export function createTimeColumn<Row>(
  header: string,
  getUtcTime: (row: Row) => number | undefined,
): Column<Row> {
  // Consecutive rows mostly have the same time.
  let previous: { time?: number; text: string } = { text: "" };
  const getValue = (row: Row): string => {
    const time = getUtcTime(row);
    if (time !== previous.time) previous = { time, text: time === undefined ? "" : formatUtcTimestamp(time) };
    return previous.text;
  };
  return { header, type: "datetime", getValue };
}

export function createCountColumn<Row>(
  header: string,
  getCount: (row: Row) => number | undefined,
): Column<Row> {
  return { header, type: "number", getValue: (row) => String(getCount(row) ?? 0) };
}

/** Returns a column of field values, shown by their labels as on pages. */
export function createValueColumn<Row>(
  header: string,
  getField: (row: Row) => Field | undefined,
  getValue: (row: Row) => string | undefined,
): Column<Row> {
  return {
    header,
    getValue: (row) => formatValueLabel(getValue(row) ?? "", getField(row)),
    type: (row) => CELL_TYPES[getField(row)?.type ?? "text"] ?? "text",
  };
}

/** Returns the columns of a change's old and new value. Without `field`, each row has its own. */
export function createChangeColumns(
  field?: Field,
  [oldHeader, newHeader] = ["old_value", "new_value"],
): Column<ValueChange>[] {
  const getField = (row: ValueChange): Field | undefined => field ?? row.field;
  return [
    createValueColumn(oldHeader, getField, (row) => getField(row) && row.oldValue),
    createValueColumn(newHeader, getField, (row) => getField(row) && row.newValue),
  ];
}

/** Returns a column for each of `roles` that has a field which the viewer may read. */
export function createRoleColumns<Role extends RoleColumn>(
  context: QueryContext,
  roles: readonly Role[],
): Column<Record<Role, string>>[] {
  return roles
    .filter((role) => context.roles[role])
    .map((role) =>
      createValueColumn(
        role,
        () => context.roles[role],
        (row) => row[role],
      ),
    );
}
