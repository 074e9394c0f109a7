import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAdminSession } from "#app/_server/session.ts";
import { BackupStatus } from "#components/admin/backup-status.tsx";
import { RunList } from "#components/admin/run-list.tsx";
import { SourcePanel } from "#components/admin/sources/source-panel.tsx";
import { DemoButton } from "#components/shell/demo-button.tsx";
import { Empty } from "#components/ui/empty.tsx";
import { ButtonLink } from "#components/ui/link.tsx";
import { PageFrame } from "#components/ui/page-frame.tsx";
import { Panel } from "#components/ui/panel.tsx";
import { listRuns, listSourceStatuses } from "#lib/sources/status.ts";

export const metadata: Metadata = { title: "Sources" };

const ADD_SOURCE_LINKS = [
  ["/admin/connect", "Connect a source"],
  ["/admin/import", "Import files"],
] as const;

export default async function SourcesPage(): Promise<ReactNode> {
  const { app, viewer } = await requireAdminSession();
  const [sources, runs] = await Promise.all([
    listSourceStatuses(app, viewer),
    listRuns(app, viewer, { limit: 10 }),
  ]);
  const addSourceLinks = ADD_SOURCE_LINKS.map(([path, label]) => (
    <ButtonLink key={path} href={path}>
      {label}
    </ButtonLink>
  ));
  const allRuns = (
    <ButtonLink href="/admin/runs" tone="ghost">
      All runs
    </ButtonLink>
  );
  return (
    <PageFrame title="Sources" actions={addSourceLinks}>
      <BackupStatus services={app} />
      {sources.length === 0 && (
        <Empty title="No sources yet" actions={<DemoButton />}>
          Connect an account, or import the exports you already have.
        </Empty>
      )}
      {sources.map((source) => (
        <SourcePanel key={source.name} source={source} runs={runs} now={app.now()} hasSettingsLink />
      ))}
      <Panel flush title="Latest runs" actions={allRuns}>
        <RunList runs={runs} now={app.now()} />
      </Panel>
    </PageFrame>
  );
}
