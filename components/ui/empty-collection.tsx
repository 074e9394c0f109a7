import type { ReactNode } from "react";
import { isAdmin } from "#lib/auth/viewer.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import { Empty } from "./empty.tsx";
import { formatDay } from "./format.ts";
import { ButtonLink } from "./link.tsx";

/** The empty state of a collection without history. */
export function EmptyCollection({ context }: { context: QueryContext }): ReactNode {
  if (context.knownOn)
    return (
      <Empty title={`Nothing was known on ${formatDay(context.knownOn)}`}>
        The first sync or import was later. What counts is the day of the import, not the date of its data.
      </Empty>
    );
  const adminLink = isAdmin(context.viewer) && (
    <ButtonLink href="/admin" tone="primary">
      Sync or import
    </ButtonLink>
  );
  return (
    <Empty title={`No ${context.collection.noun.many} yet`} actions={adminLink}>
      They appear here once the first sync or import is done.
    </Empty>
  );
}
