/** Follows a role through the columns that have held it, as when an export renames `Status` to `Employment Status`. */
import { z } from "zod";
import type { Field, Layout } from "./catalog.ts";
import { splitNameIntoWords } from "./name-patterns.ts";
import { listReplacedColumns } from "./renamed-columns.ts";

export const successionSchema = z.object({
  /** The field of the latest column, which stands for the role. */
  field: z.int(),
  /** The fields of all columns, including `field`. */
  columns: z.array(z.int()),
  /** The columns are synonyms, and no import has two of them. Otherwise a scope or group keeps to its own column. */
  isRename: z.boolean().default(false),
  /** The snapshots in which the role has another column than before, starting with the first that has any. */
  handovers: z.array(z.object({ at: z.int(), commit: z.int(), column: z.int() })),
});
export type Succession = z.infer<typeof successionSchema>;

/** Consecutive imports that have the same columns. */
export interface ImportGroup {
  /** The earliest UTC time. */
  at: number;
  layout: Layout;
  /** The reported fields. A merged field is represented by its target. */
  fieldIds: ReadonlySet<number>;
  /** The first import, unless the imports are dated rows. */
  snapshot?: { at: number; commit: number };
}

/** Whether an import has the field `a` but not the field `b`. */
export function occursWithout(imports: readonly ImportGroup[], a: Field, b: Field): boolean {
  return imports.some(({ fieldIds }) => fieldIds.has(a.id) && !fieldIds.has(b.id));
}

/**
 * Consecutive imports that lack a column, before one that has it. The entities that start in a gap get their first values
 * at its end. Those are no events, and apply from each entity's start. Times are UTC.
 */
export const columnGapSchema = z.object({
  /** It is `Number.MIN_SAFE_INTEGER` if the earliest import lacks the column. */
  from: z.int(),
  to: z.int(),
  /** The first values arrive by this time. It is `to`, except that in dated rows each arrives with its entity's next row. */
  until: z.int(),
});
export type ColumnGap = z.infer<typeof columnGapSchema>;

/**
 * Lists the gaps in which no import has any of `columns`. Files of dated rows overlap, so they have only a leading gap.
 * A gap after the last import with them never ends, and is included only if one of its imports has one of `substitutes`.
 */
export function listColumnGaps(
  imports: readonly ImportGroup[],
  columns: number[],
  substitutes: number[] = [],
): ColumnGap[] {
  const gaps: ColumnGap[] = [];
  let from: number | undefined;
  for (const [index, { at, fieldIds, snapshot }] of imports.entries()) {
    if (columns.some((id) => fieldIds.has(id))) {
      if (from !== undefined) gaps.push({ from, to: at, until: snapshot ? at : Number.MAX_SAFE_INTEGER });
      if (!snapshot) return gaps;
      from = undefined;
    } else from ??= index > 0 ? at : Number.MIN_SAFE_INTEGER;
  }
  const hasSubstitute = ({ at, fieldIds }: ImportGroup): boolean =>
    at >= (from ?? Infinity) && substitutes.some((id) => fieldIds.has(id));
  if (from !== undefined && imports.some(hasSubstitute))
    gaps.push({ from, to: Number.MAX_SAFE_INTEGER, until: Number.MAX_SAFE_INTEGER });
  return gaps;
}

/** The words that extend a name without changing its meaning, unlike "Previous", "Review" or "Head". */
const NEUTRAL_WORDS = /\b(current|primary|official|work|job|employee|employment|worker|staff|hr|new)\b/g;

/** Lists the columns that replace `field` in a header, or that it replaces, and whose name adds only neutral words. */
function listExtendedNames(field: Field, fields: readonly Field[], imports: readonly ImportGroup[]): Field[] {
  const getWords = ({ name }: Field): string =>
    splitNameIntoWords(name).replace(NEUTRAL_WORDS, "").replaceAll(" ", "");
  const replacementIds = imports.flatMap(({ layout, fieldIds }, index) =>
    [imports[index - 1], imports[index + 1]].flatMap((neighbor) =>
      neighbor && fieldIds.has(field.id) && !neighbor.fieldIds.has(field.id)
        ? (listReplacedColumns(layout, neighbor.layout).get(field.id) ?? [])
        : [],
    ),
  );
  return fields.filter(
    (other) =>
      replacementIds.includes(other.id) &&
      other.sensitivity === field.sensitivity &&
      getWords(other) === getWords(field),
  );
}

