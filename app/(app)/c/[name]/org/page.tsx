import type { Metadata } from "next";
import { defineCollectionPage } from "#app/_server/collection-page.tsx";
import { renderOrg } from "#components/org/org.tsx";
import { loadOrgParams } from "#components/org/params.ts";

export const metadata: Metadata = { title: "Org chart" };

export default defineCollectionPage(loadOrgParams, renderOrg);
