import type { ComponentType, ReactElement, ReactNode } from "react";
import type { CollectionPageProps, SearchParams } from "#components/ui/url-params.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import type { AppContext } from "#lib/server/app-context.ts";
import { getPageContext } from "./page-context.ts";
import { renderWithSkeleton } from "./render-with-skeleton.tsx";
import { requireSession } from "./session.ts";

interface Options {
  skeleton?: ReactNode;
  /** Rendered above the page. Its query runs at the same time as the page's. */
  Notice?: ComponentType<{ context: QueryContext }>;
}

/** Defines a page under `/c/[name]`. If its parameters include `known`, it reads history as known on that day. */
export function defineCollectionPage<Params extends object>(
  loadParams: (searchParams: SearchParams) => Promise<Params>,
  render: (context: QueryContext, params: Params, app: AppContext) => Promise<ReactElement>,
  { skeleton, Notice }: Options = {},
): (props: CollectionPageProps) => Promise<ReactNode> {
  return async ({ params, searchParams }) => {
    const [{ app }, urlParams] = await Promise.all([requireSession(), loadParams(searchParams)]);
    const context = await getPageContext(params, (urlParams as { known?: string | null }).known);
    const content = renderWithSkeleton(render(context, urlParams, app), skeleton);
    return Notice ? (
      <>
        <Notice context={context} />
        {content}
      </>
    ) : (
      content
    );
  };
}
