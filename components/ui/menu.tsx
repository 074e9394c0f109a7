"use client";

import { Menu as Base } from "@base-ui/react/menu";
import type { ComponentProps, ReactNode } from "react";
import { getButtonClass } from "./button.tsx";

interface Props extends Pick<Base.Root.Props, "modal" | "open" | "onOpenChange"> {
  trigger: ReactNode;
  triggerClass?: string;
  /** The accessible name of an icon-only trigger. */
  label?: string;
  align?: "start" | "end";
  children: ReactNode;
}

export function Menu({
  trigger,
  triggerClass = getButtonClass(),
  label,
  align = "end",
  children,
  ...root
}: Props): ReactNode {
  return (
    <Base.Root {...root}>
      <Base.Trigger aria-label={label} className={triggerClass}>
        {trigger}
      </Base.Trigger>
      <Base.Portal>
        <Base.Positioner align={align} sideOffset={4} collisionPadding={8} className="z-40">
          <Base.Popup className="popup max-h-(--available-height) min-w-[max(11rem,var(--anchor-width))] max-w-80 overflow-y-auto p-1">
            {children}
          </Base.Popup>
        </Base.Positioner>
      </Base.Portal>
    </Base.Root>
  );
}

export function MenuItem(props: ComponentProps<typeof Base.Item>): ReactNode {
  return <Base.Item className="menu-item" {...props} />;
}

/** Renders a plain anchor, as a download requires. For client navigation, pass `render={<Link href=… />}`. */
export function MenuLink(props: ComponentProps<typeof Base.LinkItem>): ReactNode {
  return <Base.LinkItem className="menu-item" closeOnClick {...props} />;
}
