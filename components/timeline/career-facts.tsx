"use client";

import type { ReactNode } from "react";
import { Link } from "#components/ui/link.tsx";
import { Skeleton } from "#components/ui/skeleton.tsx";
import { useLookup } from "#components/ui/use-lookup.ts";
import type { CareerFact } from "./load-career-facts.ts";

/** Tenure, time in title, last raise and direct reports. They read the whole collection, so they load after the page. */
export function CareerFacts({
  collection,
  id,
  knownOn = "",
}: {
  collection: string;
  id: string;
  knownOn?: string;
}): ReactNode {
  const { data: facts, pending } = useLookup<CareerFact[]>(
    `/lookup/career?${new URLSearchParams({ collection, id, known: knownOn })}`,
  );
  if (pending) return <Skeleton className="h-9 w-80 max-w-full" />;
  return (
    <dl className="flex flex-wrap gap-x-8 gap-y-2 empty:hidden">
      {facts?.map(({ label, text, href }) => (
        <div key={label}>
          <dt className="text-muted text-xs">{label}</dt>
          <dd className="font-medium">
            {href ? (
              <Link href={href} aria-label={`${label}: ${text}`} className="link">
                {text}
              </Link>
            ) : (
              text
            )}
          </dd>
        </div>
      ))}
    </dl>
  );
}
