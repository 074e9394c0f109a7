import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { decodeParam, getPageContext } from "#app/_server/page-context.ts";
import { renderWithSkeleton } from "#app/_server/render-with-skeleton.tsx";
import { requireSession } from "#app/_server/session.ts";
import { loadEntityPage } from "#components/timeline/entity-page.ts";
import { renderEntityPage } from "#components/timeline/entity-view.tsx";
import { loadLinkedPages } from "#components/timeline/load-linked-pages.ts";
import { loadEntityParams } from "#components/timeline/query.ts";
import { UnknownEntity } from "#components/timeline/unknown-entity.tsx";
import { capitalize } from "#components/ui/format.ts";
import { PageSkeleton, Skeleton, TableSkeleton } from "#components/ui/skeleton.tsx";
import type { SearchParams } from "#components/ui/url-params.ts";
import { findEntity } from "#lib/queries/entities/find-entity.ts";

interface Props {
  params: Promise<{ name: string; id: string }>;
  searchParams: SearchParams;
}

/** The title has the id, not the name, because erasure cannot remove titles from browser history. */
export async function generateMetadata({ params }: Props): Promise<Metadata> {
  const { noun } = (await getPageContext(params)).collection;
  return { title: `${capitalize(noun.one)} ${(await params).id.slice(0, 60)}` };
}

export default async function EntityPage({ params, searchParams }: Props): Promise<ReactNode> {
  const urlParams = await loadEntityParams(searchParams);
  const context = await getPageContext(params, urlParams.known);
  const id = decodeParam((await params).id).trim();
  const entity = await findEntity(context, id);
  if (!entity)
    return context.knownOn ? (
      <UnknownEntity collection={context.collection} id={id} knownOn={context.knownOn} />
    ) : (
      notFound()
    );
  context.audit.begin({ action: "view", entityId: entity.id, entityKey: entity.key });
  const { app } = await requireSession();
  const content = loadEntityPage(context, entity, urlParams).then(async (page) =>
    renderEntityPage(page, await loadLinkedPages(app, page)),
  );
  return renderWithSkeleton(
    content,
    <PageSkeleton>
      <Skeleton className="h-64 w-full" />
      <TableSkeleton rows={8} />
    </PageSkeleton>,
  );
}
