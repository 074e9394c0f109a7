import { Inbox } from "lucide-react";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { Welcome } from "#components/shell/welcome.tsx";
import { ErrorState } from "#components/ui/error-state.tsx";
import { buildCollectionPath } from "#components/ui/paths.ts";
import { isAdmin } from "#lib/auth/viewer.ts";
import { listReadableCollections } from "#lib/queries/query-context.ts";
import { getPreferredCollection } from "../_server/preferences.ts";
import { requireSession } from "../_server/session.ts";

export default async function Home(): Promise<ReactNode> {
  const { app, viewer } = await requireSession();
  const collection = await getPreferredCollection(listReadableCollections(app, viewer));
  if (collection) redirect(buildCollectionPath(collection.name, "overview"));
  if (isAdmin(viewer)) return <Welcome />;
  return (
    <ErrorState icon={Inbox} title="Nothing to browse yet">
      Ask an admin to connect a source, or to give you access to one.
    </ErrorState>
  );
}
