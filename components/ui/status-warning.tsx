import type { ReactNode } from "react";
import { isAdmin } from "#lib/auth/viewer.ts";
import { formatQuotedList } from "#lib/errors.ts";
import { listUnknownStatuses } from "#lib/queries/entities/list-unknown-statuses.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import { Callout } from "./callout.tsx";
import { Link } from "./link.tsx";
import { buildAdminCollectionPath } from "./paths.ts";

/** Says that a headcount rests on status values that no rule classifies. */
export async function StatusWarning({ context }: { context: QueryContext }): Promise<ReactNode> {
  const statuses = await listUnknownStatuses(context);
  if (statuses.length === 0) return null;
  return (
    <div className="page pt-4 pb-0">
      <Callout tone="warn">
        <strong className="font-semibold">The headcount may be too high.</strong> These statuses are not
        understood, and count as employed unless a termination date has passed:{" "}
        {formatQuotedList(statuses.map(({ value }) => value))}.{" "}
        {isAdmin(context.viewer) ? (
          <Link
            href={buildAdminCollectionPath(context.collection.name, "display")}
            className="underline print:hidden"
          >
            Classify them
          </Link>
        ) : (
          "An admin can classify them."
        )}
      </Callout>
    </div>
  );
}
