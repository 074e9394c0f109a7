import type { ReactNode } from "react";
import { type DisplayField, Value } from "./value.tsx";

interface Props {
  from: string;
  to: string;
  field?: DisplayField;
  line?: boolean;
  /** Renders a non-empty value instead of `Value`, for example as a link. */
  render?: (value: string) => ReactNode;
  /** The numeric difference, rendered after the new value. */
  difference?: string;
}

/** Renders a change as old → new. */
export function Diff({ from, to, field, line, render, difference }: Props): ReactNode {
  const renderValue = (value: string): ReactNode =>
    (value && render?.(value)) || <Value value={value} field={field} line={line} />;
  return (
    <div className={line ? "diff diff-line" : "diff space-x-1.5"}>
      <del className={from ? undefined : "shrink-0 no-underline"}>
        <span className="sr-only">from </span>
        {renderValue(from)}
      </del>
      <span aria-hidden="true">→</span>
      <ins className={to ? "font-medium" : "shrink-0"}>
        <span className="sr-only"> to </span>
        {renderValue(to)}
      </ins>
      {difference && (
        <span className="inline-block whitespace-pre text-xs tabular-nums">{` ${difference}`}</span>
      )}
    </div>
  );
}
