import type { ReactElement } from "react";
import { DataTable, type TableColumn } from "#components/data-table/data-table.tsx";
import { Pager } from "#components/data-table/pager.tsx";
import { slicePage } from "#components/data-table/sort-rows.ts";
import { Empty } from "#components/ui/empty.tsx";
import { EmptyCollection } from "#components/ui/empty-collection.tsx";
import { ExportMenu } from "#components/ui/export-menu.tsx";
import { capitalize, formatQuantity } from "#components/ui/format.ts";
import { ButtonLink } from "#components/ui/link.tsx";
import { PageFrame } from "#components/ui/page-frame.tsx";
import { buildAdminCollectionPath, buildCollectionPath } from "#components/ui/paths.ts";
import { SearchBox } from "#components/ui/search-box.tsx";
import { isAdmin } from "#lib/auth/viewer.ts";
import { CHANGE_KINDS } from "#lib/queries/changes/change-filter.ts";
import { listFieldSummaries } from "#lib/queries/fields/list-field-summaries.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import { buildFieldsQuery, type FieldsParams } from "./params.ts";
import { buildFieldRow } from "./rows.tsx";

const COLUMNS: TableColumn[] = [
  { id: "label", header: "Field", sort: "asc", className: "w-full max-sm:max-w-60 max-sm:min-w-60" },
  ...["changes", ...CHANGE_KINDS].map((id) => ({
    id,
    header: capitalize(id),
    sort: "desc" as const,
    numeric: true,
    className: id === "changes" ? "font-medium sm:min-w-28" : "sm:min-w-28",
  })),
  { id: "last", header: "Last changed", sort: "desc", numeric: true, className: "min-w-36 text-muted" },
];

export async function renderFields(context: QueryContext, params: FieldsParams): Promise<ReactElement> {
  const { name } = context.collection;
  const fields = await listFieldSummaries(context, buildFieldsQuery(params));
  const { rows, pager } = slicePage(fields, params.page);
  const clearLink = <ButtonLink href={buildCollectionPath(name, "fields")}>Clear the search</ButtonLink>;
  return (
    <PageFrame
      title="Fields"
      description={`${formatQuantity(context.fields.length, "field")} and their changes, without opening values`}
      actions={
        <>
          {isAdmin(context.viewer) && (
            <ButtonLink href={buildAdminCollectionPath(name, "fields")}>Manage fields</ButtonLink>
          )}
          <ExportMenu view="fields" collection={name} />
        </>
      }
    >
      <SearchBox label="Find a field" />
      <DataTable
        label="Fields"
        defaultSort="-changes"
        columns={COLUMNS}
        rows={rows.map((summary) => buildFieldRow(name, summary))}
        empty={
          context.isEmpty ? (
            <EmptyCollection context={context} />
          ) : (
            <Empty title="No fields match" actions={clearLink} />
          )
        }
        footer={<Pager {...pager} noun="field" />}
      />
    </PageFrame>
  );
}
