import type { TableColumn } from "./data-table.tsx";

/** The last column of a table whose rows have buttons. */
export const ACTIONS_COLUMN: TableColumn = {
  id: "actions",
  header: <span className="sr-only">Actions</span>,
  className: "py-0! text-right max-sm:ml-auto",
};

/** Returns a secondary column whose cells are results of `formatLineValue`. */
export function buildValueColumn(id: string, header: string): TableColumn {
  return { id, header, holdsValues: true, className: "max-w-44 text-muted" };
}

export function buildTimeColumn(id: string, header: string): TableColumn {
  return { id, header, stackedLabel: header, className: "text-muted tabular-nums" };
}
