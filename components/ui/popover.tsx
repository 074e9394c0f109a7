"use client";

import { Popover as Base } from "@base-ui/react/popover";
import { ChevronDown, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "./badge.tsx";
import { getButtonClass } from "./button.tsx";

interface Props {
  /** The text of the trigger button, and the accessible name of the popup. */
  label: string;
  /** Precedes `label`. Without it, a chevron or `selectedCount` follows. */
  icon?: LucideIcon;
  selectedCount?: number;
  align?: "start" | "end";
  /** The keyboard shortcut that opens it. */
  shortcut?: string;
  open?: boolean;
  onOpenChange?: (open: boolean) => void;
  children: ReactNode;
}

/** Escape closes the popover and returns the focus to its trigger. */
export function Popover({
  label,
  icon: Icon,
  selectedCount,
  align = "start",
  shortcut,
  children,
  ...root
}: Props): ReactNode {
  return (
    <Base.Root {...root}>
      <Base.Trigger data-key={shortcut} className={`${getButtonClass()} px-2.5!`}>
        {Icon && <Icon />}
        <bdi className="max-w-40 truncate">{label}</bdi>
        {selectedCount ? (
          <Badge tone="accent">{selectedCount}</Badge>
        ) : (
          !Icon && <ChevronDown className="text-muted" />
        )}
      </Base.Trigger>
      <Base.Portal>
        <Base.Positioner align={align} sideOffset={4} collisionPadding={8} className="z-40">
          <Base.Popup
            aria-label={label}
            className="popup max-h-(--available-height) w-72 max-w-(--available-width) overflow-y-auto"
          >
            {children}
          </Base.Popup>
        </Base.Positioner>
      </Base.Portal>
    </Base.Root>
  );
}
