import type { Metadata } from "next";
import { defineCollectionPage } from "#app/_server/collection-page.tsx";
import { renderDirectory } from "#components/directory/directory.tsx";
import { loadDirectoryParams } from "#components/directory/query.ts";

export const metadata: Metadata = { title: "Directory" };

export default defineCollectionPage(loadDirectoryParams, renderDirectory);
