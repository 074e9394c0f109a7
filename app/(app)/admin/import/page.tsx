import type { Metadata } from "next";
import { createLoader, parseAsInteger, parseAsString } from "nuqs/server";
import type { ReactNode } from "react";
import { requireAdminSession } from "#app/_server/session.ts";
import { PendingFields } from "#components/admin/fields/pending-fields.tsx";
import { MAX_LISTED_PENDING_FIELDS } from "#components/admin/fields/policies.ts";
import { Importer } from "#components/admin/import/importer.tsx";
import { RunList } from "#components/admin/run-list.tsx";
import { capitalize } from "#components/ui/format.ts";
import { ButtonLink } from "#components/ui/link.tsx";
import { PageFrame } from "#components/ui/page-frame.tsx";
import { Panel } from "#components/ui/panel.tsx";
import { buildAdminCollectionPath, buildCollectionPath } from "#components/ui/paths.ts";
import type { SearchParams } from "#components/ui/url-params.ts";
import { isActive } from "#lib/jobs/run.ts";
import { listPendingFields } from "#lib/sources/fields.ts";
import { acceptsFiles } from "#lib/sources/import-plan.ts";
import { listRuns, listSourceStatuses } from "#lib/sources/status.ts";

export const metadata: Metadata = { title: "Import" };

const loadParams = createLoader({ source: parseAsString, run: parseAsInteger });

export default async function ImportPage({
  searchParams,
}: {
  searchParams: SearchParams;
}): Promise<ReactNode> {
  const { app, viewer } = await requireAdminSession();
  const query = await loadParams(searchParams);
  const [sourceStatuses, [run]] = await Promise.all([
    listSourceStatuses(app, viewer),
    query.run === null ? [] : listRuns(app, viewer, { ids: [query.run] }),
  ]);
  const sources = sourceStatuses.filter(({ kind }) => acceptsFiles(kind)).map(({ name }) => name);
  const isImported = run && !isActive(run) && sources.includes(run.source);
  const pendingFields =
    isImported && (await listPendingFields(app, viewer, run.source, MAX_LISTED_PENDING_FIELDS));
  const nextStepLinks = isImported && (
    <>
      {(["fields", "snapshots", "display"] as const).map((page) => (
        <ButtonLink key={page} href={buildAdminCollectionPath(run.source, page)} tone="ghost">
          {capitalize(page)}
        </ButtonLink>
      ))}
      <ButtonLink href={buildCollectionPath(run.source)} tone="primary">
        Browse history
      </ButtonLink>
    </>
  );
  return (
    <PageFrame
      title="Import files"
      description="Add exports in any order, old ones too. Nothing is stored until you have seen the preview."
    >
      {run && (
        <Panel flush title={`Import into ${run.source}`} actions={nextStepLinks}>
          <RunList runs={[run]} now={app.now()} />
        </Panel>
      )}
      {pendingFields && <PendingFields collection={run.source} {...pendingFields} />}
      <Importer sources={sources} initialSource={query.source ?? undefined} />
    </PageFrame>
  );
}
