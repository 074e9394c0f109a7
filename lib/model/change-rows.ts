/** Converts the changes of one entity to rows of the table `changes`. It must agree with sql/model/located-changes.sql. */
import { toLocalTime } from "#lib/time.ts";
import type { AssignmentRow } from "./assignment-rows.ts";
import type { RoleChange } from "./role-changes.ts";

/** A row of sql/model/text-changes.sql. */
export interface TextChange extends RoleChange {
  entity: number;
  seq: number;
  ordinal: number;
  /** It may be a respelling. */
  isUncertain: boolean;
  /** Empty unless the change is uncertain or after the entity's `since`. */
  oldValue: string;
}

/** The keys are the table's columns from `entity` on. */
export type ChangeRow = ReturnType<typeof toChangeRows>[number];

/** `changes` must be in time order. */
export function toChangeRows(
  changes: readonly TextChange[],
  assignments: readonly AssignmentRow[],
  timeZone: string,
) {
  const observedRows = assignments.filter((row) => !row.is_inferred);
  let index = -1;
  return changes.map((change) => {
    while ((observedRows[index + 1]?.changed_at ?? Infinity) <= change.at) index++;
    const assignment = observedRows[index];
    return {
      entity: change.entity,
      field: change.field,
      local_at: toLocalTime(change.at, timeZone),
      changed_at: change.at,
      seq: change.seq,
      opening: change.isOpening,
      old_value: change.oldValue,
      new_value: change.value,
      stated: change.stated,
      recorded_at: change.recordedAt,
      changed_by: change.changedBy,
      department: truncateDimension(assignment?.department),
      location: truncateDimension(assignment?.location),
      absence_ms: assignment?.changed_at === change.at ? assignment.absence_ms : 0,
    };
  });
}

function truncateDimension(text = ""): string {
  return text.length > 200 ? text.replace(/^(.{200}).*/su, "$1") : text;
}
