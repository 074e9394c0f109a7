import type { ReactElement } from "react";
import { buildEntityCell } from "#components/data-table/cells.tsx";
import { DataTable, type TableColumn, type TableRow } from "#components/data-table/data-table.tsx";
import { Pager } from "#components/data-table/pager.tsx";
import { formatFieldLabel } from "#components/ui/field-label.ts";
import { formatLineValue } from "#components/ui/value.tsx";
import type { Field } from "#lib/catalog/catalog.ts";
import type { Milestone } from "#lib/queries/entities/get-milestones.ts";
import { isNumericField } from "#lib/queries/entities/history-conditions.ts";
import { fetchNumberedPage } from "#lib/queries/listing.ts";
import { PAGE_SIZE } from "#lib/queries/paging.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import { addManagerLabels } from "#lib/queries/search/label-managers.ts";
import { formatMilestone } from "./milestones.ts";
import { type DirectoryParams, MILESTONE_LABELS } from "./params.ts";
import { addMilestones, type DirectoryQuery, type DirectoryRow, listDirectory } from "./query.ts";

export interface TableInput {
  context: QueryContext;
  params: DirectoryParams;
  query: DirectoryQuery;
  empty: ReactElement;
}

export interface DirectoryTable {
  /** The number of entities that match the filters, on all pages. */
  matchCount: number;
  table: ReactElement;
}

/** Renders one page of the matching entities. `pendingUnknownFields` loads at the same time as the rows. */
export async function renderEntityTable(
  { context, params, query, empty }: TableInput,
  pendingUnknownFields: Promise<ReadonlyMap<Field, number>>,
): Promise<DirectoryTable> {
  const { rows, page, total } = await fetchNumberedPage(
    listDirectory(context, query),
    params.page,
    PAGE_SIZE,
  );
  const listValues = (index: number): string[] => rows.map(({ values }) => values[index] ?? "");
  const [directoryRows, unknownFields, labelledColumns] = await Promise.all([
    addMilestones(context, query, rows),
    pendingUnknownFields,
    Promise.all(query.columns.map((field, index) => addManagerLabels(context, field, listValues(index)))),
  ]);
  const milestoneColumns = query.milestones.map(
    (id): TableColumn => ({ id, header: MILESTONE_LABELS[id], sort: "desc", className: "tabular-nums" }),
  );
  const table = (
    <DataTable
      key="entities"
      pinned
      label="Directory"
      defaultSort="name"
      columns={[
        { id: "name", header: "Name", sort: "asc" },
        ...milestoneColumns,
        ...labelledColumns.map((field, index) => buildColumn(field, listValues(index))),
        { id: "id", header: "ID", sort: "asc", holdsValues: true, className: "text-muted tabular-nums" },
      ]}
      rows={directoryRows.map((row) =>
        buildRow(context, labelledColumns, query.milestones, unknownFields, row),
      )}
      empty={empty}
      footer={<Pager page={page} pageSize={PAGE_SIZE} total={total} noun={context.collection.noun} />}
    />
  );
  return { matchCount: total, table };
}

function buildColumn(field: Field, cells: readonly string[]): TableColumn {
  const values = cells.filter(Boolean);
  const numeric =
    !field.valueLabels &&
    (isNumericField(field) || (values.length > 0 && values.every((value) => /^-?\d[\d,.]*$/.test(value))));
  return { id: String(field.id), header: formatFieldLabel(field), sort: "asc", numeric, holdsValues: true };
}

const UNKNOWN_VALUE = <span className="text-muted italic">not known</span>;

function buildRow(
  context: QueryContext,
  labelledColumns: readonly Field[],
  visibleMilestones: readonly Milestone[],
  unknownFields: ReadonlyMap<Field, number>,
  { id, name, isListed, isEmployed, fields, values, milestones }: DirectoryRow,
): TableRow {
  const badge = isEmployed ? undefined : isListed ? "Not employed" : "No longer listed";
  const cells: TableRow["cells"] = {
    name: buildEntityCell(context, { id, name }, badge),
    id: formatLineValue(id),
  };
  for (const [index, field] of fields.entries()) {
    const value = values[index] ?? "";
    cells[field.id] =
      !value && unknownFields.has(field) ? UNKNOWN_VALUE : formatLineValue(value, labelledColumns[index]);
  }
  for (const milestone of visibleMilestones) cells[milestone] = formatMilestone(milestones, milestone);
  return { id, cells };
}
