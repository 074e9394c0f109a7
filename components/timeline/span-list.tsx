"use client";

import type { ReactNode } from "react";
import { KINDS, type Kind } from "#components/ui/kind-badge.tsx";

export interface Span {
  /** CSS insets. */
  left: string;
  right: string;
  text: string;
  /** Undefined for a span that stands for several changes. */
  kind?: Kind;
  time?: string;
  isScheduled?: boolean;
  /** Whether the change ended a value or the listing. */
  isEmpty?: boolean;
}

export function SpanList({ label, spans }: { label: string; spans: readonly Span[] }): ReactNode {
  return (
    <ol aria-label={label} className="relative h-7">
      {spans.map(renderSpan)}
    </ol>
  );
}

function renderSpan({ left, right, text, kind, time, isScheduled, isEmpty }: Span, index: number): ReactNode {
  if (!kind)
    return (
      <li key={index} style={{ left, right }} className="lane-span bg-raised text-muted">
        {text}
      </li>
    );
  const { symbol, label, tint } = KINDS[kind];
  return (
    <li
      key={index}
      style={{ left, right }}
      title={`${text}\n${isScheduled ? "Scheduled for" : label} ${time}`}
      className={`lane-span ${tint}${isScheduled ? " border border-l-2 border-dashed bg-surface!" : ""}${isEmpty ? " italic" : ""}`}
    >
      <span>{symbol}</span> <bdi>{text}</bdi>
    </li>
  );
}
