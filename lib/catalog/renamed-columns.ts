/**
 * Carries a policy over to a renamed column before its values are stored. A blocked column has no stored values
 * to compare, so columns are matched by their header position and character pattern.
 */
import type { Field, Layout } from "./catalog.ts";
import { type Classification, getClassification, isStricter } from "./classification.ts";

/** More candidate pairs than this indicates an unrelated export. */
const MAX_PAIRS = 40_000;

interface ChangedColumn {
  id: number;
  /** Undefined in a layout of release 0.1.0. */
  pattern?: string;
  /** The preceding column that both layouts have, and the distance from it. */
  position: string;
}

function listColumns({ header, fields, excluded }: Layout): readonly (readonly [number, string?])[] {
  return header ?? [...fields, ...excluded].sort((a, b) => a - b).map((id) => [id]);
}

/** Returns the columns of `layout` that `other` lacks. */
function listChangedColumns(layout: Layout, other: Layout): ChangedColumn[] {
  const sharedIds = new Set(listColumns(other).map(([id]) => id));
  let [anchor, distance] = [0, 0];
  return listColumns(layout).flatMap(([id, pattern]) => {
    [anchor, distance] = sharedIds.has(id) ? [id, 0] : [anchor, distance + 1];
    return distance > 0 ? { id, pattern, position: `${anchor}+${distance}` } : [];
  });
}

/** Maps each column that only `layout` has to the column that only `neighbor` has, at the same position. */
export function listReplacedColumns(layout: Layout, neighbor: Layout): Map<number, number | undefined> {
  const idsByPosition = new Map(
    listChangedColumns(neighbor, layout).map(({ position, id }) => [position, id]),
  );
  return new Map(
    listChangedColumns(layout, neighbor).map(({ id, position }) => [id, idsByPosition.get(position)]),
  );
}

function isSameColumn(a: ChangedColumn, b: ChangedColumn, isOnlyPair: boolean): boolean {
  const isSamePosition = isOnlyPair || a.position === b.position;
  if (a.pattern === undefined || b.pattern === undefined) return isSamePosition;
  return a.pattern === b.pattern && (isSamePosition || /(9.*){7}/.test(a.pattern));
}

/** Returns the fields of two adjacent layouts that must take the stricter classification of their other name. */
export function findInheritedClassifications(fields: readonly Field[], layout: Layout, neighbor: Layout) {
  const [added, removed] = [listChangedColumns(layout, neighbor), listChangedColumns(neighbor, layout)];
  if (added.length * removed.length > MAX_PAIRS) return [];
  const pairs = added.flatMap((a) =>
    removed
      .filter((b) => isSameColumn(a, b, added.length * removed.length === 1))
      .flatMap(
        (b) =>
          [
            [a, b],
            [b, a],
          ] as const,
      ),
  );
  return pairs.flatMap(
    ([{ id, pattern }, other]): { field: Field; source: Field; classification: Classification }[] => {
      const [field, source] = [fields[id - 1], fields[other.id - 1]] as [Field, Field];
      const classification = getClassification(source);
      // A recognized name is weak evidence against a rename, which only a pattern with digits outweighs. Stored
      // fields are also compared by value, in `inheritPoliciesByValue`.
      const isPlausible =
        field.pending || (classification.policy === "blocked" && pattern?.includes("9") && other.pattern);
      return isPlausible && isStricter(classification, getClassification(field))
        ? [{ field, source, classification }]
        : [];
    },
  );
}
