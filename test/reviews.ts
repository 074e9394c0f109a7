import { commandLine } from "#lib/auth/viewer.ts";
import { openQueryContext } from "#lib/queries/query-context.ts";
import { listReviewRows } from "#lib/queries/reviews/list-review-rows.ts";
import { decideReviewRows, signOffReview, startReview } from "#lib/reviews/actions.ts";
import { openReview } from "#lib/reviews/open-review.ts";
import { formatIsoDate } from "#lib/time.ts";

/** Returns the rows of the latest review, or of review `number`, that `viewer` may read. */
export async function listRows(app, name, { viewer = commandLine, number = undefined, ...query } = {}) {
  const reviewContext = await openReview(app, await openQueryContext(app, viewer, name), number);
  return reviewContext ? (await listReviewRows(reviewContext, query).fetchPage({ limit: 10_000 })).rows : [];
}

/** Returns lines such as `03-01 e1 Salary 100→120 corrected pending`. */
export async function listReviewLines(app, name, options = {}) {
  return (await listRows(app, name, options)).map(
    ({ time, entity, field, oldValue, newValue, status, decision }) =>
      `${formatIsoDate(time.at).slice(5)} ${entity.id} ${field ? `${field.name} ${oldValue}→` : ""}${newValue} ${status} ${decision}`,
  );
}

/** Decides rows of the open review. The default approves every pending row. */
export async function decideRows(app, name, { viewer = commandLine, ...input } = {}) {
  const context = await openQueryContext(app, viewer, name);
  const { review } = await openReview(app, context);
  await decideReviewRows(app, context, { ...review, rows: {}, decision: "approved", comment: "", ...input });
  return review;
}

export async function signOffOpenReview(app, name) {
  const { number } = await decideRows(app, name);
  await signOffReview(app, await openQueryContext(app, commandLine, name), number);
}

export async function startNextReview(app, name, dates, viewer = commandLine) {
  await startReview(app, await openQueryContext(app, viewer, name), dates);
}

export async function signOffNextReview(app, name, dates) {
  await startNextReview(app, name, dates);
  await signOffOpenReview(app, name);
}
