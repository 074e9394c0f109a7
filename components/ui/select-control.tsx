"use client";

import { parseAsString } from "nuqs";
import type { ReactNode } from "react";
import { useUrlState } from "./url-state.tsx";
import { truncateText } from "./value.tsx";

interface Props {
  label: string;
  /** The name of the URL parameter. */
  param: string;
  options: readonly (readonly [value: string, text: string])[];
  /** The value displayed while the parameter is absent or invalid. */
  fallback?: string;
  /** Parameters that depend on this one, and are cleared when it changes. */
  dependentParams?: readonly string[];
  /** The keyboard shortcut that focuses it. */
  shortcut?: string;
}

/** A labelled single choice that is stored in the URL. */
export function SelectControl({
  label,
  param,
  options,
  fallback = "",
  dependentParams = [],
  shortcut,
}: Props): ReactNode {
  const params = [param, ...dependentParams];
  const [values, setUrl] = useUrlState(Object.fromEntries(params.map((name) => [name, parseAsString])));
  const selectValue = (value: string): void =>
    setUrl(Object.fromEntries(params.map((name) => [name, (name === param && value) || null])));
  return (
    <span className="inline-flex h-8 max-w-full items-center gap-1 rounded-md border border-line-strong bg-surface pr-1.5 pl-2.5 outline-accent has-focus-visible:outline-2">
      <span aria-hidden className="whitespace-nowrap text-muted">
        {label}
      </span>
      <select
        aria-label={label}
        data-key={shortcut}
        value={options.find(([value]) => value === values[param])?.[0] ?? fallback}
        onChange={(event) => selectValue(event.currentTarget.value)}
        className="field-sizing-content h-full min-w-0 max-w-48 cursor-pointer truncate bg-surface pr-1 font-medium outline-none"
      >
        {options.map(([value, text]) => (
          <option key={value} value={value}>
            {truncateText(text, 80)}
          </option>
        ))}
      </select>
    </span>
  );
}
