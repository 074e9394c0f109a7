import { canReadField, scheduler } from "#lib/auth/viewer.ts";
import { mapMergedEntities } from "#lib/catalog/catalog.ts";
import { listRoleColumns } from "#lib/catalog/role-successions.ts";
import { withErasureLock } from "#lib/erasure/jobs.ts";
import { openQueryContext, type QueryContext } from "#lib/queries/query-context.ts";
import type { ReviewContext } from "#lib/queries/reviews/review-filter.ts";
import type { QueryServices } from "#lib/queries/services.ts";
import { findOpenReview, getReviewLog, type Review } from "./review-log.ts";
import { computeBasis, writeOpenReview } from "./write-rows.ts";

/** Returns an unrestricted context. Its reads are not audited, so none of its values may reach a viewer. */
export function openSystemContext(
  services: QueryServices,
  { collection }: QueryContext,
): Promise<QueryContext> {
  return openQueryContext(services, scheduler, collection.name);
}

export async function createReviewContext(
  services: QueryServices,
  context: QueryContext,
  review: Review,
): Promise<ReviewContext> {
  const { catalog, model } = await services.getCollection(context.collection.id).getState();
  // The row of a handover compares two columns of the pay role.
  const hiddenIds = context.hiddenRoles.includes("pay")
    ? listRoleColumns(context.roles, model?.roles.single.pay ?? 0)
    : [];
  const readableFields = catalog.fields.filter(
    (field) => canReadField(context.viewer, field) && !hiddenIds.includes(field.id),
  );
  return {
    context,
    review,
    fields: new Map(readableFields.map((field) => [field.id, context.getField(field.id) ?? field])),
    mergeTargets: mapMergedEntities(catalog),
  };
}

/** Returns the open review, if there is one, after updating its rows. Call it inside `withErasureLock`. */
export async function refreshOpenReview(
  services: QueryServices,
  system: QueryContext,
): Promise<Review | undefined> {
  const log = getReviewLog(services, system.collection.id);
  const review = findOpenReview(log);
  return review && review.basis !== computeBasis(system) ? writeOpenReview(services, system, log) : review;
}

/** Returns review `number`, or the latest one if there is no such review. An open review is brought up to date first. */
export async function openReview(
  services: QueryServices,
  context: QueryContext,
  number?: number | null,
): Promise<ReviewContext | undefined> {
  const { id } = context.collection;
  const findReview = (): Review | undefined => {
    const { reviews } = getReviewLog(services, id);
    return reviews.find((review) => review.number === number) ?? reviews.at(-1);
  };
  if (findReview()?.signOff === undefined) {
    const system = await openSystemContext(services, context);
    await withErasureLock(services, id, () => refreshOpenReview(services, system));
  }
  const review = findReview();
  return review && createReviewContext(services, context, review);
}
