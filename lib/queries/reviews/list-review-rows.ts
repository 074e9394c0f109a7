import { z } from "zod";
import type { Field } from "#lib/catalog/catalog.ts";
import { defineQuery } from "#lib/clickhouse/query.ts";
import { type ChangeTimeRange, getChangeTimeRange } from "../change-time-range.ts";
import { createEntityResolver } from "../entities/entity-resolver.ts";
import type { NamedEntity } from "../entities/get-assignments.ts";
import { createListing, type Listing, pagingParams } from "../listing.ts";
import {
  buildReviewFilterParams,
  DECISIONS,
  type Decision,
  type ReviewContext,
  type ReviewFilter,
  reviewFilterParams,
} from "./review-filter.ts";

const STATUSES = ["new", "corrected", "retracted"] as const;

/** A change, or without `field` a movement, whose kind is `newValue`. */
export interface ReviewRow {
  id: number;
  /** Under its current name. An entity that history no longer has is named by its id. */
  entity: NamedEntity;
  field?: Field;
  status: (typeof STATUSES)[number];
  oldValue: string;
  newValue: string;
  /** The values that an earlier review signed, if `status` is "corrected". */
  signedOldValue: string;
  signedNewValue: string;
  time: ChangeTimeRange;
  /** When it took effect, relative to the review's period. */
  timing: "backdated" | "period" | "ahead";
  /** A UTC time, like `decidedAt`. */
  recordedAt: number;
  changedBy: string;
  percent: number | null;
  decision: Decision;
  comment: string;
  decidedBy: string;
  decidedAt?: number;
}

export interface ReviewRowQuery extends ReviewFilter {
  decision?: Decision | null;
  /** The default is ascending time. */
  sort?: { by: "time" | "name" | "size"; desc: boolean };
}

const query = defineQuery("queries/list-review-rows", {
  params: reviewFilterParams.extend({
    ...pagingParams.shape,
    decision: z.string(),
    sortsByName: z.boolean(),
    sortsBySize: z.boolean(),
    isDescending: z.boolean(),
  }),
  row: z.object({
    id: z.int(),
    entity: z.int(),
    entity_id: z.string(),
    field: z.int(),
    local_at: z.int(),
    changed_at: z.int(),
    status: z.enum(STATUSES),
    old: z.string(),
    new: z.string(),
    signed_old: z.string(),
    signed_new: z.string(),
    stated: z.boolean(),
    recorded_at: z.int(),
    changed_by: z.string(),
    percent: z.number().nullable(),
    decision: z.enum(DECISIONS),
    comment: z.string(),
    decided_by: z.string(),
    decided_at: z.int(),
  }),
});

export function listReviewRows(
  reviewContext: ReviewContext,
  { decision, sort, ...filter }: ReviewRowQuery = {},
): Listing<ReviewRow> {
  const { context, fields, mergeTargets } = reviewContext;
  const params = {
    ...buildReviewFilterParams(reviewContext, filter),
    decision: decision ?? "",
    sortsByName: sort?.by === "name",
    sortsBySize: sort?.by === "size",
    isDescending: sort?.desc ?? false,
  };
  const resolveEntities = createEntityResolver(context);
  const getCurrentKey = (entity: number): number => mergeTargets.get(entity) ?? entity;
  return createListing(context, {
    query,
    params,
    async toRows(rows) {
      const getEntity = await resolveEntities(rows.map(({ entity }) => ({ entity: getCurrentKey(entity) })));
      return rows.map(
        (row): ReviewRow => ({
          id: row.id,
          entity: {
            key: row.entity,
            id: row.entity_id,
            name: getEntity(getCurrentKey(row.entity))?.name ?? row.entity_id,
          },
          field: fields.get(row.field),
          status: row.status,
          oldValue: row.old,
          newValue: row.new,
          signedOldValue: row.signed_old,
          signedNewValue: row.signed_new,
          time: getChangeTimeRange(context, {
            field: fields.get(row.field)?.mergedInto ?? row.field,
            utcAt: row.changed_at,
            stated: row.stated,
          }),
          timing:
            row.local_at < params.since ? "backdated" : row.local_at > params.until ? "ahead" : "period",
          recordedAt: row.recorded_at,
          changedBy: row.changed_by,
          percent: row.percent,
          decision: row.decision,
          comment: row.comment,
          decidedBy: row.decided_by,
          decidedAt: row.decision === "pending" ? undefined : row.decided_at,
        }),
      );
    },
  });
}
