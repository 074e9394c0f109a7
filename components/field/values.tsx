import type { ReactNode } from "react";
import { createCell } from "#components/data-table/cell.tsx";
import { DataTable, type TableColumn, type TableRow } from "#components/data-table/data-table.tsx";
import { Pager } from "#components/data-table/pager.tsx";
import { buildDirectoryPath, toFilterKey } from "#components/directory/params.ts";
import { Empty } from "#components/ui/empty.tsx";
import { ExportMenu } from "#components/ui/export-menu.tsx";
import { formatDay } from "#components/ui/format.ts";
import { buildValuePath, toRowId } from "#components/ui/group-values.ts";
import { getPopulationLabel } from "#components/ui/labels.ts";
import { SearchBox } from "#components/ui/search-box.tsx";
import { Section } from "#components/ui/section.tsx";
import { formatLineValue } from "#components/ui/value.tsx";
import { type FieldValuesInput, listFieldValues } from "#lib/queries/fields/list-field-values.ts";
import { fetchNumberedPage } from "#lib/queries/listing.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import { addManagerLabels } from "#lib/queries/search/label-managers.ts";
import { HeatCell } from "./heat-cell.tsx";

const VALUES_PAGE_SIZE = 15;

/**
 * A heat map of the number of entities per value and day. Each count links to the directory as of that day.
 */
export async function renderValuesOverTime(
  context: QueryContext,
  query: FieldValuesInput,
  requestedPage: number,
): Promise<ReactNode> {
  const { name } = context.collection;
  const { field, days, text } = query;
  const {
    rows: values,
    page,
    total,
  } = await fetchNumberedPage(listFieldValues(context, query), requestedPage, VALUES_PAGE_SIZE);
  if (total === 0 && !text) return null;
  const labelledField = await addManagerLabels(
    context,
    field,
    values.map(({ value }) => value),
  );
  const maxCount = Math.max(...values.flatMap(({ counts }) => counts));
  const rows = values.map(({ value, counts }) => {
    const path = buildValuePath(value, () =>
      buildDirectoryPath(name, { is: [toFilterKey(field.id, value)] }),
    );
    const cells: TableRow["cells"] = { value: formatLineValue(value, labelledField) };
    for (const [index, day] of days.entries()) {
      const count = counts[index] ?? 0;
      const heat = count && Math.round(4 + 30 * Math.sqrt(count / maxCount));
      cells[day] = createCell(HeatCell, { count, heat, href: path && `${path}&on=${day}` });
    }
    return { id: toRowId(value), cells };
  });
  const actions = (
    <>
      <SearchBox label="Find a value" />
      <ExportMenu view="values" collection={name} params={{ field: field.name }} label="Export values" />
    </>
  );
  return (
    <Section
      title="Values over time"
      description={`The number of those ${getPopulationLabel(context)} with each value`}
      actions={actions}
    >
      <DataTable
        pinned
        embedded
        className="heat-table"
        label="Values over time"
        defaultSort={`-${days.at(-1)}`}
        columns={[
          {
            id: "value",
            header: "Value",
            sort: "asc",
            holdsValues: true,
            className: "w-56 min-w-36 max-w-36 sm:max-w-56",
          },
          ...days.map(buildDayColumn),
        ]}
        rows={rows}
        empty={<Empty title="No values match" />}
        footer={<Pager page={page} pageSize={VALUES_PAGE_SIZE} total={total} noun="value" />}
      />
    </Section>
  );
}

function buildDayColumn(day: string): TableColumn {
  const header = (
    <>
      {formatDay(day).slice(0, -5)} <span className="block font-normal">{day.slice(0, 4)}</span>
    </>
  );
  return { id: day, header, sort: "desc", numeric: true };
}
