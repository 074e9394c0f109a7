import type { ReactNode } from "react";
import { createCell } from "#components/data-table/cell.tsx";
import { LinkCell } from "#components/data-table/cell-components.tsx";
import { buildCountCell } from "#components/data-table/cells.tsx";
import { DataTable } from "#components/data-table/data-table.tsx";
import { Pager } from "#components/data-table/pager.tsx";
import { slicePage, sortRows } from "#components/data-table/sort-rows.ts";
import { formatFieldLabel } from "#components/ui/field-label.ts";
import { capitalize, formatNumber } from "#components/ui/format.ts";
import { buildValuePath, toRowId } from "#components/ui/group-values.ts";
import { formatLineValue } from "#components/ui/value.tsx";
import type { NumberSummary } from "#lib/queries/fields/summarize-numbers.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import { addManagerLabels } from "#lib/queries/search/label-managers.ts";
import type { NumbersPage } from "./load-numbers.ts";
import type { FieldParams } from "./params.ts";
import { buildPeoplePath, type PathBuilder, roundStatistic, STATISTICS } from "./statistics.ts";

const SORT_KEYS = ["group", "count", ...STATISTICS.map(([key]) => key)] as const;

interface Props {
  context: QueryContext;
  page: NumbersPage;
  total: NumberSummary;
  params: FieldParams;
  buildPath: PathBuilder;
}

/** The statistics of each group, in the unit of `total`. */
export async function GroupTable({
  context,
  page: { scope, groups },
  total,
  params,
  buildPath,
}: Props): Promise<ReactNode> {
  const unitGroups = groups.filter(({ unit }) => unit.join("\t") === total.unit.join("\t"));
  const sortedGroups = sortRows(unitGroups, params.sort, (row, id) => {
    const key = SORT_KEYS.find((other) => other === id);
    return key && row[key];
  });
  const { rows, pager } = slicePage(sortedGroups, params.page);
  const labelledField =
    scope.groupField &&
    (await addManagerLabels(
      context,
      scope.groupField,
      rows.map(({ group = "" }) => group),
    ));
  const buildCells = (summary: NumberSummary) => ({
    count: buildCountCell(summary.count, () =>
      buildValuePath(summary.group, () => buildPeoplePath(context, scope, summary)),
    ),
    ...Object.fromEntries(STATISTICS.map(([key]) => [key, formatNumber(roundStatistic(summary[key]))])),
  });
  return (
    <DataTable
      pinned
      embedded
      label="Statistics by group"
      defaultSort="-count"
      columns={[
        {
          id: "group",
          header: scope.groupField && formatFieldLabel(scope.groupField),
          sort: "asc",
          className: "w-full max-w-56 font-medium",
        },
        { id: "count", header: capitalize(context.collection.noun.many), sort: "desc", numeric: true },
        ...STATISTICS.map(([id, header]) => ({
          id,
          header,
          sort: "desc" as const,
          numeric: true,
          className: id === "median" ? "font-medium" : "",
        })),
      ]}
      rows={rows.map((summary) => ({
        id: toRowId(summary.group ?? ""),
        cells: {
          group: createCell(LinkCell, {
            text: formatLineValue(summary.group ?? "", labelledField),
            href: buildValuePath(summary.group, () => buildPath({ group: summary.group })),
          }),
          ...buildCells(summary),
        },
      }))}
      totals={{ group: "All", ...buildCells(total) }}
      footer={pager.total > pager.pageSize && <Pager {...pager} noun="group" />}
    />
  );
}
