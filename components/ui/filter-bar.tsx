import type { ReactNode } from "react";
import { Callout } from "./callout.tsx";
import { type Chip, FilterChips } from "./chips.tsx";
import { DateControl } from "./date-control.tsx";

interface Props {
  children: ReactNode;
  /** Controls that are aligned to the end of the row. */
  end?: ReactNode;
  chips?: readonly Chip[];
  /** The URL without the filters of `chips`. */
  clearHref?: string;
  /** Whether the URL names a field that is unknown or hidden from the viewer. */
  hasDroppedFilter?: boolean;
}

/** A page's filter controls, above its active filters. */
export function FilterBar({ children, end, chips = [], clearHref = "", hasDroppedFilter }: Props): ReactNode {
  return (
    <div className="grid grid-cols-1 gap-2">
      <div className="flex flex-wrap items-center gap-2 print:hidden">
        {children}
        {end && <div className="flex min-w-0 flex-wrap items-center gap-2 lg:ml-auto">{end}</div>}
      </div>
      <FilterChips chips={chips} clearHref={clearHref} />
      {hasDroppedFilter && <DroppedFilterNote />}
    </div>
  );
}

/** The text is the same for an unknown and a hidden field, so that it does not reveal which fields exist. */
export function DroppedFilterNote(): ReactNode {
  return (
    <Callout tone="warn">
      This link refers to a field that does not exist or that you may not see. That part of it was ignored.
    </Callout>
  );
}

/** The `from` and `to` URL parameters. `defaults` are displayed while they are absent. */
export function DateRangeControl({ defaults }: { defaults?: { from: string; to: string } }): ReactNode {
  return (
    <>
      <DateControl label="From" param="from" fallback={defaults?.from} />
      <DateControl label="To" param="to" fallback={defaults?.to} />
    </>
  );
}
