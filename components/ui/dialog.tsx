"use client";

import { Dialog as Base } from "@base-ui/react/dialog";
import type { ReactNode } from "react";

interface Props {
  label: string;
  open: boolean;
  onOpenChange: (open: boolean) => void;
  /** Returns the element that gets the focus on closing. With null, it is the one that had it before. */
  finalFocus?: () => HTMLElement | null;
  children: ReactNode;
}

/** A modal dialog. Escape closes it and restores the focus. */
export function Dialog({ label, open, onOpenChange, finalFocus, children }: Props): ReactNode {
  return (
    <Base.Root open={open} onOpenChange={onOpenChange}>
      <Base.Portal>
        <Base.Backdrop className="fixed inset-0 z-40 bg-[#0008]/70" />
        <Base.Popup
          aria-label={label}
          finalFocus={finalFocus}
          className="popup fixed inset-x-3 top-3 z-50 mx-auto flex max-h-[80dvh] max-w-xl flex-col overflow-hidden sm:top-[12dvh]"
        >
          {children}
        </Base.Popup>
      </Base.Portal>
    </Base.Root>
  );
}

export const DialogClose = Base.Close;
