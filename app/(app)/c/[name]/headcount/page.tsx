import type { Metadata } from "next";
import { defineCollectionPage } from "#app/_server/collection-page.tsx";
import { renderHeadcount } from "#components/headcount/headcount.tsx";
import { loadHeadcountParams } from "#components/headcount/params.ts";
import { StatusWarning } from "#components/ui/status-warning.tsx";

export const metadata: Metadata = { title: "Headcount" };

export default defineCollectionPage(loadHeadcountParams, renderHeadcount, { Notice: StatusWarning });
