import type { Metadata } from "next";
import { defineCollectionPage } from "#app/_server/collection-page.tsx";
import { loadQualityParams } from "#components/quality/params.ts";
import { renderQuality } from "#components/quality/quality.tsx";

export const metadata: Metadata = { title: "Data quality" };

export default defineCollectionPage(loadQualityParams, renderQuality);
