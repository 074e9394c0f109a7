"use client";

/** Components for `createCell`. Their props are formatted text, so no `Field` or query row reaches the browser. */
import type { ReactNode } from "react";
import { Badge } from "#components/ui/badge.tsx";
import { Diff } from "#components/ui/diff.tsx";
import { type Kind, KindBadge } from "#components/ui/kind-badge.tsx";
import { Link } from "#components/ui/link.tsx";
import { Value } from "#components/ui/value.tsx";

export function EntityCell({ name, href, badge }: { name: string; href: string; badge?: string }): ReactNode {
  const link = (
    <Link href={href} className="font-medium hover:underline">
      <Value line value={name} />
    </Link>
  );
  return badge ? (
    <span className="flex items-center gap-2">
      {link}
      <Badge>{badge}</Badge>
    </span>
  ) : (
    link
  );
}

export function LinkCell({ text, href }: { text: string; href?: string }): ReactNode {
  const value = <Value line value={text} />;
  return href ? (
    <Link href={href} className="hover:text-accent hover:underline">
      {value}
    </Link>
  ) : (
    value
  );
}

export function ZeroCell({ text }: { text: string }): ReactNode {
  return <span className="text-muted">{text}</span>;
}

/** Without `kind`, the row stands for changes of several kinds. */
export function KindCell({ kind, label, note }: { kind?: Kind; label?: string; note?: string }): ReactNode {
  const badge = kind ? <KindBadge kind={kind} label={label} /> : <Badge>Mixed</Badge>;
  return note === undefined ? (
    badge
  ) : (
    <span className="flex items-center gap-2">
      {badge}
      <span className="text-muted text-xs">
        <Value line value={note} />
      </span>
    </span>
  );
}

export interface FormattedChange {
  from: string;
  to: string;
  difference?: string;
}

export function ChangeCell(change: FormattedChange): ReactNode {
  return <Diff {...change} />;
}
