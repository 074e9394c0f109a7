import type { Metadata } from "next";
import Form from "next/form";
import { createLoader, parseAsArrayOf, parseAsInteger } from "nuqs/server";
import type { ReactNode } from "react";
import { getPageContext } from "#app/_server/page-context.ts";
import { requireAdminSession } from "#app/_server/session.ts";
import { Confirmation } from "#components/admin/erase/confirmation.tsx";
import { RetentionPanel } from "#components/admin/erase/retention-panel.tsx";
import { RunList } from "#components/admin/run-list.tsx";
import { Button } from "#components/ui/button.tsx";
import { Callout } from "#components/ui/callout.tsx";
import { TextField } from "#components/ui/form-field.tsx";
import { PageFrame } from "#components/ui/page-frame.tsx";
import { Panel } from "#components/ui/panel.tsx";
import { buildAdminCollectionPath } from "#components/ui/paths.ts";
import type { CollectionPageProps } from "#components/ui/url-params.ts";
import { parseAsText } from "#components/ui/url-params.ts";
import { getRetentionYears, retentionYearsSchema } from "#lib/erasure/retention.ts";
import { MAX_ID_LENGTH } from "#lib/ingest/row-mapper.ts";
import { isActive } from "#lib/jobs/run.ts";
import { listRuns } from "#lib/sources/status.ts";

export const metadata: Metadata = { title: "Erase" };

const loadParams = createLoader({
  id: parseAsText,
  run: parseAsArrayOf(parseAsInteger).withDefault([]),
  years: parseAsInteger,
});

export default async function ErasePage({ params, searchParams }: CollectionPageProps): Promise<ReactNode> {
  const { app, viewer } = await requireAdminSession();
  const [context, query] = await Promise.all([getPageContext(params), loadParams(searchParams)]);
  const { name, source, noun } = context.collection;
  const id = query.id.trim().slice(0, MAX_ID_LENGTH);
  const [sourceRuns, selectedRuns] = await Promise.all([
    listRuns(app, viewer, { source, kinds: ["erase"], limit: 10 }),
    query.run.length > 0 ? listRuns(app, viewer, { ids: query.run, kinds: ["erase"] }) : [],
  ]);
  const runs = [...selectedRuns.filter((run) => run.source !== source), ...sourceRuns];
  // With linked records, the result is "done" only when every run is.
  const selectedRun = selectedRuns.find(({ status }) => status !== "done") ?? selectedRuns[0];
  return (
    <PageFrame
      title={`Erase from ${name}`}
      description={`Export or permanently remove everything about one ${noun.one}.`}
    >
      <div className="grid max-w-2xl gap-4">
        {selectedRun?.status === "done" && (
          <Callout tone="good">
            Erased, and removed from the disk. Later syncs and imports leave them out.
          </Callout>
        )}
        {selectedRun && isActive(selectedRun) && (
          <Callout tone="accent">
            {selectedRun.status === "queued"
              ? "Waiting for the source's earlier runs to finish."
              : "Erasing…"}
          </Callout>
        )}
        {selectedRun && !isActive(selectedRun) && selectedRun.status !== "done" && (
          <Callout tone="bad">
            {selectedRun.failures[0]?.message ?? `The erasure was ${selectedRun.status}.`}
          </Callout>
        )}
        <Form
          action={buildAdminCollectionPath(name, "erase")}
          prefetch={false}
          className="flex items-end gap-2"
        >
          <TextField
            key={id}
            label={`The ${noun.one}'s id`}
            name="id"
            defaultValue={id}
            autoComplete="off"
            required
          />
          <Button type="submit">Find</Button>
        </Form>
        {id && <Confirmation services={app} context={context} id={id} />}
        <RetentionPanel
          context={context}
          currentYears={getRetentionYears(app, viewer, name)}
          previewYears={retentionYearsSchema.safeParse(query.years).data}
        />
      </div>
      {runs.length > 0 && (
        <Panel flush title="Latest erasures and purges">
          <RunList runs={runs} now={app.now()} />
        </Panel>
      )}
    </PageFrame>
  );
}
