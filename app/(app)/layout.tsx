import type { ReactNode } from "react";
import { PreviewBanner } from "#components/shell/preview-banner.tsx";
import { Sidebar } from "#components/shell/sidebar.tsx";
import { SyncWarning } from "#components/shell/sync-warning.tsx";
import { UserMenu } from "#components/shell/user-menu.tsx";
import { isAdmin } from "#lib/auth/viewer.ts";
import { listReadableCollections } from "#lib/queries/query-context.ts";
import { listSyncProblems } from "#lib/sources/freshness.ts";
import { getPreferredCollection, getPreferredTheme } from "../_server/preferences.ts";
import { requireSession } from "../_server/session.ts";

export default async function AppLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const { app, viewer, previewedEmail } = await requireSession();
  const collections = listReadableCollections(app, viewer);
  return (
    <div className="md:pl-52 print:pl-0">
      <a
        href="#main"
        className="popup fixed top-2 left-2 z-50 -translate-y-16 px-3 py-2 focus:translate-y-0 print:hidden"
      >
        Skip to content
      </a>
      <Sidebar
        collections={collections.map(({ id, name, noun, isStaff }) => ({ id, name, noun, isStaff }))}
        preferredId={(await getPreferredCollection(collections))?.id}
        isAdmin={isAdmin(viewer)}
      >
        <UserMenu name={viewer.name} role={viewer.role} theme={await getPreferredTheme()} />
      </Sidebar>
      <main id="main">
        {previewedEmail && <PreviewBanner email={previewedEmail} />}
        <SyncWarning problems={await listSyncProblems(app, viewer)} isAdmin={isAdmin(viewer)} />
        {children}
      </main>
    </div>
  );
}
