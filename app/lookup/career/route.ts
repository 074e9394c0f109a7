import { handleLookup } from "#app/_server/lookup.ts";
import { loadCareerFacts } from "#components/timeline/load-career-facts.ts";

/** `?collection=NAME&id=ID` */
export function GET(request: Request): Promise<Response> {
  return handleLookup(request, (context, query) => loadCareerFacts(context, query.get("id") ?? ""));
}
