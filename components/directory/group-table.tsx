import { createCell } from "#components/data-table/cell.tsx";
import { LinkCell } from "#components/data-table/cell-components.tsx";
import { DataTable } from "#components/data-table/data-table.tsx";
import { Pager } from "#components/data-table/pager.tsx";
import { formatFieldLabel } from "#components/ui/field-label.ts";
import { capitalize, formatCount, formatNumber, formatRate } from "#components/ui/format.ts";
import { buildValuePath, toRowId } from "#components/ui/group-values.ts";
import { formatLineValue } from "#components/ui/value.tsx";
import type { Field } from "#lib/catalog/catalog.ts";
import { listEntityGroups } from "#lib/queries/entities/list-entity-groups.ts";
import { fetchNumberedPage } from "#lib/queries/listing.ts";
import { PAGE_SIZE } from "#lib/queries/paging.ts";
import { addManagerLabels } from "#lib/queries/search/label-managers.ts";
import type { DirectoryTable, TableInput } from "./entity-table.tsx";
import { buildDirectoryPath, parseFilterKey, toFilterKey } from "./params.ts";

/** Renders the matching entities counted by `field`. Each row opens its entities. */
export async function renderGroupTable(
  { context, params, query, empty }: TableInput,
  field: Field,
): Promise<DirectoryTable> {
  const { name, noun } = context.collection;
  const { rows, page, total } = await fetchNumberedPage(
    listEntityGroups(context, query, field),
    params.page,
    PAGE_SIZE,
  );
  const labelledField = await addManagerLabels(
    context,
    field,
    rows.map(({ value }) => value),
  );
  const { totalCount = 0, totalFte = 0 } = rows[0] ?? {};
  const otherFilters = params.is.filter((key) => parseFilterKey(key).id !== field.id);
  const table = (
    <DataTable
      key="groups"
      pinned
      label="Groups"
      columns={[
        { id: "value", header: formatFieldLabel(field), className: "w-full max-w-40 font-medium" },
        { id: "count", header: capitalize(noun.many), numeric: true, className: "sm:min-w-28" },
        ...(context.roles.fte ? [{ id: "fte", header: "FTE", numeric: true, className: "sm:min-w-28" }] : []),
        { id: "share", header: "Share", numeric: true, className: "text-muted sm:min-w-28" },
      ]}
      rows={rows.map(({ value, count, fte }) => ({
        id: toRowId(value),
        cells: {
          value: createCell(LinkCell, {
            text: formatLineValue(value, labelledField),
            href: buildValuePath(value, () =>
              buildDirectoryPath(name, {
                ...params,
                page: 1,
                group: null,
                is: [...otherFilters, toFilterKey(field.id, value)],
              }),
            ),
          }),
          count: formatCount(count),
          fte: formatNumber(fte),
          share: formatRate(count / totalCount),
        },
      }))}
      totals={{
        value: "Total",
        count: formatCount(totalCount),
        fte: formatNumber(totalFte),
        share: formatRate(1),
      }}
      empty={empty}
      footer={<Pager page={page} pageSize={PAGE_SIZE} total={total} noun="group" />}
    />
  );
  return { matchCount: totalCount, table };
}
