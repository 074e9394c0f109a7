import { type ComponentProps, createElement, type ReactNode, useId } from "react";

export const inputClass =
  "h-8 min-w-0 rounded-md border border-line-strong bg-surface px-2.5 placeholder:text-muted disabled:opacity-60";

interface LabelProps {
  label: string;
  hint?: ReactNode;
}

/** Renders the element `tag` with a label and a hint. */
export function FormField<Tag extends "input" | "select" | "textarea">({
  tag,
  label,
  hint,
  ...props
}: LabelProps & { tag: Tag } & ComponentProps<Tag>): ReactNode {
  const id = useId();
  const hintId = hint ? `${id}-hint` : undefined;
  return (
    <div className="grid gap-1">
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      {createElement(tag, { id, "aria-describedby": hintId, className: inputClass, ...props })}
      {hint && (
        <p id={hintId} className="text-muted text-xs">
          {hint}
        </p>
      )}
    </div>
  );
}

export function TextField(props: LabelProps & ComponentProps<"input">): ReactNode {
  return <FormField tag="input" {...props} />;
}

export function SelectField(props: LabelProps & ComponentProps<"select">): ReactNode {
  return <FormField tag="select" {...props} />;
}

export function CheckField({ label, ...props }: { label: ReactNode } & ComponentProps<"input">): ReactNode {
  return (
    <label className="flex min-h-6 items-center gap-2">
      <input type="checkbox" className="size-4 shrink-0 accent-accent" {...props} />
      {label}
    </label>
  );
}
