"use client";

import { type ReactNode, useState } from "react";
import { createToken, revokeToken } from "#app/(app)/account/actions.ts";
import { ActionForm } from "#components/ui/action-form.tsx";
import type { ActionResult } from "#components/ui/action-result.ts";
import { ConfirmButton } from "#components/ui/confirm-button.tsx";
import { CopyField } from "#components/ui/copy-field.tsx";
import { TextField } from "#components/ui/form-field.tsx";
import { formatDate } from "#components/ui/format.ts";
import { Link } from "#components/ui/link.tsx";
import { Panel } from "#components/ui/panel.tsx";
import type { ApiToken } from "#lib/auth/api-tokens.ts";

export function TokenPanel({
  tokens,
  defaultDays,
  now,
}: {
  tokens: readonly ApiToken[];
  defaultDays: number;
  now: number;
}): ReactNode {
  const [newToken, setNewToken] = useState<string>();
  const submitForm = async (data: FormData): Promise<ActionResult> => {
    const result = await createToken(data);
    if (!result.ok) return result;
    setNewToken(result.value);
    // `ActionForm` would display a string result, which is the token.
    return { ok: true, value: undefined };
  };
  return (
    <Panel
      title="API tokens"
      description="A token lets a script read what you can read."
      actions={
        <Link href="/account/api" className="link">
          API reference
        </Link>
      }
    >
      <div className="grid gap-3">
        <ul aria-label="API tokens" className="divide-y empty:hidden">
          {tokens.map(({ id, name, expiresAt }) => (
            <li key={id} className="flex items-center gap-3 py-1.5">
              <span className="wrap-anywhere grow font-medium">{name}</span>
              <span className="shrink-0 text-muted">
                {now < expiresAt ? "Expires" : "Expired"} {formatDate(expiresAt)}
              </span>
              <ConfirmButton verb="Revoke" object={name} action={revokeToken.bind(null, id)}>
                Scripts that use this token stop working at once.
              </ConfirmButton>
            </li>
          ))}
        </ul>
        {newToken && (
          <>
            <p>Copy the token now. It is not shown again.</p>
            <CopyField key={newToken} label="Token" text={newToken} />
          </>
        )}
        <ActionForm key={newToken} action={submitForm} className="grid gap-3" submitLabel="Create token">
          <div className="grid grid-cols-[minmax(0,1fr)_7rem] gap-2">
            <TextField
              label="Name"
              name="name"
              placeholder="Power BI"
              maxLength={60}
              autoComplete="off"
              required
            />
            <TextField
              label="Days valid"
              name="days"
              type="number"
              min={1}
              max={365}
              defaultValue={defaultDays}
              required
            />
          </div>
        </ActionForm>
      </div>
    </Panel>
  );
}
