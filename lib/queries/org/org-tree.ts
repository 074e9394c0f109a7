/** Builds a forest from reporting lines. People are array indexes, and no function recurses. */

export const NO_MANAGER = -1;

export interface OrgTree {
  /** The index of each person's manager, or `NO_MANAGER` for a root. */
  managers: Int32Array;
  /** The number of managers above each person. */
  depths: Int32Array;
  directReports: Int32Array;
  totalReports: Int32Array;
  /** Everyone, each after their manager. */
  topDownOrder: number[];
  /** The people whose reporting line was cut to break a cycle. */
  cycleRoots: Set<number>;
}

/**
 * `reportedManagers` holds each person's manager index, or `NO_MANAGER`. A person who reports to themselves is
 * an ordinary root, since many systems record the chief executive so. A longer cycle is cut at its lowest index.
 */
export function buildOrgTree(reportedManagers: ArrayLike<number>): OrgTree {
  const managers = new Int32Array(reportedManagers).map((manager, person) =>
    manager === person ? NO_MANAGER : manager,
  );
  const cycleRoots = findCycleRoots(managers);
  for (const person of cycleRoots) managers[person] = NO_MANAGER;

  const directReports = new Int32Array(managers.length);
  for (const manager of managers)
    if (manager !== NO_MANAGER) directReports[manager] = (directReports[manager] as number) + 1;

  // A topological order, in which everyone precedes their manager.
  const unvisitedReports = directReports.slice();
  const totalReports = new Int32Array(managers.length);
  const order = listIndexes(directReports, 0);
  for (const person of order) {
    const manager = managers[person] as number;
    if (manager === NO_MANAGER) continue;
    totalReports[manager] = (totalReports[manager] as number) + (totalReports[person] as number) + 1;
    unvisitedReports[manager] = (unvisitedReports[manager] as number) - 1;
    if (unvisitedReports[manager] === 0) order.push(manager);
  }
  const depths = new Int32Array(managers.length);
  const topDownOrder = order.reverse();
  for (const person of topDownOrder)
    if (managers[person] !== NO_MANAGER) depths[person] = (depths[managers[person] as number] as number) + 1;
  return { managers, depths, directReports, totalReports, topDownOrder, cycleRoots };
}

/** Returns the lowest index of each cycle in `managers`. */
function findCycleRoots(managers: Int32Array): Set<number> {
  const roots = new Set<number>();
  const visitedFrom = new Int32Array(managers.length).fill(-1);
  for (let start = 0; start < managers.length; start++) {
    let person = start;
    while (person !== NO_MANAGER && visitedFrom[person] === -1) {
      visitedFrom[person] = start;
      person = managers[person] as number;
    }
    if (person === NO_MANAGER || visitedFrom[person] !== start) continue;
    let lowest = person;
    for (let member = managers[person] as number; member !== person; member = managers[member] as number)
      lowest = Math.min(lowest, member);
    roots.add(lowest);
  }
  return roots;
}

function listIndexes(values: Int32Array, value: number): number[] {
  const indexes: number[] = [];
  for (let index = values.indexOf(value); index >= 0; index = values.indexOf(value, index + 1))
    indexes.push(index);
  return indexes;
}

/** Returns the direct reports of `manager`, or the roots for `NO_MANAGER`, in index order. */
export function listReports({ managers }: Pick<OrgTree, "managers">, manager: number): number[] {
  return listIndexes(managers, manager);
}

/** Returns the managers above `person`, starting with the root. */
export function listAncestors({ managers }: OrgTree, person: number): number[] {
  const ancestors: number[] = [];
  for (
    let manager = managers[person] as number;
    manager !== NO_MANAGER;
    manager = managers[manager] as number
  )
    ancestors.push(manager);
  return ancestors.reverse();
}

/** Returns `person` and everyone below them, in index order. */
export function listSubtree({ managers, topDownOrder }: OrgTree, person: number): number[] {
  const isInside = new Int32Array(managers.length);
  for (const other of topDownOrder)
    isInside[other] = other === person ? 1 : (isInside[managers[other] as number] ?? 0);
  return listIndexes(isInside, 1);
}
