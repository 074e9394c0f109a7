import type { Metadata } from "next";
import { defineCollectionPage } from "#app/_server/collection-page.tsx";
import { renderEvents } from "#components/events/events.tsx";
import { loadEventParams } from "#components/events/params.ts";

export const metadata: Metadata = { title: "Events" };

export default defineCollectionPage(loadEventParams, renderEvents);
