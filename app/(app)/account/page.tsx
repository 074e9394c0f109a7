import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireSession } from "#app/_server/session.ts";
import { TokenPanel } from "#components/account/token-panel.tsx";
import { ActionForm } from "#components/ui/action-form.tsx";
import { Callout } from "#components/ui/callout.tsx";
import { TextField } from "#components/ui/form-field.tsx";
import { PageFrame } from "#components/ui/page-frame.tsx";
import { Panel } from "#components/ui/panel.tsx";
import type { SearchParams } from "#components/ui/url-params.ts";
import { DEFAULT_TOKEN_DAYS, listApiTokens } from "#lib/auth/api-tokens.ts";
import { MIN_PASSWORD_LENGTH } from "#lib/auth/passwords.ts";
import { hasPassword } from "#lib/auth/sign-in.ts";
import { savePassword } from "./actions.ts";

export const metadata: Metadata = { title: "Your account" };

const passwordProps = { type: "password", required: true };
const newPasswordProps = { ...passwordProps, autoComplete: "new-password", minLength: MIN_PASSWORD_LENGTH };

export default async function AccountPage({
  searchParams,
}: {
  searchParams: SearchParams;
}): Promise<ReactNode> {
  const { app, viewer, previewedEmail } = await requireSession();
  const isChanged = "changed" in (await searchParams);
  const role = previewedEmail ? "admin" : viewer.role;
  return (
    <PageFrame title="Your account" description={`Signed in as ${viewer.name}, an ${role}.`}>
      <div className="grid max-w-lg gap-4">
        <Panel title="Password" description="Changing it signs you out everywhere else.">
          {isChanged && <Callout tone="good">Your password is changed.</Callout>}
          {!hasPassword(app, viewer) && (
            <p>You sign in through your organization, and have no password here.</p>
          )}
          {!isChanged && hasPassword(app, viewer) && (
            <ActionForm action={savePassword} submitLabel="Change password" tone="primary">
              <input hidden readOnly autoComplete="username" value={viewer.name} />
              <TextField
                label="Current password"
                name="password"
                autoComplete="current-password"
                {...passwordProps}
              />
              <TextField
                label="New password"
                name="newPassword"
                hint={`At least ${MIN_PASSWORD_LENGTH} characters. A few unrelated words work well.`}
                {...newPasswordProps}
              />
              <TextField label="Repeat it" name="repeated" {...newPasswordProps} />
            </ActionForm>
          )}
        </Panel>
        <TokenPanel
          tokens={listApiTokens(app, viewer).filter(({ email }) => email === viewer.name)}
          defaultDays={DEFAULT_TOKEN_DAYS}
          now={app.now()}
        />
      </div>
    </PageFrame>
  );
}
