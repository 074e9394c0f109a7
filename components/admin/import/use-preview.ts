import { useEffect, useState } from "react";
import type { PreviewEvent } from "#lib/sources/upload-preview.ts";
import type { UploadRequest } from "#lib/sources/uploads.ts";

const DEBOUNCE_MS = 250;

async function streamPreview(
  body: string,
  signal: AbortSignal,
  emitEvent: (event: PreviewEvent) => void,
): Promise<void> {
  const response = await fetch("/admin/import/preview", { method: "POST", body, signal });
  if (response.status === 400 || response.status === 401) return emitEvent({ error: await response.text() });
  if (!response.ok || !response.body) throw new Error(response.statusText);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let partialLine = "";
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    const lines = (partialLine + next.value).split("\n");
    partialLine = lines.pop() ?? "";
    for (const line of lines) emitEvent(JSON.parse(line) as PreviewEvent);
  }
}

/** Streams the preview of `request`. Results arrive one file at a time. */
export function usePreview(
  request: UploadRequest | undefined,
): PreviewEvent & { isCurrent: boolean; retry(): void } {
  const body = request && JSON.stringify(request);
  const [preview, setPreview] = useState<PreviewEvent & { requestBody?: string }>({});
  const [attempt, setAttempt] = useState(0);
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new `attempt` repeats the same request
  useEffect(() => {
    if (!body) return;
    const controller = new AbortController();
    const emitEvent = (event: typeof preview): void => {
      if (controller.signal.aborted) return;
      setPreview((previous) => ({
        ...previous,
        ...event,
        results: { ...(event.inspections ? {} : previous.results), ...event.results },
      }));
    };
    emitEvent({ requestBody: undefined, error: undefined, progress: undefined });
    const timer = setTimeout(async () => {
      await streamPreview(body, controller.signal, emitEvent).catch(() =>
        emitEvent({ error: "The preview failed. Check your connection, and that Fieldtrail is running." }),
      );
      emitEvent({ requestBody: body });
    }, DEBOUNCE_MS);
    return () => {
      clearTimeout(timer);
      controller.abort();
    };
  }, [body, attempt]);
  return {
    ...preview,
    retry: () => setAttempt(attempt + 1),
    isCurrent: body !== undefined && preview.requestBody === body,
  };
}
