import type { ReactNode } from "react";
import { getPeriodLabels } from "#components/charts/time.tsx";
import { type Cell, createCell } from "#components/data-table/cell.tsx";
import { LinkCell } from "#components/data-table/cell-components.tsx";
import { buildCountCell } from "#components/data-table/cells.tsx";
import { DataTable, type TableColumn, type TableRow } from "#components/data-table/data-table.tsx";
import { Pager } from "#components/data-table/pager.tsx";
import { slicePage, sortRows } from "#components/data-table/sort-rows.ts";
import { formatFieldLabel } from "#components/ui/field-label.ts";
import { capitalize, formatRate } from "#components/ui/format.ts";
import { buildValuePath, toRowId } from "#components/ui/group-values.ts";
import { formatLineValue } from "#components/ui/value.tsx";
import { type BridgeRow, computeRate } from "#lib/queries/headcount/get-headcount-bridge.ts";
import { addManagerLabels } from "#lib/queries/search/label-managers.ts";
import { listBridgeColumns, listRateColumns } from "./columns.ts";
import { buildBridgeLink } from "./links.ts";
import type { BridgePage, BridgeScope } from "./load-bridge.ts";
import { buildHeadcountPath, type HeadcountParams } from "./params.ts";

interface LabelledRow {
  /** The group, or the first day of the period. */
  key: string;
  /** Undefined for a group, whose label is built only if it is on the page. */
  label?: Cell;
  scope: BridgeScope;
  sums: BridgeRow;
}

function listRows({ scope, groups, periods, isByPeriod }: BridgePage): LabelledRow[] {
  if (isByPeriod)
    return periods.map((period) => {
      const { tick, label } = getPeriodLabels(period);
      return {
        key: period.from,
        label: <span title={label}>{tick}</span>,
        scope: { ...scope, dates: period },
        sums: period,
      };
    });
  return groups.map((row) => ({ key: row.group, scope: { ...scope, group: row.group }, sums: row }));
}

export async function BridgeTable({
  bridge,
  params,
}: {
  bridge: BridgePage;
  params: HeadcountParams;
}): Promise<ReactNode> {
  const { scope, total, isByPeriod, periods } = bridge;
  const terms = listBridgeColumns(bridge, !isByPeriod || scope.group !== undefined);
  const rates = listRateColumns(scope.context, total);
  const rowName =
    isByPeriod || !scope.groupField ? (periods[0]?.unit ?? "period") : formatFieldLabel(scope.groupField);
  const defaultSort = isByPeriod ? "row" : "-closing";
  const columns: TableColumn[] = [
    { id: "row", header: capitalize(rowName), sort: "asc", className: "w-full max-w-56 font-medium" },
    ...terms.map(({ id, label }) => ({
      id,
      header: label,
      sort: "desc" as const,
      numeric: true,
      className: id === "closing" ? "font-medium" : "",
    })),
    ...rates.map(({ id, label }, index) => ({
      id: `${id}Rate`,
      header: label.replace(" rate", ""),
      sort: "desc" as const,
      numeric: true,
      className: index === 0 ? "border-l" : "",
    })),
  ];
  const getSortValue = ({ key, sums }: LabelledRow, columnId: string): string | number | undefined => {
    const rate = rates.find(({ id }) => columnId === `${id}Rate`);
    return rate
      ? (computeRate(sums[rate.id], sums) ?? -1)
      : columnId === "row"
        ? key
        : sums[columnId as keyof BridgeRow];
  };
  const buildCells = ({ label, scope: rowScope, sums }: Omit<LabelledRow, "key">): TableRow["cells"] => {
    const buildCell = (id: keyof BridgeRow, text?: string): Cell =>
      buildCountCell(
        sums[id],
        () => buildValuePath(rowScope.group, () => buildBridgeLink(rowScope, id)),
        text,
      );
    return Object.fromEntries([
      ["row", label],
      ...terms.map(({ id }) => [id, buildCell(id)]),
      ...rates.map(({ id }) => [`${id}Rate`, buildCell(id, formatRate(computeRate(sums[id], sums)))]),
    ]);
  };
  const sort = columns.some(({ id }) => id === params.sort.replace(/^-/, "")) ? params.sort : defaultSort;
  const { rows, pager } = slicePage(sortRows(listRows(bridge), sort, getSortValue), params.page);
  const { context, groupField } = scope;
  const labelledField =
    groupField && (await addManagerLabels(context, groupField, isByPeriod ? [] : rows.map(({ key }) => key)));
  const buildGroupCell = (group: string): Cell =>
    createCell(LinkCell, {
      text: formatLineValue(group, labelledField),
      href: buildValuePath(group, () =>
        buildHeadcountPath(context.collection.name, { ...params, group, page: 1, sort: "" }),
      ),
    });
  return (
    <DataTable
      pinned
      embedded
      className="dense-table"
      label="Bridge"
      defaultSort={defaultSort}
      columns={columns}
      rows={rows.map((row) => ({
        id: toRowId(row.key),
        cells: buildCells({ ...row, label: row.label ?? buildGroupCell(row.key) }),
      }))}
      totals={buildCells({ label: "Total", scope, sums: total })}
      footer={pager.total > pager.pageSize && <Pager {...pager} noun="row" />}
    />
  );
}
