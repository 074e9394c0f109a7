import type { ReactNode } from "react";

const INITIAL = "bg-initial-soft text-initial";
const CHANGED = "bg-changed-soft text-changed";
const REMOVED = "bg-removed-soft text-removed";

/** Each kind has a label and a symbol besides its colour, so that it is legible in greyscale. */
export const KINDS = {
  initial: { symbol: "+", label: "Initial", tint: INITIAL },
  changed: { symbol: "~", label: "Changed", tint: CHANGED },
  removed: { symbol: "−", label: "Removed", tint: REMOVED },
  joined: { symbol: "→", label: "Joined", tint: INITIAL },
  returned: { symbol: "↺", label: "Returned", tint: CHANGED },
  left: { symbol: "←", label: "No longer listed", tint: REMOVED },
  /** Still listed, but with a status that does not count as employed. */
  ended: { symbol: "←", label: "Left", tint: REMOVED },
};
export type Kind = keyof typeof KINDS;

export function KindBadge({ kind, label = KINDS[kind].label }: { kind: Kind; label?: string }): ReactNode {
  const { symbol, tint } = KINDS[kind];
  return (
    <span className={`badge w-fit shrink-0 ${tint}`}>
      <span aria-hidden="true">{symbol}</span>
      {label}
    </span>
  );
}
