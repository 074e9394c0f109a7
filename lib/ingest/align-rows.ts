/**
 * Orders the rows that several imports have for one entity and time. Two imports agree if the rows of one are a
 * subsequence of the other's, in the fields that both report. Matching rows become adjacent, so that a repeat adds no
 * change, and each import's own rows can be read back when another is undone.
 */
import { applyVersion, type EntityState, type Version } from "#lib/storage/version.ts";

export interface DatedRow {
  /** With every reported cell. */
  version: Version;
  /** `version.at`, or the date that it was moved from. See `date-order.ts`. */
  time: number;
  isDate: boolean;
  /** Undefined if the row's import has no sequence column. */
  sequence?: number;
  /** The commit id of the earliest loaded import that has this copy of the row. */
  recordedAt: number;
  /** An undo is restoring it, so later imports have not been applied to it. */
  isRestored?: boolean;
}

/** Rows of different imports that agree with one another, and the union of their cells. */
interface Step {
  rows: DatedRow[];
  cells: EntityState;
}

function createStep(row: DatedRow): Step {
  const cells: EntityState = [];
  applyVersion(cells, row.version);
  return { rows: [row], cells };
}

/** Merges each list into the longest, matching its steps as late as possible. Returns undefined if one does not fit. */
function mergeSteps(lists: readonly Step[][], sourceIdField?: number): Step[] | undefined {
  const countFields = (steps: readonly Step[]): number => steps[0]?.rows[0]?.version.fields.length ?? 0;
  const [merged = [], ...others] = lists.toSorted(
    (a, b) => b.length - a.length || countFields(b) - countFields(a),
  );
  for (const steps of others) {
    let index = merged.length;
    for (const { rows, cells } of steps.toReversed()) {
      const disagrees = (cell: string | undefined, field: number): boolean =>
        field !== sourceIdField && (cells[field] ?? cell) !== cell;
      do index--;
      while (merged[index]?.cells.some(disagrees));
      const step = merged[index];
      if (!step) return undefined;
      step.rows.push(...rows);
      Object.assign(step.cells, cells);
    }
  }
  return merged;
}

/** Returns `rows` in order, or undefined if their imports disagree. */
export function alignRows(
  rows: readonly DatedRow[],
  sourceIdField?: number,
): readonly DatedRow[] | undefined {
  if (rows.length === 1) return rows;
  const splitByImport = (subset: readonly DatedRow[] = []): Step[][] =>
    [...Map.groupBy(subset, ({ version }) => version.origin).values()].map((own) => own.map(createStep));
  const rowsBySequence = Map.groupBy(rows, ({ sequence }) => sequence);
  const sequenced: Step[] = [];
  for (const sequence of [...rowsBySequence.keys()]
    .filter((key) => key !== undefined)
    .sort((a, b) => a - b)) {
    const steps = mergeSteps(splitByImport(rowsBySequence.get(sequence)), sourceIdField);
    if (!steps) return undefined;
    for (const step of steps) sequenced.push(step);
  }
  return mergeSteps([sequenced, ...splitByImport(rowsBySequence.get(undefined))], sourceIdField)?.flatMap(
    (step) => step.rows.sort((a, b) => a.recordedAt - b.recordedAt || a.version.origin - b.version.origin),
  );
}
