import type { Metadata } from "next";
import type { ReactNode } from "react";
import { getPageContext } from "#app/_server/page-context.ts";
import { requireAdminSession } from "#app/_server/session.ts";
import { LatestRun } from "#components/admin/latest-run.tsx";
import { ActionButton } from "#components/ui/action-button.tsx";
import { ActionForm } from "#components/ui/action-form.tsx";
import { Button } from "#components/ui/button.tsx";
import { TextField } from "#components/ui/form-field.tsx";
import { Link } from "#components/ui/link.tsx";
import { PageFrame } from "#components/ui/page-frame.tsx";
import { Panel } from "#components/ui/panel.tsx";
import { buildEntityPath } from "#components/ui/paths.ts";
import type { CollectionPageProps } from "#components/ui/url-params.ts";
import { listDuplicateEntities } from "#lib/queries/entities/list-duplicate-entities.ts";
import { listEntityMerges } from "#lib/sources/entities.ts";
import { listRuns } from "#lib/sources/status.ts";
import { mergeEntities, unmergeEntity } from "./actions.ts";

export const metadata: Metadata = { title: "Merges" };

export default async function MergesPage({ params }: CollectionPageProps): Promise<ReactNode> {
  const { app, viewer } = await requireAdminSession();
  const context = await getPageContext(params);
  const { name: collection, source } = context.collection;
  const runs = await listRuns(app, viewer, { source, kinds: ["entities"], limit: 1 });
  const [suggestions, merges] = await Promise.all([
    listDuplicateEntities(context),
    listEntityMerges(app, viewer, collection),
  ]);
  const renderLink = (id: string): ReactNode => (
    <Link href={buildEntityPath(collection, id)} className="underline">
      {id}
    </Link>
  );
  return (
    <PageFrame
      title={`Merges in ${collection}`}
      description="When one person has had two ids, merging shows one timeline under the new id. It can be reversed."
    >
      <LatestRun runs={runs} now={app.now()} />
      {suggestions.length > 0 && (
        <Panel
          flush
          title="Leavers who seem to have a new id"
          description="Each pair has the same name and email."
        >
          <ul aria-label="Suggested merges" className="row-list">
            {suggestions.map(({ oldId, newId, name }) => (
              <li key={`${oldId} ${newId}`}>
                <span className="wrap-anywhere grow basis-0">
                  <bdi className="mr-2 font-medium">{name}</bdi> {renderLink(oldId)} → {renderLink(newId)}
                </span>
                <ActionButton
                  aria-label={`Merge ${oldId} into ${newId}`}
                  action={mergeEntities.bind(null, { collection, oldId, newId })}
                >
                  Merge
                </ActionButton>
              </li>
            ))}
          </ul>
        </Panel>
      )}
      <Panel title="Merge two ids">
        <ActionForm
          action={mergeEntities}
          className="grid items-end gap-3 sm:grid-cols-[1fr_1fr_auto]"
          hidden={{ collection }}
        >
          <TextField required label="Old id" name="oldId" autoComplete="off" />
          <TextField required label="New id" name="newId" autoComplete="off" />
          <Button type="submit" tone="primary">
            Merge
          </Button>
        </ActionForm>
      </Panel>
      {merges.length > 0 && (
        <Panel flush title="Merged ids">
          <ul aria-label="Merged ids" className="row-list">
            {merges.map(({ oldId, newId }) => (
              <li key={oldId}>
                <span className="wrap-anywhere grow basis-0">
                  {oldId} → {renderLink(newId)}
                </span>
                <ActionButton
                  aria-label={`Unmerge ${oldId}`}
                  action={unmergeEntity.bind(null, { collection, oldId })}
                >
                  Unmerge
                </ActionButton>
              </li>
            ))}
          </ul>
        </Panel>
      )}
    </PageFrame>
  );
}
