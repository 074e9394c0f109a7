"use client";

import { type ReactNode, type SubmitEvent, useState, useTransition } from "react";
import { type ActionResult, callAction } from "./action-result.ts";
import { Button, type ButtonTone } from "./button.tsx";
import { Callout } from "./callout.tsx";

interface Props {
  /**
   * A string result is displayed as a success message. The form data includes the submitter's name and value.
   */
  action: (data: FormData) => Promise<ActionResult>;
  /** Values that are submitted with the inputs. */
  hidden?: Record<string, string>;
  /** If set, a submit button follows `children`. */
  submitLabel?: string;
  tone?: ButtonTone;
  className?: string;
  children?: ReactNode;
}

/** The error follows the submit button, which can be at the bottom edge of a dialog or the window. */
function revealError(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}

/** A form for a server action. Unlike `<form action>`, it preserves the input when the action fails. */
export function ActionForm({
  action,
  hidden = {},
  submitLabel,
  tone,
  className = "grid max-w-md gap-3",
  children,
}: Props): ReactNode {
  const [pending, startTransition] = useTransition();
  const [result, setResult] = useState<ActionResult>();
  const onSubmit = (event: SubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    const data = new FormData(event.currentTarget, event.nativeEvent.submitter);
    if (!pending) startTransition(async () => setResult(await callAction(() => action(data))));
  };
  return (
    // If the form is submitted before hydration, POST keeps secrets out of the URL.
    <form
      method="post"
      onSubmit={onSubmit}
      aria-busy={pending}
      className={`aria-busy:opacity-70 ${className}`}
    >
      {Object.entries(hidden).map(([name, value]) => (
        <input key={name} type="hidden" name={name} value={value} />
      ))}
      {children}
      {submitLabel && (
        <Button type="submit" tone={tone} className="justify-self-start">
          {submitLabel}
        </Button>
      )}
      {!pending && result?.ok === false && (
        <Callout tone="bad" ref={revealError}>
          {result.error}
        </Callout>
      )}
      {!pending && result?.ok && typeof result.value === "string" && (
        <Callout tone="good">{result.value}</Callout>
      )}
    </form>
  );
}
