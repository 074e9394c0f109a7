"use client";

import { type UseQueryStatesKeysMap, useQueryStates, type Values } from "nuqs";
import { createContext, type ReactNode, startTransition, useContext, useTransition } from "react";
import { parseAsPage } from "./url-params.ts";
import { useLinkNavigation } from "./use-link-navigation.ts";

const StartTransitionContext = createContext(startTransition);

/** Handles links, and keeps the current page visible, with a progress bar, while a link or URL state loads. */
export function NavigationProgress({ children }: { children: ReactNode }): ReactNode {
  const [pending, startNavigation] = useTransition();
  useLinkNavigation(startNavigation);
  return (
    <StartTransitionContext value={startNavigation}>
      {pending && (
        <div
          role="progressbar"
          aria-label="Loading"
          className="fixed inset-x-0 top-0 z-50 h-0.5 origin-left animate-progress bg-accent"
        />
      )}
      {children}
    </StartTransitionContext>
  );
}

type Update<Parsers extends UseQueryStatesKeysMap> = (
  values: { [Key in keyof Parsers]?: Values<Parsers>[Key] | null },
  options?: { history?: "push" | "replace" },
) => void;

/**
 * Reads and writes URL parameters. A write pushes a history entry, re-renders on the server and resets `page`
 * to 1.
 */
export function useUrlState<Parsers extends UseQueryStatesKeysMap>(
  parsers: Parsers,
): [Values<Parsers>, Update<Parsers>] {
  const options = {
    shallow: false,
    history: "push",
    startTransition: useContext(StartTransitionContext),
  } as const;
  const [values, setValues] = useQueryStates<UseQueryStatesKeysMap>(
    { page: parseAsPage, ...parsers },
    options,
  );
  return [
    values as Values<Parsers>,
    (next, updateOptions) => void setValues({ page: null, ...next }, updateOptions),
  ];
}
