import type { Metadata } from "next";
import { defineCollectionPage } from "#app/_server/collection-page.tsx";
import { renderFields } from "#components/fields/fields.tsx";
import { loadFieldsParams } from "#components/fields/params.ts";

export const metadata: Metadata = { title: "Fields" };

export default defineCollectionPage(loadFieldsParams, renderFields);
