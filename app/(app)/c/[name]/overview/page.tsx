import type { Metadata } from "next";
import { defineCollectionPage } from "#app/_server/collection-page.tsx";
import { renderOverview } from "#components/overview/overview.tsx";
import { loadOverviewParams } from "#components/overview/params.ts";
import { PageSkeleton, Skeleton } from "#components/ui/skeleton.tsx";
import { StatusWarning } from "#components/ui/status-warning.tsx";

export const metadata: Metadata = { title: "Overview" };

const skeleton = (
  <PageSkeleton>
    <Skeleton className="h-24" />
    <div className="grid gap-4 lg:grid-cols-2">
      {[1, 2, 3, 4].map((key) => (
        <Skeleton key={key} className="h-67" />
      ))}
    </div>
  </PageSkeleton>
);

export default defineCollectionPage(loadOverviewParams, renderOverview, { skeleton, Notice: StatusWarning });
