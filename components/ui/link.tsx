import type { ComponentProps, ReactNode } from "react";
import type { ButtonTone } from "./button.tsx";
import { getButtonClass } from "./button.tsx";

interface Props extends ComponentProps<"a"> {
  /** Without it, the anchor is a placeholder that is neither focusable nor clickable. */
  href: string | undefined;
  /** Whether the navigation scrolls to the top of the page. */
  scroll?: boolean;
}

/**
 * A link within the dashboard. It is a plain anchor whose clicks `useLinkNavigation` handles, because a page has
 * hundreds, and `next/link` runs several hooks for each.
 */
export function Link({ scroll = true, ...props }: Props): ReactNode {
  return <a data-link={scroll ? "" : "preserve-scroll"} {...props} />;
}

export function ButtonLink({ tone, ...props }: Props & { tone?: ButtonTone }): ReactNode {
  return <Link {...props} className={getButtonClass(tone)} />;
}

export function TextLink(props: Props): ReactNode {
  return <Link {...props} className="link text-xs" />;
}
