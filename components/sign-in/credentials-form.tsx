"use client";

import {
  type ComponentProps,
  type ReactNode,
  type SubmitEvent,
  useActionState,
  useState,
  useTransition,
} from "react";
import type { SignInFormState } from "#app/(public)/actions.ts";
import { callAction } from "#components/ui/action-result.ts";
import { Button } from "#components/ui/button.tsx";
import { Callout } from "#components/ui/callout.tsx";
import { TextField } from "#components/ui/form-field.tsx";

interface Props {
  action: (previous: SignInFormState, data: FormData) => Promise<SignInFormState>;
  hidden: Record<string, string>;
  /** If set, the email input is read-only. */
  email?: string;
  password: Omit<ComponentProps<typeof TextField>, "label">;
  submitLabel: string;
}

/** Works before hydration, because a password manager can submit the form that early. */
export function CredentialsForm({ action, hidden, email, password, submitLabel }: Props): ReactNode {
  const [formState, submitAction] = useActionState(action, {});
  const [error, setError] = useState(formState.error);
  const [pending, startTransition] = useTransition();
  // After hydration this replaces `submitAction`, which would show the error page if the network fails.
  const onSubmit = (event: SubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    const data = new FormData(event.currentTarget);
    startTransition(async () => {
      const result = await callAction(async () => ({
        ok: false,
        error: (await action({}, data)).error ?? "",
      }));
      setError(result.ok ? undefined : result.error);
    });
  };
  return (
    <form action={submitAction} onSubmit={onSubmit} className="grid gap-3">
      {Object.entries(hidden).map(([name, value]) => (
        <input key={name} type="hidden" name={name} value={value} />
      ))}
      <TextField
        label="Email"
        name="email"
        inputMode="email"
        autoComplete="username"
        autoCapitalize="none"
        spellCheck={false}
        required
        autoFocus={!email}
        readOnly={Boolean(email)}
        defaultValue={email ?? formState.email}
      />
      <TextField label="Password" name="password" type="password" required {...password} />
      {error && !pending && <Callout tone="bad">{error}</Callout>}
      <Button type="submit" tone="primary" disabled={pending}>
        {submitLabel}
      </Button>
    </form>
  );
}
