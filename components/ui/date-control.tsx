"use client";

import { X } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { parseAsDay } from "./url-params.ts";
import { useUrlState } from "./url-state.tsx";

/** Typing a date produces valid intermediate dates, so URL updates are debounced. */
const DEBOUNCE_MS = 350;

interface Props {
  label: string;
  /** The name of the URL parameter, which the page parses with `parseAsDay`. */
  param: string;
  /** The date displayed while the parameter is absent. */
  fallback?: string;
  hint?: string;
}

export function DateControl({ label, param, fallback = "", hint }: Props): ReactNode {
  const [values, setUrl] = useUrlState({ [param]: parseAsDay });
  const selectedDay = values[param];
  const input = useRef<HTMLInputElement>(null);
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);
  const day = selectedDay ?? fallback;
  useEffect(() => {
    if (input.current && input.current.value !== day) input.current.value = day;
    return () => clearTimeout(timer.current);
  }, [day]);

  const commitDate = ({ value, validity }: HTMLInputElement): void => {
    clearTimeout(timer.current);
    if (validity.valid && value !== day) setUrl({ [param]: value || null });
  };
  const scheduleCommit = (element: HTMLInputElement): void => {
    clearTimeout(timer.current);
    timer.current = setTimeout(() => commitDate(element), DEBOUNCE_MS);
  };
  return (
    <div className="inline-flex h-8 shrink-0 items-center rounded-md border border-line-strong bg-surface outline-accent has-[input:focus-within]:outline-2">
      <label title={hint} className="flex items-center gap-2 pr-1.5 pl-2.5">
        <span className="whitespace-nowrap text-muted">{label}</span>
        <input
          ref={input}
          type="date"
          min="1000-01-01"
          max="9999-12-31"
          defaultValue={day}
          onChange={(event) => scheduleCommit(event.currentTarget)}
          onBlur={(event) => commitDate(event.currentTarget)}
          // Escape can close a popover around this control, which would cancel the pending update.
          onKeyDown={(event) => ["Enter", "Escape"].includes(event.key) && commitDate(event.currentTarget)}
          className={`tabular-nums outline-none ${day ? "font-medium" : "text-muted"}`}
        />
      </label>
      {selectedDay && (
        <button
          type="button"
          aria-label={`Reset date: ${label}`}
          onClick={({ detail }) => {
            // `detail` is 0 for a key press. This button is about to be removed, which would lose the focus.
            if (detail === 0) input.current?.focus();
            setUrl({ [param]: null });
          }}
          className="grid h-full w-7 cursor-pointer place-items-center rounded-r-md border-l text-muted hover:bg-raised hover:text-ink print:hidden"
        >
          <X className="size-3.5" />
        </button>
      )}
    </div>
  );
}
