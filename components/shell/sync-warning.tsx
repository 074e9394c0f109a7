"use client";

import { TriangleAlert } from "lucide-react";
import { usePathname } from "next/navigation";
import { type ReactNode, useEffect, useState } from "react";
import { formatTime } from "#components/ui/format.ts";
import { Link } from "#components/ui/link.tsx";
import { buildAdminCollectionPath, buildAdminSourcePath } from "#components/ui/paths.ts";
import type { SyncProblem } from "#lib/sources/freshness.ts";

const HEADLINES: Record<SyncProblem["kind"], (source: string) => string> = {
  failed: (source) => `The last sync of ${source} failed.`,
  held: (source) => `The last sync of ${source} is held for review.`,
  overdue: (source) => `The sync of ${source} is overdue.`,
};

/**
 * A layout does not re-render on client navigation, so the sync problems are refetched when the pathname
 * changes.
 */
function useProblems(rendered: SyncProblem[]): SyncProblem[] {
  const pathname = usePathname();
  const [latest, setLatest] = useState({ pathname, rendered, problems: rendered });
  if (latest.rendered !== rendered) setLatest({ pathname, rendered, problems: rendered });
  useEffect(() => {
    if (pathname === latest.pathname) return;
    let isCurrent = true;
    fetch("/sync-problems")
      .then((response) => response.json())
      .then((problems) => isCurrent && Array.isArray(problems) && setLatest({ pathname, rendered, problems }))
      .catch(() => undefined);
    return () => {
      isCurrent = false;
    };
  }, [pathname, latest.pathname, rendered]);
  return latest.problems;
}

export function SyncWarning({
  problems: rendered,
  isAdmin,
}: {
  problems: SyncProblem[];
  isAdmin: boolean;
}): ReactNode {
  const problems = useProblems(rendered);
  if (problems.length === 0) return null;
  return (
    <section
      aria-label="Sync warnings"
      className="grid gap-1 border-b bg-warn-soft px-4 py-2 text-warn md:px-6"
    >
      {problems.map(({ source, kind, syncedAt, failure }) => (
        <p key={source} role="status" className="wrap-anywhere flex gap-2">
          <TriangleAlert aria-hidden className="mt-0.5 size-4 shrink-0" />
          <span>
            <strong className="font-semibold">{HEADLINES[kind](source)}</strong>{" "}
            {syncedAt ? `Changes since ${formatTime(syncedAt)} may be missing.` : "Nothing has arrived yet."}{" "}
            {failure && `${failure} `}
            {isAdmin && (
              <Link
                href={
                  kind === "held"
                    ? buildAdminCollectionPath(source, "snapshots")
                    : buildAdminSourcePath(source)
                }
                className="whitespace-nowrap font-medium underline"
              >
                {kind === "held" ? "Review it" : "Open the source"}
              </Link>
            )}
          </span>
        </p>
      ))}
    </section>
  );
}
