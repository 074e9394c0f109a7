import type { Metadata } from "next";
import { createSerializer } from "nuqs/server";
import type { ReactNode } from "react";
import { requireAdminSession } from "#app/_server/session.ts";
import { auditParams, loadAuditParams } from "#components/admin/audit/params.ts";
import { AUDIT_COLUMNS, buildAuditCells } from "#components/admin/audit/rows.tsx";
import { DataTable } from "#components/data-table/data-table.tsx";
import { Pager } from "#components/data-table/pager.tsx";
import { DateControl } from "#components/ui/date-control.tsx";
import { Empty } from "#components/ui/empty.tsx";
import { ExportMenu } from "#components/ui/export-menu.tsx";
import { FilterBar } from "#components/ui/filter-bar.tsx";
import { ButtonLink } from "#components/ui/link.tsx";
import { PageFrame } from "#components/ui/page-frame.tsx";
import { SearchBox } from "#components/ui/search-box.tsx";
import { SelectControl } from "#components/ui/select-control.tsx";
import type { SearchParams } from "#components/ui/url-params.ts";
import { AUDIT_ACTIONS } from "#lib/audit/actions.ts";
import { createFieldLabeler, getAuditPage } from "#lib/queries/list-audit-entries.ts";

export const metadata: Metadata = { title: "Audit log" };

const PATH = "/admin/audit";
const PAGE_SIZE = 100;
const serialize = createSerializer(auditParams);
const FILTERS = {
  actor: "Who",
  action: "What",
  target: "Source",
  record: "Record",
  field: "Restricted field",
  since: "From",
  until: "To",
};
export default async function AuditPage({
  searchParams,
}: {
  searchParams: SearchParams;
}): Promise<ReactNode> {
  const { app, viewer } = await requireAdminSession();
  const { page, ...filter } = await loadAuditParams(searchParams);
  const { entries, total, actors, targets, fields } = await getAuditPage(app, viewer, filter, {
    offset: (page - 1) * PAGE_SIZE,
    limit: PAGE_SIZE,
  });
  const getLabel = await createFieldLabeler(app);
  const fieldOptions = fields
    .map((name): [string, string] => [name, getLabel(name)])
    .sort(([, a], [, b]) => a.localeCompare(b));
  const chipValues = {
    ...filter,
    action: filter.action && AUDIT_ACTIONS[filter.action],
    field: filter.field && getLabel(filter.field),
  };
  const chips = (Object.keys(FILTERS) as (keyof typeof FILTERS)[]).flatMap((key) => {
    const value = chipValues[key];
    return value ? { label: FILTERS[key], value, href: serialize(PATH, { ...filter, [key]: null }) } : [];
  });
  const toOptions = (values: string[]): [string, string][] => values.map((value) => [value, value]);
  const clearLink = <ButtonLink href={PATH}>Clear filters</ButtonLink>;
  return (
    <PageFrame
      title="Audit log"
      description="Who signed in, saw which people and restricted fields, and changed which setting, newest first."
      actions={<ExportMenu view="audit" />}
    >
      <FilterBar chips={chips} clearHref={PATH}>
        <SelectControl label="Who" param="actor" options={[["", "Anyone"], ...toOptions(actors)]} />
        <SelectControl
          label="What"
          param="action"
          options={[["", "Anything"], ...Object.entries(AUDIT_ACTIONS)]}
        />
        <SelectControl label="Source" param="target" options={[["", "Any"], ...toOptions(targets)]} />
        <SelectControl label="Restricted field" param="field" options={[["", "Any"], ...fieldOptions]} />
        <SearchBox label="A record's exact id" param="record" />
        <div className="flex flex-wrap gap-2">
          <DateControl label="From" param="since" />
          <DateControl label="To" param="until" />
        </div>
      </FilterBar>
      <DataTable
        stacked
        label="Audit log"
        columns={AUDIT_COLUMNS}
        rows={entries.map((entry) => ({
          id: `${entry.at}/${entry.seq}`,
          cells: buildAuditCells(entry, getLabel),
        }))}
        empty={<Empty title="No entries match" actions={clearLink} />}
        footer={
          <Pager page={page} pageSize={PAGE_SIZE} total={total} noun={{ one: "entry", many: "entries" }} />
        }
      />
    </PageFrame>
  );
}
