import { requireSession } from "#app/_server/session.ts";
import { listSyncProblems } from "#lib/sources/freshness.ts";

export async function GET(): Promise<Response> {
  const { app, viewer } = await requireSession();
  return Response.json(await listSyncProblems(app, viewer));
}
