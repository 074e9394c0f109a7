import type { Metadata } from "next";
import { createLoader } from "nuqs/server";
import type { ReactNode } from "react";
import { getPageContext } from "#app/_server/page-context.ts";
import { requireAdminSession } from "#app/_server/session.ts";
import { LatestRun } from "#components/admin/latest-run.tsx";
import { DatedFiles, HeldSnapshots, Snapshots } from "#components/admin/snapshots/snapshot-lists.tsx";
import { ButtonLink } from "#components/ui/link.tsx";
import { PageFrame } from "#components/ui/page-frame.tsx";
import { type CollectionPageProps, parseAsPage } from "#components/ui/url-params.ts";
import { acceptsFiles } from "#lib/sources/import-plan.ts";
import { getSource } from "#lib/sources/registry.ts";
import { listSnapshots } from "#lib/sources/snapshots.ts";
import { listRuns } from "#lib/sources/status.ts";

export const metadata: Metadata = { title: "Snapshots" };

const loadParams = createLoader({ page: parseAsPage, files: parseAsPage });

export default async function SnapshotsPage({
  params,
  searchParams,
}: CollectionPageProps): Promise<ReactNode> {
  const { app, viewer } = await requireAdminSession();
  const [{ collection, timeZone }, query] = await Promise.all([
    getPageContext(params),
    loadParams(searchParams),
  ]);
  const { name, source } = collection;
  // Runs are read first: if one finishes between the two reads, the page still sees it as active and
  // refreshes.
  const runs = await listRuns(app, viewer, { source, kinds: ["undo", "review"], limit: 1 });
  const { snapshots, held, datedFiles } = await listSnapshots(app, viewer, name);
  return (
    <PageFrame
      title={`Snapshots of ${name}`}
      description="Each is a complete listing at one time. Undoing one leaves history as if it had never arrived."
      actions={
        acceptsFiles(getSource(app, source).kind) && (
          <ButtonLink href={`/admin/import?source=${encodeURIComponent(source)}`}>Import files</ButtonLink>
        )
      }
    >
      <LatestRun runs={runs} now={app.now()} />
      {held.length > 0 && <HeldSnapshots collection={name} timeZone={timeZone} held={held} />}
      <Snapshots collection={name} timeZone={timeZone} snapshots={snapshots} page={query.page} />
      {datedFiles.length > 0 && (
        <DatedFiles collection={name} timeZone={timeZone} files={datedFiles} page={query.files} />
      )}
    </PageFrame>
  );
}
