import type { ReactElement } from "react";
import { Pager } from "#components/data-table/pager.tsx";
import { slicePage } from "#components/data-table/sort-rows.ts";
import { formatCount } from "#components/ui/format.ts";
import { TextLink } from "#components/ui/link.tsx";
import { buildEntityPath } from "#components/ui/paths.ts";
import { formatLineValue } from "#components/ui/value.tsx";
import { listOrgMembers, type OrgMember } from "#lib/queries/org/list-org-members.ts";
import { listAncestors, listReports, NO_MANAGER } from "#lib/queries/org/org-tree.ts";
import { OrgCards, type Person, type Report } from "./cards.tsx";
import type { OrgPage } from "./load-org.ts";

const CARDS_PER_PAGE = 24;
const MAX_NESTED_REPORTS = 4;
const MAX_ANCESTORS = 8;

/** Renders three layers around one person, so the page has the same size for any organization. */
export async function renderTree(page: OrgPage): Promise<ReactElement> {
  const { context, chart, params, buildPath } = page;
  const listLargestFirst = (manager: number): number[] =>
    listReports(chart, manager).sort(
      (a, b) => (chart.totalReports[b] as number) - (chart.totalReports[a] as number),
    );
  const roots = listLargestFirst(NO_MANAGER);
  // Without a focus, the chart starts at the root that has most of the people, or else shows all roots.
  const focus =
    page.focus ??
    roots.slice(0, 1).find((root) => (chart.totalReports[root] as number) + 1 > chart.keys.length / 2);
  const ancestors = focus === undefined ? [] : listAncestors(chart, focus).slice(-MAX_ANCESTORS);
  const { rows: cards, pager } = slicePage(
    focus === undefined ? roots : listLargestFirst(focus),
    params.page,
    CARDS_PER_PAGE,
  );
  const changeKinds = new Map(page.changes.map(({ key, kind }) => [key, kind]));
  const hasChanged = (person: number): boolean => changeKinds.has(chart.keys[person] as number);
  const nestedReports = cards.map((person) =>
    listLargestFirst(person)
      .sort((a, b) => Number(hasChanged(b)) - Number(hasChanged(a)))
      .slice(0, MAX_NESTED_REPORTS),
  );
  const people = [...ancestors, ...(focus === undefined ? [] : [focus]), ...cards, ...nestedReports.flat()];
  const members = new Map(
    (await listOrgMembers(context, chart, people)).map((member, index) => [people[index], member]),
  );
  const getMember = (person: number): OrgMember => members.get(person) as OrgMember;
  const toReport = ({ entity, totalReports }: OrgMember): Report => ({
    href: buildPath({ focus: entity.id }),
    name: formatLineValue(entity.name),
    totalReports,
    change: changeKinds.get(entity.key),
  });
  const toPerson = (member: OrgMember): Person => ({
    ...toReport(member),
    title: formatLineValue(member.title, context.roles.title),
    department: formatLineValue(member.department, context.roles.department),
    problem: member.problem,
  });
  const focused = focus === undefined ? undefined : getMember(focus);
  const hasOtherRoots = page.focus === undefined && focused && roots.length > 1;

  return (
    <section aria-label="Chart" className="min-w-0 rounded-lg border bg-surface">
      <div className="grid grid-cols-1 justify-items-center rounded-lg bg-canvas/60 p-4">
        <OrgCards
          ancestors={ancestors
            .map(getMember)
            .map(toPerson)
            .map(({ href, name, title }) => ({ href, name, title }))}
          focused={
            focused && {
              ...toPerson(focused),
              href: buildEntityPath(context.collection.name, focused.entity.id),
            }
          }
          cards={cards.map(getMember).map((member, index) => ({
            ...toPerson(member),
            reports: (nestedReports[index] ?? []).map(getMember).map(toReport),
            omittedReportCount: member.directReports - MAX_NESTED_REPORTS,
          }))}
          isScoped={Boolean(context.unscoped)}
        />
        {hasOtherRoots && (
          <p className="mt-4">
            <TextLink href={buildPath({ view: "list", layer: 1 })}>
              See all {formatCount(roots.length)} people who have no manager in this chart
            </TextLink>
          </p>
        )}
      </div>
      <Pager
        {...pager}
        noun={
          focused
            ? "direct report"
            : { one: "person has no manager in this chart", many: "people have no manager in this chart" }
        }
      />
    </section>
  );
}
