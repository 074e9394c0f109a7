import { getFieldLabel } from "#lib/catalog/catalog.ts";
import {
  createTimeColumn,
  createValueColumn,
  ENTITY_COLUMNS,
  RECORDED_AT_COLUMN,
  TIME_COLUMNS,
} from "#lib/exports/columns.ts";
import type { Exporter } from "#lib/exports/exporter.ts";
import { type Column, createRowStream } from "#lib/exports/row-stream.ts";
import { listReviewRows, type ReviewRow } from "#lib/queries/reviews/list-review-rows.ts";
import { canReadAllRows } from "#lib/reviews/access.ts";
import { openReview } from "#lib/reviews/open-review.ts";
import type { Review } from "#lib/reviews/review-log.ts";
import { buildReviewRowQuery, loadReviewParams } from "./params.ts";

const VALUE_KEYS = {
  old_value: "oldValue",
  new_value: "newValue",
  signed_old_value: "signedOldValue",
  signed_new_value: "signedNewValue",
} as const;

const ROW_COLUMNS: Column<ReviewRow>[] = [
  ...ENTITY_COLUMNS,
  { header: "type", getValue: ({ field }) => (field ? "change" : "movement") },
  { header: "field_name", getValue: ({ field }) => field?.name ?? "" },
  { header: "field_label", getValue: ({ field }) => (field ? getFieldLabel(field) : "") },
  { header: "status", getValue: ({ status }) => status },
  ...Object.entries(VALUE_KEYS).map(([header, key]) =>
    createValueColumn<ReviewRow>(
      header,
      ({ field }) => field,
      (row) => row[key],
    ),
  ),
  { header: "percent", type: "number", getValue: ({ percent }) => percent?.toFixed(2) ?? "" },
  // `changed_after` depends on the loaded snapshots, which can change after a sign-off.
  ...TIME_COLUMNS.filter(({ header }) => header !== "changed_after"),
  { header: "timing", getValue: ({ timing }) => timing },
  RECORDED_AT_COLUMN,
  { header: "changed_by", getValue: ({ changedBy }) => changedBy },
  { header: "decision", getValue: ({ decision }) => decision },
  { header: "comment", getValue: ({ comment }) => comment },
  { header: "decided_by", getValue: ({ decidedBy }) => decidedBy },
  createTimeColumn("decided_at", ({ decidedAt }) => decidedAt),
];

/** The number of signed rows shows whether a file is complete. It counts hidden rows, so it requires `canReadAll`. */
function listReviewColumns({ number, from, to, signOff }: Review, canReadAll: boolean): Column<unknown>[] {
  return [
    { header: "review", type: "number", getValue: () => `${number}` },
    { header: "period_from", type: "datetime", getValue: () => from },
    { header: "period_to", type: "datetime", getValue: () => to },
    { header: "signed_by", getValue: () => signOff?.by ?? "" },
    createTimeColumn("signed_at", () => signOff?.at),
    {
      header: "signed_row_count",
      type: "number",
      getValue: () => `${(canReadAll ? signOff?.rowCount : "") ?? ""}`,
    },
  ];
}

export const exportReview: Exporter = async (context, query, { services }) => {
  const params = loadReviewParams(query);
  const reviewContext = await openReview(services, context, params.review);
  if (!reviewContext) return createRowStream(ROW_COLUMNS, () => []);
  const { review } = reviewContext;
  const { stream } = listReviewRows(reviewContext, buildReviewRowQuery(params));
  return {
    ...createRowStream([...ROW_COLUMNS, ...listReviewColumns(review, canReadAllRows(context))], stream),
    dates: [review.from, review.to],
    keyColumns: ["review", "entity_id", "field_name", "changed_at", "status", "new_value"],
  };
};

/** Exports the whole review, whatever the page's filters. If it was signed without rows, one line records the sign-off. */
export const exportEvidence: Exporter = async (context, query, request) => {
  const reviewQuery = new URLSearchParams({ review: query.get("review") ?? "" });
  const file = await exportReview(context, reviewQuery, request);
  const { review } =
    (await openReview(request.services, context, loadReviewParams(reviewQuery).review)) ?? {};
  if (review?.signOff?.rowCount !== 0 || !canReadAllRows(context)) return file;
  const emptyColumns = ROW_COLUMNS.map(({ header }) => ({ header, getValue: () => "" }));
  return {
    ...file,
    ...createRowStream([...emptyColumns, ...listReviewColumns(review, true)], () => [[null]]),
  };
};
