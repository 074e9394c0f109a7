import { requireAdminSession } from "#app/_server/session.ts";
import { type PreviewEvent, previewUploads } from "#lib/sources/upload-preview.ts";
import { uploadRequestSchema } from "#lib/sources/uploads.ts";

/**
 * Streams preview events as JSON Lines. This is a route handler because a server action cannot be aborted.
 */
export async function POST(request: Request): Promise<Response> {
  const { app, viewer } = await requireAdminSession();
  const input = uploadRequestSchema.safeParse(await request.json().catch(() => undefined));
  if (!input.success) return new Response(input.error.issues[0]?.message, { status: 400 });
  const abortController = new AbortController();
  const events = new ReadableStream<Uint8Array>({
    start(stream) {
      const emitEvent = (event: PreviewEvent): void => {
        if (!abortController.signal.aborted) stream.enqueue(Buffer.from(`${JSON.stringify(event)}\n`));
      };
      previewUploads(app, viewer, input.data, abortController.signal, emitEvent).then(
        () => abortController.signal.aborted || stream.close(),
        (error: unknown) => stream.error(error),
      );
    },
    cancel: () => abortController.abort(),
  });
  // `X-Accel-Buffering` stops a reverse proxy from buffering the stream.
  const headers = {
    "Content-Type": "application/x-ndjson",
    "X-Accel-Buffering": "no",
  };
  return new Response(events, { headers });
}
