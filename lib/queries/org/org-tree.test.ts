import * as fc from "fast-check";
import { expect, test } from "vitest";
import { buildOrgTree, listAncestors, listSubtree, NO_MANAGER } from "./org-tree.ts";

/** Everyone reachable from `person` by following `managers`. */
function walkUp(managers, person) {
  const visited = new Set();
  for (let next = managers[person]; next !== NO_MANAGER && !visited.has(next); next = managers[next])
    visited.add(next);
  return [...visited];
}

test("matches a brute-force tree for any reporting lines, with cycles cut at their lowest index", async () => {
  const reportingLines = fc
    .integer({ min: 1, max: 25 })
    .chain((size) => fc.array(fc.integer({ min: -1, max: size - 1 }), { minLength: size, maxLength: size }));
  await fc.assert(
    fc.property(reportingLines, (reported) => {
      const people = [...reported.keys()];
      const isCut = (person) =>
        Math.min(...walkUp(reported, person)) === person && walkUp(reported, person).includes(person);
      const managers = people.map((person) => (isCut(person) ? NO_MANAGER : reported[person]));
      const tree = buildOrgTree(reported);
      expect([...tree.managers]).toEqual(managers);
      expect([...tree.cycleRoots].toSorted((a, b) => a - b)).toEqual(
        people.filter((person) => isCut(person) && reported[person] !== person),
      );
      for (const person of people) {
        expect(listSubtree(tree, person)).toEqual(
          people.filter((other) => other === person || walkUp(managers, other).includes(person)),
        );
        expect(listAncestors(tree, person)).toEqual(walkUp(managers, person).reverse());
        expect([tree.depths[person], tree.directReports[person], tree.totalReports[person]]).toEqual([
          walkUp(managers, person).length,
          managers.filter((manager) => manager === person).length,
          people.filter((other) => walkUp(managers, other).includes(person)).length,
        ]);
      }
    }),
    { seed: 17, numRuns: 200 },
  );
});

test("handles a cycle of 100,000 people", () => {
  const size = 100_000;
  const tree = buildOrgTree(Array.from({ length: size }, (_, person) => (person + 1) % size));
  expect([tree.totalReports[0], tree.depths[1]]).toEqual([size - 1, size - 1]);
});
