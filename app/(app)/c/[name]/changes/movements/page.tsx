import type { Metadata } from "next";
import { defineCollectionPage } from "#app/_server/collection-page.tsx";
import { renderMovements } from "#components/movements/movements.tsx";
import { loadMovementParams } from "#components/movements/params.ts";

export const metadata: Metadata = { title: "Movements" };

export default defineCollectionPage(loadMovementParams, renderMovements);
