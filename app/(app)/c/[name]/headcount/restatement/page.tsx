import type { Metadata } from "next";
import { defineCollectionPage } from "#app/_server/collection-page.tsx";
import { loadRestatementParams } from "#components/restatement/params.ts";
import { renderRestatement } from "#components/restatement/restatement.tsx";

export const metadata: Metadata = { title: "Restatement" };

export default defineCollectionPage(loadRestatementParams, renderRestatement);
