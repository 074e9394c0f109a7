import type { Metadata } from "next";
import type { ReactNode } from "react";
import { joinAction } from "#app/(public)/actions.ts";
import { CredentialsForm } from "#components/sign-in/credentials-form.tsx";
import { SingleSignOnLink } from "#components/sign-in/single-sign-on-link.tsx";
import { Link } from "#components/ui/link.tsx";
import { MIN_PASSWORD_LENGTH } from "#lib/auth/passwords.ts";
import { findSignInLink } from "#lib/auth/sign-in-links.ts";
import { getServedApp } from "#lib/server/served-app.ts";

export const metadata: Metadata = { title: "Welcome" };

/** Opening the page does not consume the token, because mail scanners also open links. */
export default async function Join({ params }: { params: Promise<{ token: string }> }): Promise<ReactNode> {
  const { token } = await params;
  const link = findSignInLink(getServedApp(), token);
  if (!link) {
    return (
      <>
        <h1>This link no longer works</h1>
        <p className="text-muted">
          It has expired or was used. Ask an admin for a new one, or{" "}
          <Link href="/login" className="link">
            sign in
          </Link>
          .
        </p>
      </>
    );
  }
  const isFirstAdmin = link.kind === "first-admin";
  return (
    <>
      <h1>{isFirstAdmin ? "Create the first admin" : "Set up your account"}</h1>
      {!isFirstAdmin && <SingleSignOnLink query={{ invitation: token }} />}
      {getServedApp().settings.allowsPasswords && (
        <CredentialsForm
          action={joinAction}
          hidden={{ token }}
          email={isFirstAdmin ? undefined : link.email}
          password={{
            autoComplete: "new-password",
            autoFocus: !isFirstAdmin,
            minLength: MIN_PASSWORD_LENGTH,
            hint: `At least ${MIN_PASSWORD_LENGTH} characters. A few unrelated words work well.`,
          }}
          submitLabel={isFirstAdmin ? "Create admin" : "Save and sign in"}
        />
      )}
    </>
  );
}
