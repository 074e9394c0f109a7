import {
  createLoader,
  createParser,
  type inferParserType,
  parseAsInteger,
  parseAsString,
  parseAsStringLiteral,
} from "nuqs/server";
import { createPathBuilder, parseSort, tableParams } from "#components/ui/url-params.ts";
import type { ReviewRowQuery } from "#lib/queries/reviews/list-review-rows.ts";
import { DECISIONS, REVIEW_ROW_KINDS, type ReviewFilter } from "#lib/queries/reviews/review-filter.ts";

type Size = NonNullable<ReviewFilter["size"]>;

/** `up10` is an increase of more than 10%, and `down0` any decrease. */
export const parseAsSize = createParser<Size>({
  parse(text) {
    const [, direction, percent] = /^(up|down)(\d{1,6}(?:\.\d{1,3})?)$/.exec(text) ?? [];
    return direction ? { direction: direction as Size["direction"], percent: Number(percent) } : null;
  },
  serialize: ({ direction, percent }) => `${direction}${percent}`,
});

const reviewParams = {
  /** The review's number. The default is the latest. */
  review: parseAsInteger,
  decision: parseAsStringLiteral(DECISIONS),
  kind: parseAsStringLiteral(REVIEW_ROW_KINDS),
  field: parseAsString,
  size: parseAsSize,
  ...tableParams,
};
export type ReviewParams = inferParserType<typeof reviewParams>;

export const loadReviewParams = createLoader(reviewParams);
export const buildReviewPath = createPathBuilder(reviewParams, "review");

export function buildReviewRowQuery({ decision, kind, field, size, sort }: ReviewParams): ReviewRowQuery {
  const { id, desc } = parseSort(sort);
  const by = (["time", "name", "size"] as const).find((key) => key === id);
  return { decision, kind, field, size, sort: by && { by, desc } };
}
