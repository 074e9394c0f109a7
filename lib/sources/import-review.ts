/** Reports what an admin should decide after files were imported. */
import { scheduler } from "#lib/auth/viewer.ts";
import type { Notice } from "#lib/ingest/result.ts";
import { listDuplicateEntities } from "#lib/queries/entities/list-duplicate-entities.ts";
import { listUnknownStatuses } from "#lib/queries/entities/list-unknown-statuses.ts";
import { openQueryContext } from "#lib/queries/query-context.ts";
import type { QueryServices } from "#lib/queries/services.ts";

/** Call it after the model is updated. It searches for duplicates only if `mayHaveDuplicates` is true. */
export async function listReviewNotices(
  services: QueryServices,
  name: string,
  mayHaveDuplicates: boolean,
): Promise<Notice[]> {
  const context = await openQueryContext(services, scheduler, name);
  const [statuses, duplicates] = await Promise.all([
    listUnknownStatuses(context),
    mayHaveDuplicates ? listDuplicateEntities(context) : [],
  ]);
  return [
    statuses.length > 0 && {
      code: "unknown-statuses",
      message: `"${context.roles.status?.name}" has status values that are not understood (${statuses.length}). They count as employed, unless a termination date has passed. Classify them on the Display page.`,
    },
    duplicates.length > 0 && {
      code: "duplicate-entities",
      message:
        "Some leavers seem to have joined again under a new id. Review them on the Merges page, or use `entity merge NAME OLD NEW`.",
      // One id per row, so that erasure finds each.
      rows: duplicates.flatMap(({ oldId, newId }) => [
        { id: oldId, reason: "left" },
        { id: newId, reason: "seems to be the same person" },
      ]),
    },
  ].filter((notice) => typeof notice === "object");
}
