"use client";

import { UserPlus } from "lucide-react";
import type { ReactNode } from "react";
import type { AccountLink } from "#app/(app)/admin/users/actions.ts";
import { inviteUser, removeAccount, resetAccount, saveGrants } from "#app/(app)/admin/users/actions.ts";
import { setPreviewUser } from "#components/shell/preview-banner.tsx";
import { Callout } from "#components/ui/callout.tsx";
import { CopyField } from "#components/ui/copy-field.tsx";
import type { FormDialogProps } from "#components/ui/form-dialog.tsx";
import { DialogButton, DialogMenu } from "#components/ui/form-dialog.tsx";
import { TextField } from "#components/ui/form-field.tsx";
import { MenuItem } from "#components/ui/menu.tsx";
import type { Account } from "#lib/auth/accounts.ts";
import type { ScopeInput } from "#lib/auth/scopes.ts";
import { type GrantChoices, GrantFields, readGrants } from "./grant-fields.tsx";

const NO_SCOPES: ScopeInput[] = [];

interface Props extends GrantChoices {
  linkDays: number;
}

function renderLink(result: unknown, linkDays: number): ReactNode {
  const { link, emailResult } = result as AccountLink;
  return (
    <>
      {emailResult && <Callout>{emailResult}</Callout>}
      <p>
        {emailResult ? "You can also send" : "Send"} them this link yourself. It works once, for {linkDays}{" "}
        days, and is not shown again.
      </p>
      <CopyField label="Link" text={new URL(link, location.href).href} />
    </>
  );
}

export function InviteButton({ linkDays, ...choices }: Props): ReactNode {
  return (
    <DialogButton
      button={{ tone: "primary", icon: UserPlus, children: "Invite" }}
      title="Invite someone"
      submitLabel="Create link"
      action={(data) => inviteUser({ email: String(data.get("email")), ...readGrants(data) })}
      renderResult={(result) => renderLink(result, linkDays)}
    >
      <TextField label="Email" name="email" inputMode="email" autoComplete="off" required />
      <GrantFields
        grants={{ role: "analyst", sources: "all", restricted: false }}
        scopes={NO_SCOPES}
        {...choices}
      />
    </DialogButton>
  );
}

export function AccountMenu({
  account,
  scopes,
  linkDays,
  ...choices
}: Props & { account: Account; scopes: ScopeInput[] }): ReactNode {
  const { email } = account;
  const isActive = account.status === "active";
  const dialogs: Record<string, FormDialogProps> = {
    "Change access": {
      title: `Access of ${email}`,
      submitLabel: "Save",
      action: (data) => saveGrants({ email, grants: readGrants(data), base: account }),
      children: <GrantFields grants={account} scopes={scopes} {...choices} />,
    },
    [isActive ? "Reset password" : "New link"]: {
      title: isActive ? `Reset ${email}` : `A new link for ${email}`,
      submitLabel: isActive ? "Reset and create link" : "Create link",
      action: () => resetAccount(email),
      renderResult: (result) => renderLink(result, linkDays),
      children: (
        <p>
          {isActive
            ? "They are signed out everywhere, and their password stops working. You get a link to send them."
            : "Their earlier link stops working."}
        </p>
      ),
    },
    Remove: {
      title: `Remove ${email}`,
      submitLabel: "Remove",
      tone: "danger",
      action: () => removeAccount(email),
      children: <p>They are signed out at once. What they did stays in the audit log.</p>,
    },
  };
  return (
    <DialogMenu label={`Manage ${email}`} dialogs={dialogs}>
      {account.role === "analyst" && (
        <MenuItem onClick={() => setPreviewUser(email)}>Preview their view</MenuItem>
      )}
    </DialogMenu>
  );
}
