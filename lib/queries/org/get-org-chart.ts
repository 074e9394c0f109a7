import { z } from "zod";
import { MANAGER_PLACEHOLDER } from "#lib/catalog/manager-reference.ts";
import { defineQuery, uncheckedArray } from "#lib/clickhouse/query.ts";
import type { NamedEntity } from "../entities/get-assignments.ts";
import { resolveAsOf } from "../inputs.ts";
import { listNeedles, matchManagers } from "../match-managers.ts";
import type { QueryContext } from "../query-context.ts";
import { buildOrgTree, listReports, NO_MANAGER, type OrgTree } from "./org-tree.ts";

/** Why a person whose record names a manager has none in the chart. */
export const ORG_PROBLEMS = ["missing", "ambiguous", "cycle"] as const;
export type OrgProblem = (typeof ORG_PROBLEMS)[number];

/** The people employed at one time. A person is an index into `keys` and the arrays of the tree, in name order. */
interface ReportingLines extends Pick<OrgTree, "managers"> {
  /** A local time. */
  asOf: number;
  /** Entity keys. */
  keys: number[];
  /** Returns undefined if the entity was not employed. */
  findPerson(key: number): number | undefined;
  problems: Map<number, OrgProblem>;
  /** Returns the value of the manager field, and the keys of the entities that match it, employed or not. */
  getManagerMatch(person: number): { value: string; candidates: number[] };
}

export type OrgChart = ReportingLines & OrgTree;

const query = defineQuery("queries/get-reporting-lines", {
  params: z.object({ asOf: z.int(), needles: z.array(z.string()) }),
  row: z.object({
    entities: uncheckedArray<number>(),
    valueIndexes: uncheckedArray<number>(),
    managerValues: uncheckedArray<string>(),
  }),
  readRow: (reader) => ({
    entities: reader.readArray(() => reader.readUInt32()),
    valueIndexes: reader.readArray(() => reader.readUInt32()),
    managerValues: reader.readStringArray(),
  }),
});

/** With `needles`, people are unordered, and only manager values that contain a needle are resolved. */
async function loadReportingLines(
  context: QueryContext,
  asOf: number,
  needles?: string[],
): Promise<ReportingLines> {
  const [row] = await context.select(query, { asOf, needles: needles ?? [] });
  const { entities: keys = [], valueIndexes = [], managerValues = [] } = row ?? {};
  const indexByKey = new Int32Array(keys.reduce((a, b) => Math.max(a, b), 0) + 1).fill(NO_MANAGER);
  for (let person = 0; person < keys.length; person++) indexByKey[keys[person] as number] = person;
  const findPerson = (key: number): number | undefined =>
    indexByKey[key] === NO_MANAGER ? undefined : indexByKey[key];

  const matches = await matchManagers(context, managerValues, { needles });
  const candidatesByValue = managerValues.map(
    (value) =>
      matches
        .get(value)
        ?.candidates.map(findPerson)
        .filter((person) => person !== undefined) ?? [],
  );
  const isPlaceholder = managerValues.map((value) => MANAGER_PLACEHOLDER.test(value));
  const problems = new Map<number, OrgProblem>();
  const managers = new Int32Array(keys.length).fill(NO_MANAGER);
  for (let person = 0; person < keys.length; person++) {
    const valueIndex = (valueIndexes[person] as number) - 1;
    const candidates = candidatesByValue[valueIndex] as number[];
    if (candidates.length === 1) managers[person] = candidates[0] as number;
    // Of two namesakes, one can be the other's manager.
    else if (candidates.length === 2 && candidates.includes(person))
      managers[person] = candidates[1 - candidates.indexOf(person)] as number;
    else if (candidates.length > 0) problems.set(person, "ambiguous");
    else if (!isPlaceholder[valueIndex]) problems.set(person, "missing");
  }
  const getManagerMatch: OrgChart["getManagerMatch"] = (person) => {
    const value = managerValues[(valueIndexes[person] as number) - 1] as string;
    return { value, candidates: matches.get(value)?.candidates ?? [] };
  };
  return { managers, asOf, keys, findPerson, problems, getManagerMatch };
}

export async function getOrgChart(context: QueryContext, day?: string | null): Promise<OrgChart> {
  const lines = await loadReportingLines(context, resolveAsOf(context, day));
  const tree = buildOrgTree(lines.managers);
  for (const person of tree.cycleRoots) lines.problems.set(person, "cycle");
  return { ...lines, ...tree };
}

/** Counts the current direct reports of `manager` without resolving the other managers. `names` are all its names and emails. */
export async function countDirectReports(
  context: QueryContext,
  manager: NamedEntity,
  names: readonly string[],
): Promise<number> {
  const lines = await loadReportingLines(
    context,
    context.effectiveUntil,
    listNeedles([manager.id, ...names]),
  );
  const person = lines.findPerson(manager.key);
  return person === undefined ? 0 : listReports(lines, person).filter((report) => report !== person).length;
}

export interface OrgSummary {
  managerCount: number;
  /** The mean number of direct reports of those who have any. */
  averageSpan: number;
  /** The number of people at each depth. */
  layers: number[];
}

export function summarizeOrg({ depths, directReports }: OrgChart, people: readonly number[]): OrgSummary {
  const layers: number[] = [];
  let [managerCount, reportCount] = [0, 0];
  for (const person of people) {
    const depth = depths[person] as number;
    const reports = directReports[person] as number;
    layers[depth] = (layers[depth] ?? 0) + 1;
    managerCount += Math.sign(reports);
    reportCount += reports;
  }
  return { managerCount, averageSpan: managerCount && reportCount / managerCount, layers };
}

export const ORG_CHANGE_KINDS = ["joined", "moved", "left"] as const;
export type OrgChangeKind = (typeof ORG_CHANGE_KINDS)[number];

/** The properties are entity keys. */
export interface OrgChange {
  key: number;
  kind: OrgChangeKind;
  oldManager?: number;
  newManager?: number;
}

/** Lists who is in only one of two charts, or has a different manager in them. */
export function compareOrgCharts(before: OrgChart, after: OrgChart): OrgChange[] {
  const findManager = (chart: OrgChart, key: number): number | undefined =>
    chart.keys[chart.managers[chart.findPerson(key) ?? -1] ?? NO_MANAGER];
  // A manager column that appears between the two dates moves nobody.
  const hadManagers = before.problems.size > 0 || before.managers.some((manager) => manager !== NO_MANAGER);
  const changes: OrgChange[] = [];
  for (const key of new Set([...after.keys, ...before.keys])) {
    const [oldManager, newManager] = [findManager(before, key), findManager(after, key)];
    const kind =
      before.findPerson(key) === undefined
        ? "joined"
        : after.findPerson(key) === undefined
          ? "left"
          : hadManagers && oldManager !== newManager && "moved";
    if (kind) changes.push({ key, kind, oldManager, newManager });
  }
  return changes;
}
