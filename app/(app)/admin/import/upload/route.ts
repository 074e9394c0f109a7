import { requireAdminSession } from "#app/_server/session.ts";
import { isExpectedError } from "#lib/errors.ts";
import { discardUploads, receiveUpload } from "#lib/sources/uploads.ts";

/** Streams the request body to disk as the file `?name=`, and responds with its upload token. */
export async function POST(request: Request): Promise<Response> {
  const { app, viewer } = await requireAdminSession();
  const file = {
    name: new URL(request.url).searchParams.get("name") ?? "",
    size: Number(request.headers.get("content-length")),
    bytes: (request.body ?? new Blob().stream()) as unknown as AsyncIterable<Uint8Array>,
  };
  try {
    return new Response(await receiveUpload(app, viewer, file, request.signal));
  } catch (error) {
    if (!isExpectedError(error) && !request.signal.aborted) throw error;
    return new Response((error as Error).message, { status: 400 });
  }
}

/** Deletes uploads. The request body is a space-separated list of upload tokens. */
export async function DELETE(request: Request): Promise<Response> {
  const { app, viewer } = await requireAdminSession();
  await discardUploads(app, viewer, (await request.text()).split(" "));
  return new Response(null, { status: 204 });
}
