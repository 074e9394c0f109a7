"use client";

import { ListChecks } from "lucide-react";
import type { ReactNode } from "react";
import { CHECK_LABELS } from "#components/quality/labels.ts";
import { formatCount, formatQuantity } from "#components/ui/format.ts";
import { LinkItem } from "#components/ui/link-item.tsx";
import { buildCollectionPath } from "#components/ui/paths.ts";
import { Skeleton } from "#components/ui/skeleton.tsx";
import { useLookup } from "#components/ui/use-lookup.ts";
import type { Check } from "#lib/quality/finding.ts";
import type { FindingCount } from "#lib/quality/list-findings.ts";

/** The open data quality findings. The checks read the whole collection, so they load after the page. */
export function QualityItem({ collection }: { collection: string }): ReactNode {
  const {
    data = [],
    pending,
    failed,
  } = useLookup<[Check, FindingCount][]>(`/lookup/quality?${new URLSearchParams({ collection })}`);
  if (pending)
    return (
      <li aria-hidden className="px-3 py-2.5">
        <Skeleton className="h-9" />
      </li>
    );
  const total = data.reduce((sum, [, { open }]) => sum + open, 0);
  if (total === 0 && !failed) return null;
  return (
    <LinkItem
      tone="warn"
      icon={ListChecks}
      title={
        failed ? "Data quality could not be checked" : `Data quality: ${formatQuantity(total, "finding")}`
      }
      href={buildCollectionPath(collection, "quality")}
    >
      {data
        .flatMap(([check, { open }]) =>
          open > 0 ? `${CHECK_LABELS[check].title}\u00a0${formatCount(open)}` : [],
        )
        .join(" · ")}
    </LinkItem>
  );
}
