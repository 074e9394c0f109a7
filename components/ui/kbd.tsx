import type { ReactNode } from "react";

export function Kbd({ children }: { children: ReactNode }): ReactNode {
  return (
    <kbd className="inline-grid h-5 min-w-5 place-items-center whitespace-nowrap rounded border bg-surface px-1 font-sans text-muted text-xs">
      {children}
    </kbd>
  );
}
