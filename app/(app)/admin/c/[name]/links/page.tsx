import type { Metadata } from "next";
import type { ReactNode } from "react";
import { getPageContext } from "#app/_server/page-context.ts";
import { requireAdminSession } from "#app/_server/session.ts";
import { type FormSide, LinkForm } from "#components/admin/links/link-form.tsx";
import { loadReconcileParams } from "#components/reconcile/params.ts";
import { ConfirmButton } from "#components/ui/confirm-button.tsx";
import { Empty } from "#components/ui/empty.tsx";
import { listFieldChoices } from "#components/ui/field-choices.ts";
import { PageFrame } from "#components/ui/page-frame.tsx";
import { Panel } from "#components/ui/panel.tsx";
import { SelectControl } from "#components/ui/select-control.tsx";
import type { CollectionPageProps } from "#components/ui/url-params.ts";
import { resolveSideFields } from "#lib/queries/links/open-links.ts";
import { suggestLink } from "#lib/queries/links/suggest-link.ts";
import { listReadableCollections, openQueryContext, type QueryContext } from "#lib/queries/query-context.ts";
import type { QueryServices } from "#lib/queries/services.ts";
import { type LinkSide, listLinks } from "#lib/sources/links.ts";
import { deleteLink } from "./actions.ts";

export const metadata: Metadata = { title: "Links" };

/** Replaces the id of a renamed field with its successor's, and that of a blocked field with 0. */
async function buildFormSide(
  services: QueryServices,
  context: QueryContext,
  side: LinkSide,
): Promise<FormSide> {
  const { keyField, enabledField, comparedFields } = await resolveSideFields(services, context, side);
  return {
    collection: context.collection.name,
    fields: listFieldChoices(context),
    keyField: keyField?.id ?? 0,
    enabledField: enabledField?.id ?? 0,
    comparedFields: comparedFields.map((field) => field?.id ?? 0),
  };
}

export default async function LinksPage({ params, searchParams }: CollectionPageProps): Promise<ReactNode> {
  const { app, viewer } = await requireAdminSession();
  const [context, query] = await Promise.all([getPageContext(params), loadReconcileParams(searchParams)]);
  const { id, name } = context.collection;
  const links = listLinks(app, id);
  const findLink = (otherId: number) => links.find(({ other }) => other.collectionId === otherId);
  const candidates = listReadableCollections(app, viewer).filter((record) => record.id !== id);
  const other = candidates.find((record) => record.name === query.with) ?? candidates[0];
  if (!other)
    return (
      <PageFrame title={`Links of ${name}`}>
        <Empty title="There is no other source">
          Import or connect a second source, such as Entra ID, to link to it.
        </Empty>
      </PageFrame>
    );
  const otherContext = await openQueryContext(app, viewer, other.name);
  const storedLink = findLink(other.id);
  const link = storedLink ?? (await suggestLink(context, otherContext));
  const options = candidates.map(
    (record) => [record.name, `${record.name}${findLink(record.id) ? " (linked)" : ""}`] as const,
  );
  const actions = (
    <>
      <SelectControl label="With" param="with" options={options} fallback={other.name} />
      {storedLink && (
        <ConfirmButton
          verb="Remove"
          object={`the link to ${other.name}`}
          action={deleteLink.bind(null, [name, other.name])}
        >
          Its alerts pause. No history is deleted.
        </ConfirmButton>
      )}
    </>
  );
  return (
    <PageFrame
      title={`Links of ${name}`}
      description="A link matches the records of two sources, so that they can be reconciled."
    >
      <div className="max-w-2xl">
        <Panel title={storedLink ? "Edit the link" : "New link"} actions={actions}>
          <LinkForm
            key={other.id}
            own={await buildFormSide(app, context, link.own)}
            other={await buildFormSide(app, otherContext, link.other)}
          />
        </Panel>
      </div>
    </PageFrame>
  );
}
