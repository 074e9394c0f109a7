import type { ReactNode } from "react";
import { Empty } from "#components/ui/empty.tsx";
import { EmptyCollection } from "#components/ui/empty-collection.tsx";
import { formatDate } from "#components/ui/format.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";

/** The empty state of an unfiltered list of changes. */
export function NoChanges({ context, actions }: { context: QueryContext; actions?: ReactNode }): ReactNode {
  if (context.isEmpty) return <EmptyCollection context={context} />;
  const [first, second] = context.snapshots;
  return first && !second ? (
    <Empty title="Changes need two snapshots" actions={actions}>
      There is one so far, of {formatDate(first.at)}. What differs in the next will appear here.
    </Empty>
  ) : (
    <Empty title="No changes" actions={actions}>
      No value changed in this time.
    </Empty>
  );
}
