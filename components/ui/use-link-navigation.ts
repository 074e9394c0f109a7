import { useRouter } from "next/navigation";
import { type TransitionStartFunction, useEffect } from "react";

/** Turns a plain click on any `Link` into a client navigation. The browser handles a click with a modifier key. */
export function useLinkNavigation(startTransition: TransitionStartFunction): void {
  const { push } = useRouter();
  useEffect(() => {
    const onClick = (event: MouseEvent): void => {
      const link = event.target instanceof Element && event.target.closest("a[data-link]");
      const isModified =
        event.button !== 0 || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey;
      if (!link || isModified || event.defaultPrevented) return;
      event.preventDefault();
      startTransition(() =>
        push(link.getAttribute("href") as string, { scroll: !link.getAttribute("data-link") }),
      );
    };
    // React listens on `document`, so a link's own `onClick` runs first.
    window.addEventListener("click", onClick);
    return () => window.removeEventListener("click", onClick);
  }, [push, startTransition]);
}
