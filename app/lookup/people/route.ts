import { handleLookup } from "#app/_server/lookup.ts";
import { searchEntities } from "#lib/queries/search/search-entities.ts";

/** `?collection=NAME&q=TEXT` */
export function GET(request: Request): Promise<Response> {
  return handleLookup(request, (context, query) =>
    searchEntities(context, (query.get("q") ?? "").slice(0, 200)),
  );
}
