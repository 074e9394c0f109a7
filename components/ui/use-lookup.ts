import { useEffect, useState } from "react";

export interface Lookup<Data> {
  /** The latest response. It is retained while the next request is pending. */
  data?: Data;
  /** Whether `data` belongs to an earlier URL. */
  pending: boolean;
  failed: boolean;
}

/** Short enough to be imperceptible, and long enough to skip most keystrokes of a fast typist. */
const DEBOUNCE_MS = 60;

/** Fetches JSON from a `/lookup` URL, and refetches with a debounce when `url` changes. */
export function useLookup<Data>(url: string | undefined): Lookup<Data> {
  const [last, setLast] = useState<{ url: string; data?: Data }>();
  useEffect(() => {
    if (!url) return;
    const controller = new AbortController();
    const timer = setTimeout(async () => {
      const data = await fetch(url, { signal: controller.signal, redirect: "error" })
        .then((response) => (response.ok ? (response.json() as Promise<Data>) : undefined))
        .catch(() => undefined);
      if (!controller.signal.aborted) setLast({ url, data });
    }, DEBOUNCE_MS);
    return () => {
      clearTimeout(timer);
      controller.abort();
    };
  }, [url]);
  if (!url) return { pending: false, failed: false };
  const pending = last?.url !== url;
  return { data: last?.data, pending, failed: !pending && last?.data === undefined };
}
