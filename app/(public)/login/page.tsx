import type { Metadata } from "next";
import type { ReactNode } from "react";
import { CredentialsForm } from "#components/sign-in/credentials-form.tsx";
import { SingleSignOnLink } from "#components/sign-in/single-sign-on-link.tsx";
import { Callout } from "#components/ui/callout.tsx";
import type { SearchParams } from "#components/ui/url-params.ts";
import { toLocalPath } from "#lib/auth/request.ts";
import { hasAdmin } from "#lib/auth/sign-in-links.ts";
import { SSO_ERRORS } from "#lib/auth/single-sign-on.ts";
import { getServedApp } from "#lib/server/served-app.ts";
import { signInAction } from "../actions.ts";

export const metadata: Metadata = { title: "Sign in" };

export default async function Login({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const query = await searchParams;
  const app = getServedApp();
  const next = toLocalPath(query.next);
  const [, ssoError] = Object.entries(SSO_ERRORS).find(([key]) => key === query.sso) ?? [];
  return (
    <>
      <h1>Sign in</h1>
      {!hasAdmin(app) && app.settings.allowsPasswords && (
        <Callout tone="accent">
          There is no admin yet. Open the link that Fieldtrail printed in the terminal when it started.
        </Callout>
      )}
      {ssoError && <Callout tone="bad">{ssoError}</Callout>}
      <SingleSignOnLink query={{ next }} />
      {app.settings.allowsPasswords && (
        <CredentialsForm
          action={signInAction}
          hidden={{ next }}
          password={{ autoComplete: "current-password" }}
          submitLabel="Sign in"
        />
      )}
      <p className="text-muted text-xs">Locked out? An admin can send you a new link.</p>
    </>
  );
}
