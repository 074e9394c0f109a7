import type { Metadata } from "next";
import { defineCollectionPage } from "#app/_server/collection-page.tsx";
import { loadReviewParams } from "#components/review/params.ts";
import { renderReview } from "#components/review/review.tsx";

export const metadata: Metadata = { title: "Payroll review" };

export default defineCollectionPage(loadReviewParams, renderReview);
