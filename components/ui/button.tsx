import type { ComponentProps, ReactNode } from "react";

const TONES = {
  plain: "border-line-strong bg-surface hover:bg-raised",
  primary: "border-transparent bg-accent text-on-accent hover:opacity-90",
  danger: "border-line-strong bg-surface text-bad hover:bg-bad-soft",
  ghost: "border-transparent text-muted hover:bg-raised hover:text-ink",
};
export type ButtonTone = keyof typeof TONES;

/** Returns the CSS classes of a button, for elements such as links that are styled as one. */
export function getButtonClass(tone: ButtonTone = "plain"): string {
  return `inline-flex h-8 shrink-0 cursor-pointer items-center justify-center gap-1.5 whitespace-nowrap rounded-md border px-3 font-medium disabled:cursor-default disabled:opacity-60 aria-disabled:pointer-events-none aria-disabled:opacity-60 [&>svg]:size-3.5 ${TONES[tone]}`;
}

export function Button({
  tone,
  className = "",
  ...props
}: ComponentProps<"button"> & { tone?: ButtonTone }): ReactNode {
  return <button type="button" {...props} className={`${getButtonClass(tone)} ${className}`} />;
}
