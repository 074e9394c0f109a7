import type { Metadata } from "next";
import { defineCollectionPage } from "#app/_server/collection-page.tsx";
import { renderFeed } from "#components/changes/feed.tsx";
import { loadFeedParams } from "#components/changes/params.ts";

export const metadata: Metadata = { title: "Changes" };

export default defineCollectionPage(loadFeedParams, renderFeed);
