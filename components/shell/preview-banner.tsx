"use client";

import type { ReactNode } from "react";
import { Button } from "#components/ui/button.tsx";
import { PREVIEW_COOKIE } from "#components/ui/preferences.ts";

/** Shows the dashboard as the user with `email` sees it, or ends the preview. The server honours this only for admins. */
export function setPreviewUser(email: string | undefined): void {
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API needs HTTPS
  document.cookie = `${PREVIEW_COOKIE}=${encodeURIComponent(email ?? "")}; path=/; samesite=lax; max-age=${email ? 3600 : 0}`;
  // A full page load discards the router's cache of the other view.
  location.assign(email ? "/" : "/admin/users");
}

export function PreviewBanner({ email }: { email: string }): ReactNode {
  return (
    <aside
      aria-label="Preview"
      className="flex flex-wrap items-center justify-between gap-2 border-b bg-accent/10 px-4 py-1.5 print:hidden"
    >
      <p className="wrap-anywhere">You are seeing what {email} sees.</p>
      <Button onClick={() => setPreviewUser(undefined)}>End preview</Button>
    </aside>
  );
}
