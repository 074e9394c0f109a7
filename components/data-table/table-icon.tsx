import type { ReactNode } from "react";

const PATHS = {
  asc: "M12 19V5M5 12l7-7 7 7",
  desc: "M12 5v14M5 12l7 7 7-7",
  unsorted: "M7 9l5-5 5 5M7 15l5 5 5-5",
  collapsed: "M9 6l6 6-6 6",
  expanded: "M6 9l6 6 6-6",
};

/** An icon that a table repeats in each column or row. A lucide icon takes several times as long to render. */
export function TableIcon({ name, className }: { name: keyof typeof PATHS; className: string }): ReactNode {
  return (
    <svg aria-hidden="true" viewBox="0 0 24 24" className={`stroke-icon ${className}`}>
      <path d={PATHS[name]} />
    </svg>
  );
}
