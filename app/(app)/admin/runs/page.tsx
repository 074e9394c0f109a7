import type { Metadata } from "next";
import { createLoader, parseAsInteger } from "nuqs/server";
import type { ReactNode } from "react";
import { requireAdminSession } from "#app/_server/session.ts";
import { RunList } from "#components/admin/run-list.tsx";
import { ButtonLink } from "#components/ui/link.tsx";
import { PageFrame } from "#components/ui/page-frame.tsx";
import type { SearchParams } from "#components/ui/url-params.ts";
import { listRuns } from "#lib/sources/status.ts";

export const metadata: Metadata = { title: "Runs" };

const PAGE_SIZE = 50;
const loadParams = createLoader({ before: parseAsInteger });

export default async function RunsPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const { app, viewer } = await requireAdminSession();
  const params = await loadParams(searchParams);
  const before =
    params.before && params.before > 0 && Number.isSafeInteger(params.before) ? params.before : undefined;
  const runs = await listRuns(app, viewer, { before, limit: PAGE_SIZE + 1 });
  return (
    <PageFrame title="Runs" description="Every sync, import, rebuild and erasure, newest first.">
      <div className="rounded-lg border bg-surface">
        <RunList runs={runs.slice(0, PAGE_SIZE)} now={app.now()} />
      </div>
      <div className="flex justify-end gap-2">
        {before && <ButtonLink href="/admin/runs">Newest</ButtonLink>}
        {runs.length > PAGE_SIZE && (
          <ButtonLink href={`/admin/runs?before=${runs[PAGE_SIZE - 1]?.id}`}>Older</ButtonLink>
        )}
      </div>
    </PageFrame>
  );
}
