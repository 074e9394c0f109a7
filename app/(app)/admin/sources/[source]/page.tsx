import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { requireAdminSession } from "#app/_server/session.ts";
import { removeSource } from "#app/(app)/admin/actions.ts";
import { RunList } from "#components/admin/run-list.tsx";
import { ConnectionPanels } from "#components/admin/sources/connection-panels.tsx";
import { SchedulePanel } from "#components/admin/sources/schedule-panel.tsx";
import { SensitivePanel } from "#components/admin/sources/sensitive-panel.tsx";
import { SourcePanel } from "#components/admin/sources/source-panel.tsx";
import { StreamsPanel } from "#components/admin/sources/streams-panel.tsx";
import { ActionForm } from "#components/ui/action-form.tsx";
import { TextField } from "#components/ui/form-field.tsx";
import { PageFrame } from "#components/ui/page-frame.tsx";
import { Panel } from "#components/ui/panel.tsx";
import { findManifest } from "#lib/connectors/registry.ts";
import { listRuns, listSourceStatuses } from "#lib/sources/status.ts";

export const metadata: Metadata = { title: "Source settings" };

export default async function SourcePage({
  params,
}: {
  params: Promise<{ source: string }>;
}): Promise<ReactNode> {
  const { app, viewer } = await requireAdminSession();
  const segment = (await params).source;
  const source = (await listSourceStatuses(app, viewer)).find(
    ({ name }) => encodeURIComponent(name) === segment,
  );
  if (!source) notFound();
  const runs = await listRuns(app, viewer, { source: source.name, limit: 10 });
  const manifest = findManifest(source.kind);
  const isPolled = manifest?.getPollIntervalMs !== undefined;
  return (
    <PageFrame title="Source settings">
      <SourcePanel source={source} runs={runs} now={app.now()} />
      {isPolled && <StreamsPanel source={source.name} />}
      {manifest?.settingsSchema && <ConnectionPanels source={source.name} manifest={manifest} />}
      {manifest && <SchedulePanel source={source.name} isPolled={isPolled} />}
      {manifest?.blocksSensitiveClasses && <SensitivePanel source={source.name} />}
      <Panel flush title="Latest runs">
        <RunList runs={runs} now={app.now()} />
      </Panel>
      <Panel
        title="Remove this source"
        description="This deletes all its history, which cannot be fetched again."
      >
        <ActionForm
          action={removeSource}
          hidden={{ source: source.name }}
          submitLabel="Remove source and history"
          tone="danger"
        >
          <TextField name="typed" label="Type the source's name to confirm" autoComplete="off" required />
        </ActionForm>
      </Panel>
    </PageFrame>
  );
}
