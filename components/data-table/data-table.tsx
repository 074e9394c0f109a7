"use client";

import {
  createColumnHelper,
  functionalUpdate,
  rowSortingFeature,
  tableFeatures,
  useTable,
} from "@tanstack/react-table";
import { type ReactNode, useEffect, useMemo, useRef } from "react";
import { parseSort, tableParams } from "#components/ui/url-params.ts";
import { useUrlState } from "#components/ui/url-state.tsx";
import { Value } from "#components/ui/value.tsx";
import { type Cell, renderCell } from "./cell.tsx";
import { openRow, restoreOpenedRow } from "./open-row.ts";
import { TableIcon } from "./table-icon.tsx";

export interface TableColumn {
  id: string;
  header: ReactNode;
  /** The initial sort direction. If omitted, the column is not sortable. */
  sort?: "asc" | "desc";
  numeric?: boolean;
  /** Its string cells are results of `formatLineValue`, and are rendered with `<Value line>`. */
  holdsValues?: boolean;
  /** Hidden at phone width. */
  wideOnly?: boolean;
  /** Precedes each cell in the `stacked` phone layout, which has no header row. */
  stackedLabel?: string;
  /** CSS classes of its cells, such as a width or `whitespace-normal!`. */
  className?: string;
}

export interface TableRow {
  id: string;
  /** Keyed by column id. Clicking the row, or pressing Enter, follows its first link. */
  cells: Record<string, Cell>;
}

interface Props {
  label: string;
  columns: TableColumn[];
  /** One page of rows, already sorted by the server according to `tableParams`. */
  rows: TableRow[];
  /** The sort order if the URL has none, such as `-changed`. */
  defaultSort?: string;
  /** Keeps the first column visible during horizontal scrolling. */
  pinned?: boolean;
  /** For a table that is one section of a page: it has no vertical scrollbar, and its rows are not clickable. */
  embedded?: boolean;
  /** At phone width, renders each row as a card, without column headers. */
  stacked?: boolean;
  /** Omits the border, for a table inside a `Panel`. Implies `embedded`. */
  frameless?: boolean;
  /** CSS classes of the container. */
  className?: string;
  /** The cells of a last row that stays visible, keyed by column id. */
  totals?: TableRow["cells"];
  /** Rendered if `rows` is empty. */
  empty?: ReactNode;
  /** Usually a `Pager`. */
  footer?: ReactNode;
}

const features = tableFeatures({ rowSortingFeature });
const helper = createColumnHelper<typeof features, TableRow>();

function joinClasses(...classes: (string | false | undefined)[]): string | undefined {
  return classes.filter(Boolean).join(" ") || undefined;
}

function renderColumnCell({ id, holdsValues }: TableColumn, { cells }: TableRow): ReactNode {
  const cell = cells[id];
  return holdsValues && typeof cell === "string" ? <Value line value={cell} /> : renderCell(cell);
}

export function DataTable({
  label,
  columns,
  rows,
  defaultSort = "",
  pinned,
  frameless,
  embedded = frameless,
  stacked,
  className = "",
  totals,
  empty,
  footer,
}: Props): ReactNode {
  const [{ sort }, setUrl] = useUrlState(tableParams);
  const order = columns.some((column) => column.sort && column.id === parseSort(sort).id)
    ? sort
    : defaultSort;
  const sorting = useMemo(() => (order ? [parseSort(order)] : []), [order]);
  const definitions = useMemo(
    () =>
      helper.columns(
        columns.map(({ id, sort: direction }) =>
          helper.accessor((row): unknown => row.cells[id], {
            id,
            enableSorting: Boolean(direction),
            sortDescFirst: direction === "desc",
          }),
        ),
      ),
    [columns],
  );
  const table = useTable({
    features,
    columns: definitions,
    data: rows,
    getRowId: ({ id }) => id,
    manualSorting: true,
    enableMultiSort: false,
    enableSortingRemoval: false,
    state: { sorting },
    onSortingChange: (update) => {
      const [next] = functionalUpdate(update, sorting);
      const text = next ? `${next.desc ? "-" : ""}${next.id}` : defaultSort;
      setUrl({ sort: text === defaultSort ? null : text });
    },
  });
  const scroller = useRef<HTMLElement>(null);
  const firstId = rows[0]?.id;
  useEffect(() => {
    // Scrolls to the top when the page number, sort order or filter changes.
    if (firstId !== undefined) scroller.current?.scrollTo({ top: 0 });
  }, [firstId]);
  useEffect(() => {
    if (!embedded) restoreOpenedRow(scroller.current?.querySelector("table"));
  }, [embedded]);
  const onRowClick = embedded ? undefined : openRow;
  const columnClasses = columns.map(({ numeric, wideOnly }, index) =>
    joinClasses(
      numeric && "numeric",
      pinned && index === 0 && "left-0 z-1 sm:sticky",
      wideOnly && "max-sm:hidden",
    ),
  );
  const bodyClasses = columns.map(({ className }, index) => joinClasses(columnClasses[index], className));

  return (
    <div
      className={`min-w-0 overflow-hidden rounded-lg bg-surface ${frameless ? "" : "border"} ${embedded ? "" : "page-table"} ${className}`}
    >
      {rows.length === 0 && empty ? (
        empty
      ) : (
        <section
          ref={scroller}
          aria-label={`${label}, scrollable`}
          // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrollable region must be focusable
          tabIndex={0}
          className="relative scroll-pt-8 overflow-auto -outline-offset-2"
        >
          <table
            aria-label={label}
            className={joinClasses(
              "data-table",
              stacked && "max-sm:stacked-table",
              !embedded && "[&_tbody_tr:has(a)]:cursor-pointer",
            )}
          >
            <thead className="sticky top-0 z-10 shadow-[0_1px_var(--color-line)]">
              <tr>
                {table.getAllLeafColumns().map((column, index) => {
                  const sorted = column.getIsSorted();
                  const header = <bdi className="max-w-60 truncate">{columns[index]?.header}</bdi>;
                  return (
                    <th
                      key={column.id}
                      scope="col"
                      aria-sort={sorted ? `${sorted}ending` : undefined}
                      className={columnClasses[index]}
                    >
                      {column.getCanSort() ? (
                        <button type="button" onClick={column.getToggleSortingHandler()}>
                          {header}
                          <TableIcon
                            name={sorted || "unsorted"}
                            className={sorted ? "size-3" : "size-3 opacity-50"}
                          />
                        </button>
                      ) : (
                        header
                      )}
                    </th>
                  );
                })}
              </tr>
            </thead>
            <tbody>
              {table.getRowModel().rows.map((row) => (
                <tr key={row.id} data-row onClick={onRowClick} onAuxClick={onRowClick} tabIndex={-1}>
                  {columns.map((column, index) => (
                    <td key={column.id} data-label={column.stackedLabel} className={bodyClasses[index]}>
                      {renderColumnCell(column, row.original)}
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
            {totals && (
              <tfoot className="sticky bottom-0 z-10 font-semibold shadow-[0_-1px_var(--color-line-strong)]">
                <tr>
                  {columns.map(({ id }, index) => (
                    <td key={id} className={columnClasses[index]}>
                      {renderCell(totals[id])}
                    </td>
                  ))}
                </tr>
              </tfoot>
            )}
          </table>
        </section>
      )}
      {footer}
    </div>
  );
}
