import { createCountColumn, createRoleColumns, ENTITY_COLUMNS } from "#lib/exports/columns.ts";
import type { Exporter } from "#lib/exports/exporter.ts";
import { type Column, createRowStream } from "#lib/exports/row-stream.ts";
import {
  type NamedOrgChange,
  type OrgMember,
  resolveOrgChanges,
  streamOrgMembers,
} from "#lib/queries/org/list-org-members.ts";
import { formatIsoDate } from "#lib/time.ts";
import { loadOrg, selectChanges, selectListedPeople } from "./load-org.ts";
import { loadOrgParams } from "./params.ts";

const CHANGE_COLUMNS: Column<NamedOrgChange>[] = [
  ...ENTITY_COLUMNS,
  { header: "change", getValue: ({ kind }) => kind },
  { header: "old_manager_id", getValue: ({ oldManager }) => oldManager?.id ?? "" },
  { header: "old_manager", getValue: ({ oldManager }) => oldManager?.name ?? "" },
  { header: "new_manager_id", getValue: ({ newManager }) => newManager?.id ?? "" },
  { header: "new_manager", getValue: ({ newManager }) => newManager?.name ?? "" },
];

export const exportOrg: Exporter = async (context, query) => {
  const page = await loadOrg(context, loadOrgParams(query));
  const dates = [page.params.vs, formatIsoDate(page.chart.asOf)];
  if (page.params.view === "changes") {
    const changes = await resolveOrgChanges(context, selectChanges(page));
    return {
      ...createRowStream(CHANGE_COLUMNS, () => [changes]),
      keyColumns: ["entity_id", "change", "new_manager_id"],
      dates,
    };
  }
  const columns: Column<OrgMember>[] = [
    ...ENTITY_COLUMNS,
    ...createRoleColumns(context, ["title", "department"]),
    { header: "manager_id", getValue: ({ manager }) => manager?.id ?? "" },
    {
      header: "manager",
      getValue: ({ manager, managerValue, problem }) => (problem ? managerValue : (manager?.name ?? "")),
    },
    { header: "problem", getValue: ({ problem = "" }) => problem },
    createCountColumn("layer", ({ depth }) => depth + 1),
    createCountColumn("direct_reports", (member) => member.directReports),
    createCountColumn("total_reports", (member) => member.totalReports),
  ];
  return {
    ...createRowStream(columns, () => streamOrgMembers(context, page.chart, selectListedPeople(page))),
    keyColumns: ["entity_id", "manager_id", "problem"],
    dates,
  };
};
