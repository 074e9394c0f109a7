"use client";

import type { ReactNode } from "react";
import type { FormattedChange } from "#components/data-table/cell-components.tsx";
import { Diff } from "#components/ui/diff.tsx";
import { capitalize } from "#components/ui/format.ts";
import { type Kind, KindBadge } from "#components/ui/kind-badge.tsx";
import { Value } from "#components/ui/value.tsx";

export function EventKindsCell({ badges }: { badges: { kind: Kind; label: string }[] }): ReactNode {
  return (
    <span className="flex flex-wrap gap-1">
      {badges.map(({ kind, label }) => (
        <KindBadge key={label} kind={kind} label={label} />
      ))}
    </span>
  );
}

/** The details of a hire, rehire or termination. `reason` and `type` are those of a termination. */
export function MovementCell({
  position,
  reason,
  type,
}: {
  position: string;
  reason: string;
  type: string;
}): ReactNode {
  return (
    <span className="flex flex-wrap gap-x-3">
      {position && <Value line value={position} />}
      {(reason || type) && (
        <span className="text-muted">
          {reason && <Value line value={reason} />}
          {reason && type ? ` (${type})` : capitalize(type)}
        </span>
      )}
    </span>
  );
}

export function AttributesCell({
  changes,
}: {
  changes: (FormattedChange & { attribute: string; label: string })[];
}): ReactNode {
  return (
    <dl className="grid gap-0.5">
      {changes.map(({ attribute, label, ...change }) => (
        <div key={attribute} className="flex items-baseline gap-2">
          <dt className="w-20 shrink-0 truncate text-muted text-xs">{label}</dt>
          <dd className="min-w-0">
            <Diff {...change} />
          </dd>
        </div>
      ))}
    </dl>
  );
}
