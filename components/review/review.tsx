import type { ReactElement, ReactNode } from "react";
import { discardReviewAction, signOffReviewAction } from "#app/(app)/c/[name]/review/actions.ts";
import { DataTable } from "#components/data-table/data-table.tsx";
import { Pager } from "#components/data-table/pager.tsx";
import { buildRestatementPath, getReportedDates } from "#components/restatement/params.ts";
import { Callout } from "#components/ui/callout.tsx";
import { ConfirmButton } from "#components/ui/confirm-button.tsx";
import { Empty } from "#components/ui/empty.tsx";
import { EmptyCollection } from "#components/ui/empty-collection.tsx";
import { ExportMenu } from "#components/ui/export-menu.tsx";
import { formatCount, formatDayRange, formatQuantity, formatUtcTime } from "#components/ui/format.ts";
import { ButtonLink, TextLink } from "#components/ui/link.tsx";
import { PageFrame } from "#components/ui/page-frame.tsx";
import { SelectControl } from "#components/ui/select-control.tsx";
import { fetchNumberedPage } from "#lib/queries/listing.ts";
import { PAGE_SIZE } from "#lib/queries/paging.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import { countReviewRows } from "#lib/queries/reviews/count-review-rows.ts";
import { listReviewRows } from "#lib/queries/reviews/list-review-rows.ts";
import type { ReviewContext } from "#lib/queries/reviews/review-filter.ts";
import { labelManagerChanges } from "#lib/queries/search/label-managers.ts";
import type { QueryServices } from "#lib/queries/services.ts";
import { canManageReviews, canReadAllFields, canReadAllRows } from "#lib/reviews/access.ts";
import { openReview } from "#lib/reviews/open-review.ts";
import { getReviewLog } from "#lib/reviews/review-log.ts";
import { ReviewFilters } from "./filters.tsx";
import { buildReviewPath, buildReviewRowQuery, type ReviewParams } from "./params.ts";
import { buildReviewColumns, buildReviewRow } from "./rows.tsx";
import { RowSelection } from "./selection.tsx";
import { StartReviewForm } from "./start-form.tsx";

const TITLE = "Payroll review";

export async function renderReview(
  context: QueryContext,
  urlParams: ReviewParams,
  services: QueryServices,
): Promise<ReactElement> {
  const { id, name: collection } = context.collection;
  const reviewContext = await openReview(services, context, urlParams.review);
  const canManage = canManageReviews(context);
  if (!reviewContext)
    return (
      <PageFrame title={TITLE} description="Approve or flag each change once, then sign off the period">
        <NoReview context={context} canManage={canManage} />
      </PageFrame>
    );

  const { review, fields } = reviewContext;
  const { number, generation, signOff } = review;
  const { reviews } = getReviewLog(services, id);
  const field = fields.values().find(({ name }) => name === urlParams.field)?.name ?? null;
  const params = { ...urlParams, field };
  const query = buildReviewRowQuery(params);
  const filter = { kind: params.kind, field, size: params.size };
  const countsPromise = countReviewRows(reviewContext, filter);
  const count = async (): Promise<number> => (await countsPromise).matches[params.decision ?? "all"];
  const { rows, page, total } = await fetchNumberedPage(
    { ...listReviewRows(reviewContext, query), count },
    params.page,
    PAGE_SIZE,
  );
  const [counts, labelledRows] = await Promise.all([
    countsPromise,
    labelManagerChanges(reviewContext.context, rows),
  ]);
  const { all, pending, flagged } = counts.rows;
  const table = (
    <DataTable
      stacked
      label="Review rows"
      defaultSort="time"
      columns={buildReviewColumns(reviewContext)}
      rows={labelledRows.map((row) => buildReviewRow(reviewContext, row))}
      empty={
        all === 0 ? (
          <Empty title="Nothing to review">No change took effect in this period or was recorded late.</Empty>
        ) : (
          <Empty
            title="No rows match"
            actions={
              <ButtonLink href={buildReviewPath(collection, { review: params.review })}>
                Clear filters
              </ButtonLink>
            }
          />
        )
      }
      footer={<Pager page={page} pageSize={PAGE_SIZE} total={total} noun="row" />}
    />
  );
  const actions = (
    <>
      {reviews.length > 1 && (
        <SelectControl
          label="Period"
          param="review"
          fallback={`${number}`}
          dependentParams={["decision", "field"]}
          options={reviews
            .toReversed()
            .map((other) => [`${other.number}`, other.signOff ? formatDayRange(other) : "Open"])}
        />
      )}
      <ExportMenu view="review" collection={collection} />
      {signOff && (
        <ExportMenu view="evidence" params={{ collection, review: `${number}` }} label="Evidence" />
      )}
      {!signOff && canManage && (
        <ManageButtons collection={collection} number={number} pending={pending} flagged={flagged} />
      )}
    </>
  );
  return (
    <PageFrame
      title={TITLE}
      description={`${formatDayRange(review)} · ${formatCount(all - pending)} of ${formatCount(all)} reviewed, ${formatCount(flagged)} flagged`}
      actions={actions}
    >
      <SignOffNote reviewContext={reviewContext} rowCount={all} />
      {signOff && canManage && number === reviews.length && (
        <StartReviewForm key={number} context={context} previous={review} />
      )}
      {!canReadAllFields(context) && (
        <Callout>This review may have changes to restricted fields that you do not see.</Callout>
      )}
      <ReviewFilters
        collection={collection}
        params={params}
        counts={counts}
        hasDroppedFilter={field !== urlParams.field}
      />
      {signOff ? (
        table
      ) : (
        <RowSelection
          target={{ collection, number, generation }}
          pageIds={rows.map((row) => row.id)}
          filter={filter}
          pendingCount={(params.decision ?? "pending") === "pending" ? counts.matches.pending : 0}
        >
          {table}
        </RowSelection>
      )}
    </PageFrame>
  );
}

