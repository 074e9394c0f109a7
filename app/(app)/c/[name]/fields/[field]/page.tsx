import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { decodeParam, getPageContext } from "#app/_server/page-context.ts";
import { renderWithSkeleton } from "#app/_server/render-with-skeleton.tsx";
import { renderFieldHistory } from "#components/field/field-history.tsx";
import { loadFieldParams } from "#components/field/params.ts";
import { formatFieldLabel } from "#components/ui/field-label.ts";
import { PageSkeleton, Skeleton, TableSkeleton } from "#components/ui/skeleton.tsx";
import type { SearchParams } from "#components/ui/url-params.ts";
import { truncateText } from "#components/ui/value.tsx";
import { type Field, normalizeName } from "#lib/catalog/catalog.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";

interface Props {
  params: Promise<{ name: string; field: string }>;
  searchParams: SearchParams;
}

/** Responds with 404 both for an unknown field and for one that the viewer may not read. */
function requireField({ fields }: QueryContext, fieldName: string): Field {
  return (
    fields.find(({ name }) => name === fieldName) ??
    fields.find(({ name }) => normalizeName(name) === normalizeName(fieldName)) ??
    notFound()
  );
}

export async function generateMetadata({ params }: Props): Promise<Metadata> {
  return {
    title: truncateText(formatFieldLabel(requireField(await getPageContext(params), (await params).field))),
  };
}

export default async function FieldPage({ params, searchParams }: Props): Promise<ReactNode> {
  const [context, urlParams] = await Promise.all([getPageContext(params), loadFieldParams(searchParams)]);
  const field = requireField(context, decodeParam((await params).field));
  const skeleton = (
    <PageSkeleton>
      <Skeleton className="h-67" />
      <TableSkeleton rows={8} />
    </PageSkeleton>
  );
  return renderWithSkeleton(renderFieldHistory(context, field, urlParams), skeleton);
}
