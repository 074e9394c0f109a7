import { headers } from "next/headers";
import { notFound } from "next/navigation";
import { after } from "next/server";
import { cache } from "react";
import { PATH_HEADER } from "#lib/auth/request.ts";
import { isExpectedError } from "#lib/errors.ts";
import { openQueryContext, type QueryContext } from "#lib/queries/query-context.ts";
import { requireSession } from "./session.ts";

/** Bounds the size of a page. Exports have whole values. */
const MAX_VALUE_LENGTH = 5000;

/** Names the page at `/c/NAME/PAGE/…` or `/admin/c/NAME/PAGE`. Later segments can be ids. */
function describePage(path: string): string {
  const [, page = "directory"] = /\/c\/[^/]+\/([a-z-]+)/.exec(path) ?? [];
  return `${page === "e" ? "record" : page} page`;
}

/** Opens the collection `name` once per request. Responds with 404 if the viewer may not read it. */
const openCachedQueryContext = cache(async (name: string, knownOn: string | null): Promise<QueryContext> => {
  const { app, viewer } = await requireSession();
  try {
    const context = await openQueryContext(app, viewer, name, { maxValueLength: MAX_VALUE_LENGTH, knownOn });
    const detail = describePage((await headers()).get(PATH_HEADER) ?? "");
    // A page streams its panels, so the fields that it reads are known only after the response.
    after(() => context.audit.finish({ action: "read", detail }));
    return context;
  } catch (error) {
    if (isExpectedError(error, "not-found")) notFound();
    throw error;
  }
});

/**
 * Decodes a route parameter of a page or layout. Route handlers and `generateMetadata` receive theirs already
 * decoded.
 */
export function decodeParam(param: string): string {
  try {
    return decodeURIComponent(param);
  } catch {
    notFound();
  }
}

/** Returns the query context of a page under `[name]`, as known on the day `knownOn` if that is set. */
export async function getPageContext(
  params: Promise<{ name: string }>,
  knownOn: string | null = null,
): Promise<QueryContext> {
  return openCachedQueryContext(decodeParam((await params).name), knownOn);
}
