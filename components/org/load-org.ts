import { findEntity } from "#lib/queries/entities/find-entity.ts";
import type { NamedEntity } from "#lib/queries/entities/get-assignments.ts";
import {
  compareOrgCharts,
  getOrgChart,
  type OrgChange,
  type OrgChart,
  summarizeOrg,
} from "#lib/queries/org/get-org-chart.ts";
import { listSubtree } from "#lib/queries/org/org-tree.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import { buildOrgPath, type OrgParams } from "./params.ts";

export interface OrgPage {
  context: QueryContext;
  params: OrgParams;
  chart: OrgChart;
  focusEntity?: NamedEntity;
  /** The index of `focusEntity`, if they were employed on the chart's date. */
  focus?: number;
  /** The focused person's organization, or else everyone. */
  people: number[];
  summary: ReturnType<typeof summarizeOrg>;
  /** The changes from the earlier to the later of the two dates that affect `people`. Empty without `params.vs`. */
  changes: OrgChange[];
  /** Returns this page's URL with `changed` applied, and the filters and page number reset. */
  buildPath(changed: Partial<OrgParams>): string;
}

export async function loadOrg(context: QueryContext, params: OrgParams): Promise<OrgPage> {
  const [chart, otherChart, focusEntity] = await Promise.all([
    getOrgChart(context, params.on),
    params.vs ? getOrgChart(context, params.vs) : undefined,
    params.focus === null ? undefined : findEntity(context, params.focus),
  ]);
  const focus = focusEntity && chart.findPerson(focusEntity.key);
  const people = focus === undefined ? chart.keys.map((_, person) => person) : listSubtree(chart, focus);
  let changes: OrgChange[] = [];
  if (otherChart) {
    changes =
      otherChart.asOf <= chart.asOf
        ? compareOrgCharts(otherChart, chart)
        : compareOrgCharts(chart, otherChart);
    if (focusEntity && focus !== undefined) {
      const keys = new Set(
        [chart, otherChart].flatMap((datedChart) =>
          listSubtree(datedChart, datedChart.findPerson(focusEntity.key) ?? -1).map(
            (person) => datedChart.keys[person],
          ),
        ),
      );
      changes = changes.filter(({ key }) => keys.has(key));
    }
  }
  const { view, on, vs } = params;
  const buildPath = (changed: Partial<OrgParams>): string =>
    buildOrgPath(context.collection.name, { view, on, vs, focus: params.focus, ...changed });
  return {
    context,
    params,
    chart,
    focusEntity,
    focus,
    people,
    summary: summarizeOrg(chart, people),
    changes,
    buildPath,
  };
}

/** A row scope can hide a manager who is employed, so "missing" does not count for a scoped viewer. */
export function isUnresolved({ chart, context }: OrgPage, person: number): boolean {
  const problem = chart.problems.get(person);
  return problem !== undefined && !(problem === "missing" && context.unscoped);
}

/** Applies the filters and the sort order of the list view. */
export function selectListedPeople(page: OrgPage): number[] {
  const { chart, people, params } = page;
  const { layer, minSpan, maxSpan, only, sort } = params;
  const matches = people.filter((person) => {
    const span = chart.directReports[person] as number;
    return (
      (layer === null || chart.depths[person] === layer - 1) &&
      span >= (minSpan ?? 0) &&
      span <= (maxSpan ?? Infinity) &&
      (only !== "problems" || isUnresolved(page, person)) &&
      (only !== "reports" || person !== page.focus)
    );
  });
  if (/^-?name$/.test(sort)) return sort === "name" ? matches : matches.reverse();
  const sortColumns = new Map([
    ["layer", chart.depths],
    ["direct", chart.directReports],
    ["total", chart.totalReports],
  ]);
  const column = sortColumns.get(sort.replace(/^-/, ""));
  const [values, direction] = column ? [column, sort.startsWith("-") ? -1 : 1] : [chart.totalReports, -1];
  return matches.sort((a, b) => direction * ((values[a] as number) - (values[b] as number)));
}

export function selectChanges({ changes, params }: OrgPage): OrgChange[] {
  return changes.filter(({ kind }) => !params.change || kind === params.change);
}
