import type { Metadata } from "next";
import { defineCollectionPage } from "#app/_server/collection-page.tsx";
import { renderComparison } from "#components/compare/comparison.tsx";
import { loadCompareParams } from "#components/compare/params.ts";
import { PageSkeleton, Skeleton, TableSkeleton } from "#components/ui/skeleton.tsx";

export const metadata: Metadata = { title: "Compare two dates" };

const skeleton = (
  <PageSkeleton>
    <Skeleton className="h-24" />
    <Skeleton className="h-56" />
    <TableSkeleton rows={8} />
  </PageSkeleton>
);

export default defineCollectionPage(loadCompareParams, renderComparison, { skeleton });
