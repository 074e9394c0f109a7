import { z } from "zod";
import type { Field } from "#lib/catalog/catalog.ts";
import { MANAGER_PLACEHOLDER } from "#lib/catalog/manager-reference.ts";
import { defineQuery, uncheckedArray } from "#lib/clickhouse/query.ts";
import { getOrgChart, type OrgChart, type OrgProblem } from "#lib/queries/org/get-org-chart.ts";
import { listAncestors, listReports, NO_MANAGER } from "#lib/queries/org/org-tree.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import type { Finding } from "../finding.ts";

const formerReportsQuery = defineQuery("quality/former-reports", {
  params: z.object({ entities: uncheckedArray<number>() }),
  row: z.object({ entity: z.int() }),
});
type ManagerMatch = ReturnType<OrgChart["getManagerMatch"]>;

/** Explains why each root of the org chart has no manager, unless the root is the head of the organization. */
export async function findReportingProblems(context: QueryContext): Promise<Finding[]> {
  const chart = await getOrgChart(context);
  const roots = listReports(chart, NO_MANAGER);
  const isUnmanaged = ({ value, candidates }: ManagerMatch): boolean =>
    candidates.length === 0 && MANAGER_PLACEHOLDER.test(value);
  const getReportCount = (person: number): number => chart.totalReports[person] as number;
  const plainRoots = roots.filter((person) => !chart.problems.has(person));
  const largestReportCount = plainRoots.map(getReportCount).reduce((a, b) => Math.max(a, b), 1);
  // Most people have no manager if the field is optional, and then an empty one is no fault.
  const isManagerRequired =
    roots.map(chart.getManagerMatch).filter(isUnmanaged).length <= chart.keys.length / 2;
  // A row scope can hide a manager, and the reports of the head.
  const isScoped = Boolean(context.unscoped);
  // They head an organization of their own, unless they have lost a manager.
  const otherHeads = new Set(
    plainRoots
      .filter(
        (person) => getReportCount(person) < largestReportCount && (getReportCount(person) > 0 || isScoped),
      )
      .map((person) => chart.keys[person] as number),
  );
  if (otherHeads.size > 0)
    for (const { entity } of await context.select(formerReportsQuery, { entities: [...otherHeads] }))
      otherHeads.delete(entity);
  const field = context.roles.manager as Field;

  return roots.flatMap((person) => {
    const match = chart.getManagerMatch(person);
    const problem = chart.problems.get(person);
    const value = isUnmanaged(match) ? "" : match.value;
    if (problem === "missing" && isScoped && match.candidates.length === 0) return [];
    const isHead =
      getReportCount(person) === largestReportCount || otherHeads.has(chart.keys[person] as number);
    if (!problem && (isHead || !(value || isManagerRequired))) return [];
    return {
      evidence: [{ field, value: match.value }],
      signature: [match.value],
      ...describeProblem(chart, person, problem, { ...match, value }),
    };
  });
}

function describeProblem(
  chart: OrgChart,
  person: number,
  problem: OrgProblem | undefined,
  { value, candidates }: ManagerMatch,
): Pick<Finding, "check" | "problem" | "entities"> {
  const entity = chart.keys[person] as number;
  const others = candidates.filter((key) => key !== entity);
  if (problem === "cycle") {
    const manager = others.map(chart.findPerson).find((other) => other !== undefined) ?? person;
    const members = [...listAncestors(chart, manager).slice(1), manager].reverse();
    const entities = [entity, ...members.map((member) => chart.keys[member] as number)];
    return { check: "cycle", problem: "Their reporting line leads back to them", entities };
  }
  if (!problem && value) return { check: "cycle", problem: "They are their own manager", entities: [entity] };
  const reason =
    problem === "ambiguous"
      ? "Their manager could be any of several people"
      : others.length > 0
        ? "Their manager is not employed"
        : value
          ? "Their manager matches no record"
          : "They have no manager";
  return { check: "manager", problem: reason, entities: [entity, ...others] };
}
