import type { ReactElement } from "react";
import { type Cell, createCell } from "#components/data-table/cell.tsx";
import { LinkCell } from "#components/data-table/cell-components.tsx";
import { buildCountCell, buildEntityCell } from "#components/data-table/cells.tsx";
import { DataTable, type TableColumn } from "#components/data-table/data-table.tsx";
import { Pager } from "#components/data-table/pager.tsx";
import { slicePage } from "#components/data-table/sort-rows.ts";
import { Diff } from "#components/ui/diff.tsx";
import { Empty } from "#components/ui/empty.tsx";
import { formatFieldLabel } from "#components/ui/field-label.ts";
import { ButtonLink } from "#components/ui/link.tsx";
import { formatLineValue, Value } from "#components/ui/value.tsx";
import { listOrgMembers, resolveOrgChanges } from "#lib/queries/org/list-org-members.ts";
import { ChangeBadge, ProblemBadge } from "./badges.tsx";
import { type OrgPage, selectChanges, selectListedPeople } from "./load-org.ts";

/** The record can still name a manager, who is not employed or is ambiguous. */
const NO_MANAGER_LABEL = "None in the chart";

const PEOPLE = { one: "person", many: "people" };

export async function renderList(page: OrgPage): Promise<ReactElement> {
  const { context, chart, params, buildPath } = page;
  const { roles } = context;
  const { rows, pager } = slicePage(selectListedPeople(page), params.page);
  const columns: TableColumn[] = [
    { id: "name", header: "Name", sort: "asc", className: "max-w-56" },
    ...(["title", "department"] as const).flatMap((role) =>
      roles[role]
        ? { id: role, header: formatFieldLabel(roles[role]), holdsValues: true, className: "max-w-52" }
        : [],
    ),
    { id: "manager", header: "Manager", className: "w-full" },
    { id: "layer", header: "Layer", sort: "asc", numeric: true },
    { id: "direct", header: "Direct reports", sort: "desc", numeric: true },
    { id: "total", header: "Total reports", sort: "desc", numeric: true },
  ];
  const members = await listOrgMembers(context, chart, rows);
  const buildManagerCell = ({ manager, managerValue, problem }: (typeof members)[number]): Cell =>
    manager
      ? createCell(LinkCell, {
          text: formatLineValue(manager.name),
          href: buildPath({ view: "chart", focus: manager.id }),
        })
      : problem && (
          <span className="flex items-center gap-2">
            <Value line value={managerValue} />{" "}
            <ProblemBadge problem={problem} isScoped={Boolean(context.unscoped)} />
          </span>
        );
  return (
    <DataTable
      pinned
      embedded
      label="Reporting lines"
      defaultSort="-total"
      columns={columns}
      rows={members.map((member) => ({
        id: member.entity.id,
        cells: {
          name: buildEntityCell(context, member.entity),
          title: roles.title && formatLineValue(member.title, roles.title),
          department: roles.department && formatLineValue(member.department, roles.department),
          manager: buildManagerCell(member),
          layer: member.depth + 1,
          direct: buildCountCell(member.directReports, () =>
            buildPath({ view: "chart", focus: member.entity.id }),
          ),
          total: buildCountCell(member.totalReports, () =>
            buildPath({ focus: member.entity.id, only: "reports" }),
          ),
        },
      }))}
      empty={
        <Empty title="Nobody matches" actions={<ButtonLink href={buildPath({})}>Clear filters</ButtonLink>} />
      }
      footer={<Pager {...pager} noun={PEOPLE} />}
    />
  );
}

export async function renderChanges(page: OrgPage): Promise<ReactElement> {
  const { context, params } = page;
  const { rows, pager } = slicePage(selectChanges(page), params.page);
  return (
    <DataTable
      embedded
      stacked
      label="Changes between the dates"
      columns={[
        { id: "name", header: "Name", className: "max-w-56" },
        { id: "change", header: "Change" },
        { id: "manager", header: "Manager", stackedLabel: "Manager", className: "w-full" },
      ]}
      rows={(await resolveOrgChanges(context, rows)).map(({ entity, kind, oldManager, newManager }) => ({
        id: entity.id,
        cells: {
          name: buildEntityCell(context, entity),
          change: <ChangeBadge kind={kind} />,
          manager:
            kind === "moved" ? (
              <Diff
                line
                from={oldManager?.name ?? NO_MANAGER_LABEL}
                to={newManager?.name ?? NO_MANAGER_LABEL}
              />
            ) : (
              <Value line value={(oldManager ?? newManager)?.name ?? NO_MANAGER_LABEL} />
            ),
        },
      }))}
      empty={
        params.vs ? (
          <Empty title="No changes between these dates" />
        ) : (
          <Empty title="Choose a date to compare with">
            The list shows who joined, who left and who has a different manager.
          </Empty>
        )
      }
      footer={<Pager {...pager} noun={PEOPLE} />}
    />
  );
}
