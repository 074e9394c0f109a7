import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireSession } from "#app/_server/session.ts";
import { EndpointReference } from "#components/account/endpoint-reference.tsx";
import { getButtonClass } from "#components/ui/button.tsx";
import { ButtonLink } from "#components/ui/link.tsx";
import { PageFrame } from "#components/ui/page-frame.tsx";
import { ENDPOINTS } from "#lib/api/endpoints.ts";
import { MAX_REQUESTS_PER_MINUTE } from "#lib/api/handle-request.ts";
import { listReadableCollections } from "#lib/queries/query-context.ts";

export const metadata: Metadata = { title: "API reference" };

export default async function ApiReferencePage(): Promise<ReactNode> {
  const { app, viewer } = await requireSession();
  const names = listReadableCollections(app, viewer).map(({ name }) => encodeURIComponent(name));
  return (
    <PageFrame
      title="API reference"
      description={`Read-only JSON, up to ${MAX_REQUESTS_PER_MINUTE} requests a minute. Repeat a list parameter for each of its values.`}
      actions={
        <>
          <ButtonLink href="/account">Your tokens</ButtonLink>
          <a href="/api/v1/openapi.json" className={getButtonClass()}>
            OpenAPI document
          </a>
        </>
      }
    >
      <pre className="wrap-anywhere whitespace-pre-wrap rounded-md border p-3 font-mono text-xs">
        {`curl -H "Authorization: Bearer $TOKEN" "${app.dashboard.url}/api/v1/collections/${names[0] ?? "NAME"}/changes?limit=10"`}
      </pre>
      {names.length > 0 && <p className="wrap-anywhere">NAME is one of: {names.join(", ")}.</p>}
      {ENDPOINTS.map((endpoint) => (
        <EndpointReference key={endpoint.path} endpoint={endpoint} />
      ))}
    </PageFrame>
  );
}
