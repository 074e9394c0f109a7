import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { requireAdminSession } from "#app/_server/session.ts";
import { ConnectCommand, ConnectForm } from "#components/admin/sources/connect-form.tsx";
import { PageFrame } from "#components/ui/page-frame.tsx";
import { hasConnectForm } from "#lib/connectors/manifest.ts";
import { findManifest } from "#lib/connectors/registry.ts";

interface Props {
  params: Promise<{ kind: string }>;
}

export async function generateMetadata({ params }: Props): Promise<Metadata> {
  return { title: `Connect ${findManifest((await params).kind)?.title ?? "a source"}` };
}

export default async function ConnectPage({ params }: Props): Promise<ReactNode> {
  await requireAdminSession();
  const { kind } = await params;
  const manifest = findManifest(kind);
  if (!manifest?.settingsSchema) notFound();
  const Connect = hasConnectForm(manifest) ? ConnectForm : ConnectCommand;
  return (
    <PageFrame title={`Connect ${manifest.title}`}>
      <div className="grid max-w-4xl grid-cols-1 items-start gap-6 lg:grid-cols-[28rem_1fr]">
        <Connect kind={kind} manifest={manifest} />
        <dl className="grid gap-4">
          {manifest.highlights?.map(([title, text]) => (
            <div key={title}>
              <dt className="font-medium">{title}</dt>
              <dd className="text-muted">{text}</dd>
            </div>
          ))}
        </dl>
      </div>
    </PageFrame>
  );
}