function NoReview({ context, canManage }: { context: QueryContext; canManage: boolean }): ReactNode {
  if (context.isEmpty) return <EmptyCollection context={context} />;
  if (canManage) return <StartReviewForm context={context} />;
  return <Empty title="No review yet">Someone who sees pay and all employees can start one.</Empty>;
}

function ManageButtons({
  pending,
  flagged,
  ...target
}: {
  collection: string;
  number: number;
  pending: number;
  flagged: number;
}): ReactNode {
  return (
    <>
      <ConfirmButton
        movesFocus
        verb="Discard"
        object="this review"
        action={discardReviewAction.bind(null, target)}
      >
        Its approvals, flags and comments are deleted. Its changes appear in the next review that is started.
      </ConfirmButton>
      <ConfirmButton
        movesFocus
        verb="Sign off"
        object="this review"
        tone="primary"
        isBlocked={pending > 0}
        action={signOffReviewAction.bind(null, target)}
      >
        {pending + flagged > 0 && (
          <strong className="mb-2 block font-semibold">
            {pending > 0
              ? `First approve or flag ${formatQuantity(pending, "pending row")}.`
              : `${formatQuantity(flagged, { one: "row is", many: "rows are" })} flagged, and will not appear in the next review unless corrected.`}
          </strong>
        )}
        This freezes its rows and decisions under your name, and cannot be undone. A later correction appears
        in the next review.
      </ConfirmButton>
    </>
  );
}

function SignOffNote({
  reviewContext: { context, review },
  rowCount,
}: {
  reviewContext: ReviewContext;
  rowCount: number;
}): ReactNode {
  const { signOff } = review;
  if (!signOff) return null;
  const { collection, timeZone } = context;
  return (
    <Callout tone="good">
      <strong className="font-semibold">Signed off</strong> by {signOff.by} on{" "}
      {formatUtcTime(signOff.at, timeZone)}.{" "}
      {canReadAllRows(context) &&
        rowCount < signOff.rowCount &&
        `It had ${formatQuantity(signOff.rowCount, "row")}; the missing ones were erased, or their field is no longer tracked. `}
      <TextLink
        href={buildRestatementPath(collection.name, getReportedDates(review.to, signOff.at, timeZone))}
      >
        Has the headcount been restated since?
      </TextLink>
    </Callout>
  );
}
