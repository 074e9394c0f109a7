import type { ReactNode } from "react";
import { getPageContext } from "#app/_server/page-context.ts";
import { requireSession } from "#app/_server/session.ts";
import { Callout } from "#components/ui/callout.tsx";
import { Link } from "#components/ui/link.tsx";
import { isAdmin } from "#lib/auth/viewer.ts";
import { countHiddenPendingFields } from "#lib/sources/fields.ts";

/** Warnings that the collection's pages may be out of date or incomplete. */
export default async function Notices({ params }: { params: Promise<{ name: string }> }): Promise<ReactNode> {
  const [{ app, viewer }, context] = await Promise.all([requireSession(), getPageContext(params)]);
  const hasActiveRun = app.runs.listActive().some(({ source }) => source === context.collection.source);
  const hiddenCount = await countHiddenPendingFields(app, context);
  const accessNotes = [
    context.unscoped &&
      `Your access is limited to some ${context.collection.noun.many}. Every list and figure covers only them.`,
    hiddenCount === 1 && "1 field is hidden until an admin has reviewed it.",
    hiddenCount > 1 && `${hiddenCount} fields are hidden until an admin has reviewed them.`,
  ].filter(Boolean);
  return (
    <div className="page gap-2 pt-4 pb-0 empty:hidden">
      {context.isBehind && (
        <Callout tone="warn">
          <strong className="font-semibold">History is behind.</strong> Newer data is safely stored, but is
          not shown yet. {hasActiveRun ? "A run is updating it now." : "The next sync or rebuild updates it."}{" "}
          {isAdmin(viewer) && (
            <Link href="/admin" className="underline print:hidden">
              See the runs
            </Link>
          )}
        </Callout>
      )}
      {accessNotes.length > 0 && <Callout>{accessNotes.join(" ")}</Callout>}
    </div>
  );
}