/**
 * Returns the succession that includes the first of `candidates`, unless it is the role's only column. A candidate that
 * always accompanies a better one, as `Division` does `Department`, is a different column and never takes its role.
 * One with another `getDomain` can only precede the best, whose values would otherwise all start from empty.
 */
export function findSuccession(
  candidates: readonly Field[],
  fields: readonly Field[],
  imports: readonly ImportGroup[],
  getDomain: (field: Field) => string = () => "",
): Succession | undefined {
  const [best] = candidates;
  if (!best) return undefined;
  const columns = [best];
  const findColumn = ({ fieldIds }: ImportGroup): number | undefined =>
    columns.find(({ id }) => fieldIds.has(id))?.id;
  if (imports.every(findColumn)) return undefined;
  const extendedNames = candidates.flatMap((field) => listExtendedNames(field, fields, imports));
  const hasSameDomain = (field: Field): boolean => getDomain(field) === getDomain(best);
  const precedesBest = ({ id, policy }: Field): boolean =>
    policy === best.policy &&
    imports.findLastIndex(({ fieldIds }) => fieldIds.has(id)) <
      imports.findIndex(({ fieldIds }) => fieldIds.has(best.id));
  for (const candidate of [...candidates.slice(1), ...extendedNames]) {
    if (!hasSameDomain(candidate) && !precedesBest(candidate)) continue;
    const fillsGap = imports.some((group) => group.fieldIds.has(candidate.id) && !findColumn(group));
    if (fillsGap && columns.every((column) => occursWithout(imports, column, candidate)))
      columns.push(candidate);
  }
  if (columns.length < 2) return undefined;
  const handovers = imports
    .flatMap((group) => {
      const column = findColumn(group);
      return column && group.snapshot ? { ...group.snapshot, column } : [];
    })
    .filter(({ column }, index, all) => column !== all[index - 1]?.column);
  const field = imports.map(findColumn).findLast(Boolean) as number;
  const isRename =
    columns.every(hasSameDomain) &&
    imports.every(({ fieldIds }) => columns.filter(({ id }) => fieldIds.has(id)).length < 2);
  return { field, columns: columns.map(({ id }) => id), isRename, handovers };
}

interface HasSuccessions {
  successions: readonly Succession[];
}

/** Returns the field that now has the role of the field `id`, which is `id` itself unless it was succeeded. */
export function getSuccessorId({ successions }: HasSuccessions, id: number): number {
  return successions.find(({ columns }) => columns.includes(id))?.field ?? id;
}

/** Like `getSuccessorId`, but returns undefined unless `id` is one of the names of a renamed column. */
export function findRenamedId({ successions }: HasSuccessions, id: number): number | undefined {
  return successions.find(({ columns, isRename }) => isRename && columns.includes(id))?.field;
}

/** Returns the field whose column had the role of the field `id` at the UTC time `at`. */
export function getRoleColumnAt({ successions }: HasSuccessions, id: number, at: number): number {
  const handovers = successions.find(({ field }) => field === id)?.handovers;
  return handovers?.findLast((handover) => handover.at <= at)?.column ?? id;
}

/** Returns `id` and the fields whose role it has taken. */
export function listRoleColumns({ successions }: HasSuccessions, id: number): number[] {
  return successions.find(({ field }) => field === id)?.columns ?? [id];
}

/** A viewer needs every column that has had the role of the field `id` to read the role. */
export function canReadRole(
  roles: HasSuccessions,
  id: number,
  readableFields: ReadonlyMap<number, Field>,
): boolean {
  return listRoleColumns(roles, id).every((column) => readableFields.has(column));
}
