/** Keeps the rows of the open review equal to the difference between history and the signed reviews. */
import { hash } from "node:crypto";
import { z } from "zod";
import { getRestrictedCategory } from "#lib/auth/viewer.ts";
import { type Field, mapMergedEntities } from "#lib/catalog/catalog.ts";
import { listRoleColumns } from "#lib/catalog/role-successions.ts";
import { defineStatement, MIN_TIME, uncheckedArray } from "#lib/clickhouse/query.ts";
import { toTimeRange } from "#lib/queries/periods.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import type { QueryServices } from "#lib/queries/services.ts";
import { listUnitFieldIds } from "#lib/queries/unit-changes.ts";
import { dropObsoleteRows, type Review, type ReviewLog, saveReviewLog } from "./review-log.ts";

const keys = uncheckedArray<number>();
const writeRows = defineStatement(
  "reviews/write-rows",
  z.object({
    since: z.int(),
    until: z.int(),
    baseline: z.int(),
    firstSnapshotAt: z.int(),
    reviewGeneration: z.int(),
    previousGeneration: z.int(),
    signedGenerations: keys,
    mergedFrom: keys,
    mergedInto: keys,
    payFields: keys,
    amountFields: keys,
    unitFields: keys,
    /** Parallel to `unitFields`. */
    fieldsWithUnit: keys,
    /** The columns of the pay and the second pay, if both exist. A 0 in one means that the other applies. */
    pairedPayFields: keys,
    handoverTimes: keys,
    handoverFields: keys,
    fieldCategories: z.array(z.string()),
  }),
);

/** Indexed by field id, from 1. */
function listFieldCategories({ fields }: QueryContext): string[] {
  const categories: string[] = [];
  for (const field of fields)
    if (field.policy === "restricted") categories[field.id - 1] = getRestrictedCategory(field);
  return Array.from(categories, (category) => category ?? "");
}

/** Returns a value that changes whenever the rows of an open review can. */
export function computeBasis(system: QueryContext): string {
  return hash("sha256", JSON.stringify([system.version.commit, listFieldCategories(system)]), "base64url");
}

/**
 * Writes a new generation of the open review, which is the last of `log`, and saves `log`. `system` must be an
 * unrestricted context. Call it inside `withErasureLock`.
 */
export async function writeOpenReview(
  services: QueryServices,
  system: QueryContext,
  log: ReviewLog,
): Promise<Review> {
  const { id } = system.collection;
  const { catalog } = await services.getCollection(id).getState();
  const mergeTargets = mapMergedEntities(catalog);
  const signedReviews = log.reviews.slice(0, -1);
  const open = log.reviews.at(-1) as Review;
  const generation = Math.max(services.now(), ...log.reviews.map((review) => review.generation + 1));
  const { since, until } = toTimeRange({ from: log.reviews[0]?.from, to: open.to });
  const listFieldIds = (predicate: (field: Field) => boolean): number[] =>
    catalog.fields.filter(predicate).map((field) => field.id);
  const { secondPay } = system.roles;
  const payHandovers =
    system.roles.successions.find(({ field }) => field === system.roles.pay?.id)?.handovers.slice(1) ?? [];

  // The generation that this one replaces is dropped only by the next call, because a request may be reading it.
  await dropObsoleteRows(services, id);
  await system.execute(writeRows, {
    since,
    until,
    baseline: log.baseline,
    firstSnapshotAt: system.snapshots[0]?.utcAt ?? MIN_TIME,
    reviewGeneration: generation,
    previousGeneration: open.generation,
    signedGenerations: signedReviews.map((review) => review.generation),
    mergedFrom: [...mergeTargets.keys()],
    mergedInto: [...mergeTargets.values()],
    payFields: listFieldIds((field) => field.sensitivity === "pay" || field.id === system.roles.pay?.id),
    amountFields: listFieldIds(({ type }) => type === "money" || type === "number"),
    unitFields: catalog.fields.flatMap((field) => listUnitFieldIds(system, field)),
    fieldsWithUnit: catalog.fields.flatMap((field) => listUnitFieldIds(system, field).map(() => field.id)),
    pairedPayFields: [system.roles.pay, secondPay].flatMap((field) =>
      field && secondPay ? listRoleColumns(system.roles, field.id) : [],
    ),
    handoverTimes: payHandovers.map(({ at }) => at),
    handoverFields: payHandovers.map(({ column }) => column),
    fieldCategories: listFieldCategories(system),
  });
  const review = { ...open, generation, basis: computeBasis(system) };
  await saveReviewLog(services, id, { ...log, reviews: [...signedReviews, review] });
  return review;
}
