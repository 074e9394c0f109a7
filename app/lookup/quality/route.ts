import { handleLookup } from "#app/_server/lookup.ts";
import { requireSession } from "#app/_server/session.ts";
import { countFindings } from "#lib/quality/list-findings.ts";

/** `?collection=NAME` */
export function GET(request: Request): Promise<Response> {
  return handleLookup(request, async (context) => [
    ...(await countFindings((await requireSession()).app, context)),
  ]);
}
