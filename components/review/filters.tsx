import type { ReactNode } from "react";
import { formatFieldLabel } from "#components/ui/field-label.ts";
import { FilterBar } from "#components/ui/filter-bar.tsx";
import { capitalize } from "#components/ui/format.ts";
import { Segmented } from "#components/ui/segmented.tsx";
import { SelectControl } from "#components/ui/select-control.tsx";
import type { ReviewCounts } from "#lib/queries/reviews/count-review-rows.ts";
import { DECISIONS, type REVIEW_ROW_KINDS } from "#lib/queries/reviews/review-filter.ts";
import { buildReviewPath, parseAsSize, type ReviewParams } from "./params.ts";

const KIND_LABELS: Record<(typeof REVIEW_ROW_KINDS)[number], string> = {
  backdated: "Back-dated",
  ahead: "Entered ahead",
  revised: "Corrected or retracted",
  movement: "Hires and terminations",
};
const SIZE_CHOICES = (["up", "down"] as const).flatMap((direction) =>
  [0, 5, 10, 20, 50].map((percent) => ({ direction, percent })),
);

interface Props {
  collection: string;
  params: ReviewParams;
  counts: ReviewCounts;
  hasDroppedFilter: boolean;
}

export function ReviewFilters({ collection, params, counts, hasDroppedFilter }: Props): ReactNode {
  const segments = [null, ...DECISIONS].map((decision) => ({
    label: capitalize(decision ?? "all"),
    count: counts.matches[decision ?? "all"],
    href: buildReviewPath(collection, { ...params, page: 1, decision }),
    current: decision === params.decision,
  }));
  const fields = counts.fields
    .map((field) => [field.name, formatFieldLabel(field)] as const)
    .sort(([, a], [, b]) => a.localeCompare(b));
  const sizes = new Map(
    [...SIZE_CHOICES, ...(params.size ? [params.size] : [])].map((size) => [
      parseAsSize.serialize(size),
      `${size.direction === "up" ? "Increase" : "Decrease"}${size.percent > 0 ? ` over ${size.percent}%` : ""}`,
    ]),
  );
  return (
    <FilterBar
      hasDroppedFilter={hasDroppedFilter}
      end={
        <>
          <SelectControl
            label="Show"
            param="kind"
            shortcut="/"
            options={[["", "All rows"], ...Object.entries(KIND_LABELS)]}
          />
          <SelectControl label="Field" param="field" options={[["", "All"], ...fields]} />
          <SelectControl label="Size" param="size" options={[["", "Any"], ...sizes]} />
        </>
      }
    >
      <Segmented label="Decision" segments={segments} />
    </FilterBar>
  );
}
