import type { Metadata } from "next";
import { defineCollectionPage } from "#app/_server/collection-page.tsx";
import { loadReconcileParams } from "#components/reconcile/params.ts";
import { renderReconcile } from "#components/reconcile/reconcile.tsx";

export const metadata: Metadata = { title: "Reconcile" };

export default defineCollectionPage(loadReconcileParams, renderReconcile);
